"""The adapter for clients that speak protocol 1. A connection chooses it, and no rule knows of versions.

Those clients fail on any field or key that they do not know, so protocol 1 is frozen, byte for byte. The tables here
name what it has. Whatever is added to the messages later is not in them, and so is left out.
"""

from operator import attrgetter
from typing import Any

from pydantic import BaseModel

from warpgarden_shared.building.gates import GateLink
from warpgarden_shared.building.layout_import import LoadReport
from warpgarden_shared.core.baseline import PlainRows
from warpgarden_shared.core.state import BodyState
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.appearance import Appearance, Gesture, Look, Seat
from warpgarden_shared.gameplay.hide_and_seek import Round
from warpgarden_shared.movement.body import Body
from warpgarden_shared.movement.step import Speeds
from warpgarden_shared.protocol import codec, records
from warpgarden_shared.protocol import notifications as sent
from warpgarden_shared.protocol.notifications import Notification
from warpgarden_shared.protocol.rate_limits import Rates
from warpgarden_shared.protocol.results import GateChoice, Presence, SlashHelp, Welcome
from warpgarden_shared.zones import climate
from warpgarden_shared.zones.catalogue import RIPE_STAGE, Kind, KindChanges
from warpgarden_shared.zones.cone import Cone
from warpgarden_shared.zones.portals import Exit, Portal
from warpgarden_shared.zones.shape import Planet, Room
from warpgarden_shared.zones.zone import Item

from ..replication.outbox import Encodings
from .flow_control import FlowControl
from .socket_outbox import SocketOutbox
from .websocket import WebSocket

UPDATE_NOTICE = "This world runs a newer Warpgarden than yours. You can play on, and an update brings what is new."
KINDS_NOTICE = "This world's models have changed. Join again to see them as they are now."

# The most parameters that each method takes. Requests only ever grow at the end, so they need no translating.
_PARAMETERS = {
    "hello": 6, "ping": 0, "step": 2, "say": 1, "who": 0, "slash": 1, "place": 5, "move": 4, "copy": 4, "remove": 1,
    "paint": 2, "undo": 0, "redo": 0, "link": 2, "unlink": 1, "links": 0, "gates": 0, "upload": 2, "load": 4,
    "stamp": 4, "fire": 4, "clear_portals": 0, "grab": 2, "throw": 3, "drop": 0, "dress": 1, "emote": 1, "sit": 1,
}  # fmt: skip

_BODY = " ".join(f"body.{it}" for it in "zone position velocity frame facing grounded lean warps".split())  # noqa: SIM905
_ARRAYS: dict[type, str] = {
    sent.Hold: "zone shape open_to_all builders cone",
    sent.Climate: "zone time schedule",
    sent.Builders: "zone builders",
    sent.Forget: "zone",
    sent.Items: "zone removed added",
    sent.Portals: "removed added",
    sent.Own: f"number teleports {_BODY}",
    sent.Watch: "zone",
    sent.Snapshot: "rows entered left",
    sent.Carrying: "prop",
    sent.Balance: "coins",
    sent.Chat: "name text to number",
    sent.Role: "admin",
    Round: "seeker counting seconds hiding",
    Appearance: "look gesture seat",
    sent.Rows: "zone players props",
    sent.Entered: "id name appearance",
    Look: "clothes skin",
    Seat: "item position rotation",
    Item: "id kind zone position rotation owner saved_as tint paid",
    Portal: "id owner slot colour zone position normal up host exit leads_to",
    Exit: "zone position normal up",
    climate.Schedule: "hour runs weather weights changes",
    climate.Weights: "cloud rain snow",
    climate.Change: "time weather",
    GateLink: "gate other zone position",
    GateChoice: "gate zone leads_to",
    Presence: "name zone ping_ms",
    LoadReport: "added removed kept unknown cost changed",
    SlashHelp: "usage summary admin",
}
_MAPS: dict[type, str] = {
    Welcome: "world name session speeds pace rates catalogue colours pays zones commands",
    Speeds: "walk run",
    climate.Pace: "day_seconds transition_seconds",
    Rates: "messages_per_second edits_per_second commands_per_second shots_per_second chat_per_second",
    Planet: "kind radius",
    Room: "kind size",
    Cone: "angle distance",
}
# A kind leaves out the keys that have their default. Its own keys are under "", and those of its tables by name.
_KIND_KEYS = {
    "": "name index category price holds_items casts_shadow snap gate seats fixture solids parts lights",
    "snap": "size lift rise",
    "solids": "at size portal_faces",
    "parts": "at size shape colour taper rotate mirror glow tint",
    "lights": "at colour reach halo flickers",
}
# Each of its kinds needs a solid, and each solid stops a walker. This speck under the ground is in nobody's way.
_NO_SOLIDS = [{"at": [0.0, -0.05, 0.0], "size": [0.01, 0.01, 0.01]}]
# The gestures that it has, and the nearest of those to some that it has not.
_GESTURES: dict[Gesture, Gesture] = {"wave": "wave", "cheer": "cheer", "bow": "bow", "dance": "dance"}
_GESTURES |= {"clap": "cheer", "laugh": "cheer", "point": "wave"}
_FIELDS = {record: [attrgetter(name) for name in names.split()] for record, names in _ARRAYS.items()}
_KEYS = {table: frozenset(names.split()) for table, names in _KIND_KEYS.items()}


def check_call(call: codec.Call) -> None:
    if call.method not in _PARAMETERS:
        raise Refused("not_found", f"There is no method {call.method[:40]!r}.")
    if len(call.params) > _PARAMETERS[call.method]:
        raise Refused("invalid", f"{call.method}: it takes at most {_PARAMETERS[call.method]} parameters.")


class Protocol1Outbox(SocketOutbox):
    """Protocol 1 cannot say that more items are to come: `own` and `watch` make a client apply whatever it has.

    So while a zone or an edit is only partly sent, those are dropped, and responses wait for the one that follows it.
    """

    takes_moves = False

    def __init__(self, websocket: WebSocket, flow: FlowControl) -> None:
        super().__init__(websocket, flow)
        self._partly_sent: set[str] = set()
        self._owes_report = False
        self._waiting: list[bytes] = []
        self._is_told_of_kinds = False

    def send(self, message: Notification, encodings: Encodings | None = None) -> None:
        match message:
            case sent.Hold(zone) | sent.Items(zone, more=True):
                self._partly_sent.add(zone)
                self._owes_report = True
            case sent.Forget(zone) | sent.Items(zone):
                self._partly_sent.discard(zone)
            case KindChanges() if not self._is_told_of_kinds:  # it gets a catalogue only as it joins
                self._is_told_of_kinds = True
                super().send(sent.Chat(None, KINDS_NOTICE))
            case sent.Own() | sent.Watch():
                if not self._partly_sent:
                    super().send(message)
                    self._release()
                return
        super().send(message, encodings)

    def send_rows(self, rows: list[PlainRows]) -> None:
        self.send(sent.Snapshot(tuple(map(sent.Rows._make, rows)), (), ()))

    def send_own(self, number: int, teleports: int, body: BodyState) -> None:
        self.send(sent.Own(number, teleports, Body.of(body)))

    def respond(self, response: codec.Response) -> None:
        error = response.error and (response.error.code, response.error.message)
        self._waiting.append(records.pack((1, response.id, error, _frozen(response.result))))
        if not self._owes_report:
            self._release()

    def _release(self) -> None:
        for response in self._waiting:
            self._websocket.write(response)
        self._owes_report, self._waiting = False, []

    def _encode(self, message: Notification) -> bytes:
        if type(message) not in _FIELDS:
            return b""
        return records.pack((2, codec.name_of(type(message)), _frozen(message)))


def _frozen(value: Any) -> Any:
    if type(value) is Appearance and value.gesture:
        value = value._replace(gesture=_GESTURES.get(value.gesture))
    if fields := _FIELDS.get(type(value)):
        return [_frozen(field(value)) for field in fields]
    if isinstance(value, tuple | list):
        return value if not value or isinstance(value[0], float | int) else [_frozen(it) for it in value]
    if isinstance(value, Kind):
        # It would draw the parts of every state and stage.
        at_rest = ("", "blank", "wet", "on" if value.traits.rests_on else "off")
        parts = [it for it in value.compact["parts"] if it.get("when", "") in at_rest]
        parts = [it for it in parts if RIPE_STAGE in (it.get("stages") or [RIPE_STAGE])]
        solids = value.compact["solids"] if value.solid else _NO_SOLIDS
        return _kind_keys(value.compact | {"solids": solids, "parts": parts or value.compact["parts"]}, "")
    if isinstance(value, BaseModel):
        names = next(names for model, names in _MAPS.items() if isinstance(value, model))
        return {name: _frozen(getattr(value, name)) for name in names.split()}
    return value


def _kind_keys(value: Any, table: str) -> Any:
    if table not in _KEYS or value is None:
        return value
    if isinstance(value, dict):
        return {key: _kind_keys(it, key) for key, it in value.items() if key in _KEYS[table]}
    return [_kind_keys(it, table) for it in value]
