"""The client's copy of the world, kept up by the server's notifications.

Every public attribute is replaced rather than changed, so the window's thread may read them at any time.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace

from warpgarden_shared.gameplay.appearance import Appearance, look_of
from warpgarden_shared.gameplay.courses import Attempt
from warpgarden_shared.gameplay.hide_and_seek import Round, held_still
from warpgarden_shared.gameplay.news import News
from warpgarden_shared.gameplay.outfits import Outfit, unpacked
from warpgarden_shared.gameplay.party import Firework, Gathering
from warpgarden_shared.protocol.codec import Malformed
from warpgarden_shared.protocol.notifications import (
    Balance,
    Builders,
    Carrying,
    Chat,
    Climate,
    Crops,
    Cubes,
    Forget,
    Ghost,
    Heads,
    Hold,
    Items,
    Own,
    Portals,
    Retitled,
    Role,
    Snapshot,
    States,
    Unread,
    Watch,
)
from warpgarden_shared.protocol.requests import Seen, Step
from warpgarden_shared.protocol.results import Welcome
from warpgarden_shared.protocol.snapshot import unpack_players
from warpgarden_shared.zones.catalogue import MAX_KINDS, Catalogue, KindChanges
from warpgarden_shared.zones.portals import Portal
from warpgarden_shared.zones.zone import Atlas, Edit, Item, Zone

from . import consistency
from .consistency import held
from .controls import Controls
from .entities import Entities
from .gardens import Gardens
from .ghost import GhostRun
from .prediction import Prediction
from .skies import Skies

KEPT_CHAT_LINES = 200
KEPT_FIREWORKS = 8
KEPT_TITLES = 2_000


class Replica:
    """Changes to zones gather out of sight, and take effect together with the body that the server then reports."""

    def __init__(self, welcome: Welcome, controls: Controls, clock: Callable[[], float]) -> None:
        self.catalogue = Catalogue(welcome.catalogue)
        self.atlas: Atlas = {}
        self.portals: Mapping[int, Portal] = {}
        self.prediction: Prediction | None = None
        self.others = Entities(clock)
        self.skies = Skies(welcome.pace, clock)
        self.gardens = Gardens(self.skies)
        self.carrying: int | None = None
        self.appearance = Appearance(look_of(welcome.name))
        self.ghost: GhostRun | None = None  # of the latest copy of a course that had one
        self.gathering: Gathering | None = None  # the latest invitation to join another player
        self.fireworks: tuple[tuple[float, Firework], ...] = ()  # the latest, each with the time at which it arrived
        self.titles: Mapping[str, str] = {}  # by zone; only those that have been asked about
        self.admin = False
        self.coins = 0
        self.unread, self.news = 0, News()
        self.chat: tuple[tuple[int, Chat], ...] = ()  # the latest lines, numbered from 1
        self.heard = 0  # the server's number of the latest line of chat
        self.is_placed = False  # whether this connection has said where we are
        self.earlier_warps = 0  # in connections before this one
        self._welcome, self._name, self._controls, self._clock = welcome, welcome.name, controls, clock
        self._is_stale = False  # whether what shows is from an earlier connection
        self._watched = ""
        self._round = (Round(), 0.0)  # with the time at which it arrived
        self._attempt = (Attempt(), 0.0)  # likewise
        self._zones: dict[str, Zone] = {}
        self._partial: dict[str, Zone] = {}  # zones, and edits of zones, whose last chunk is yet to come
        self._portals: dict[int, Portal] = {}
        self._serials: dict[str, int] = {}  # of the latest states of each zone that had one
        self._seen: Seen | None = None
        self._changed = False
        self._items: tuple[Atlas, Mapping[int, Item]] = (self.atlas, {})

    @property
    def outfit(self) -> Outfit:
        appearance = self.appearance
        return unpacked(appearance.look, appearance.outfit)

    @property
    def zone(self) -> Zone:
        with self._controls.lock:
            return self.atlas[self.prediction.body.zone if self.prediction else self._watched]

    @property
    def items(self) -> Mapping[int, Item]:
        """Those of every zone that is held."""
        if (atlas := self.atlas) is not self._items[0]:
            built: dict[int, Item] = {}
            for zone in atlas.values():
                built.update(zone.items)
                built.update((id, described(zone, item)) for id, item in zone.mechanisms.items.items())
            self._items = (atlas, built)
        items = self._items[1]
        crops = (it for zone in atlas.values() for it in self.gardens.growing(zone).values() if it.item in items)
        grown = {it.item: items[it.item]._replace(growth=it.growth) for it in crops}
        return {**items, **grown} if grown else items

    @property
    def round(self) -> Round:
        told, then = self._round
        return told._replace(seconds=max(told.seconds - (self._clock() - then), 0))

    @property
    def attempt(self) -> Attempt | None:
        told, then = self._attempt
        if told.zone is None:
            return None
        return told if told.finished else told._replace(seconds=told.seconds + self._clock() - then)

    def start_over(self, welcome: Welcome) -> None:
        """Follow a new connection. The old picture stays until the new one is whole."""
        if welcome.catalogue != tuple(self.catalogue):
            self.catalogue = Catalogue(welcome.catalogue)
        self._welcome, self.is_placed, self._serials, self._seen = welcome, False, {}, None
        self._attempt, self.ghost, self.unread = (Attempt(), 0.0), None, 0
        self.skies.start_over(welcome.pace)
        self._zones, self._partial, self._portals, self._is_stale = {}, {}, {}, True
        self.others, self.carrying, self._round = Entities(self._clock), None, (Round(), 0.0)

    def note_titles(self, titles: Mapping[str, str]) -> None:
        older = [it for it in self.titles.items() if it[0] not in titles]
        self.titles = dict([*older, *titles.items()][-KEPT_TITLES:])

    def take_seen(self) -> Seen | None:
        """What to send before the next step, if my zone has states that the server waits to hear that I have."""
        zone = self.prediction.body.zone if self.prediction else ""
        if zone not in self._serials or (seen := Seen(zone, self._serials[zone])) == self._seen:
            return None
        self._seen = seen
        return seen

    def advance(self, now: float) -> Step | None:
        """Predict one step. Returns what to send, if anything."""
        if self.prediction is None:
            return None
        with self._controls.lock:
            command = self._controls.command()
            step = self.prediction.advance(
                held_still(command) if self.round.holds(self._name) else command, self.atlas, now
            )
            if step and (passage := self.prediction.body.passage):
                self._controls.carry(passage, now)
        return step

    def apply(self, notification: object) -> None:
        """Raises `Malformed` if it cannot follow those before it. What shows is then still whole."""
        match notification:
            case Snapshot():
                self.others.apply(notification, self._zones)
            case Own() | Watch():
                self._take_effect(notification)
            case Hold() | Builders() | Forget() | Items() | Portals():
                self._gather(notification)
            case KindChanges():
                self._refit(self.catalogue.changed(notification))
            case States(name, flipped, resting, serial, skips):
                now = held(self._zones, name).flipped.union(flipped).difference(resting)
                consistency.check_count(now, consistency.MAX_ZONE_ITEMS, f"states in {name}")
                self._change_at_once(name, lambda zone: zone.with_flipped(now).with_skips(skips))
                consistency.check_count(self._zones[name].skips, consistency.MAX_ZONE_ITEMS, f"tunes in {name}")
                if serial:
                    self._serials[name] = serial
            case Crops():
                held(self._zones, notification.zone)
                self.gardens.apply(notification)
            case Cubes(name, cubes):
                self._change_at_once(name, lambda zone: replace(zone, cubes=tuple(it.box for it in cubes)))
            case Climate():
                held(self._zones | self._partial, notification.zone)
                self.skies.apply(notification)
            case Heads(rows):
                self.others.turn_heads(rows)
            case Carrying(prop):
                self.carrying = prop
            case Chat():
                self.heard = max(self.heard, notification.number)
                number = self.chat[-1][0] + 1 if self.chat else 1
                self.chat = (*self.chat, (number, notification))[-KEPT_CHAT_LINES:]
            case Round():
                self._round = (notification, self._clock())
            case Gathering():
                self.gathering = notification
            case Firework():
                self.fireworks = (*self.fireworks, (self._clock(), notification))[-KEPT_FIREWORKS:]
            case Attempt():
                self._attempt = (notification, self._clock())
            case Ghost(zone, name, rows):
                self.ghost = GhostRun(zone, name, tuple(unpack_players(rows, held(self._zones, zone).shape)))
            case Appearance():
                self.appearance = notification
            case Balance(coins):
                self.coins = coins
            case Unread(letters):
                self.unread = letters
            case News():
                self.news = notification
            case Retitled(zone, title):
                self.note_titles({zone: title})
            case Role(admin):
                self.admin = admin

    def _refit(self, catalogue: Catalogue) -> None:
        consistency.check_count(catalogue, MAX_KINDS, "kinds")
        self.catalogue, self._changed = catalogue, True
        self._zones, self._partial = (
            {name: zone.refitted(catalogue) for name, zone in zones.items()} for zones in (self._zones, self._partial)
        )

    def _change_at_once(self, name: str, change: Callable[[Zone], Zone]) -> None:
        """No command is replayed, since the server runs those that are under way on the zone as it was."""
        gathered = held(self._zones, name)
        self._zones[name] = change(gathered)
        if (shown := self.atlas.get(name)) is not None:
            with self._controls.lock:
                self.atlas = {**self.atlas, name: self._zones[name] if shown is gathered else change(shown)}
                if self.prediction:
                    self.prediction.check_footing(self.atlas)

    def _gather(self, notification: Hold | Builders | Forget | Items | Portals) -> None:
        if isinstance(notification, Hold):
            self._serials.pop(notification.zone, None)
            self.gardens.start_over(notification.zone)
            rules = notification.open_to_all, notification.builders, notification.cone
            self._partial[notification.zone] = Zone(notification.zone, notification.shape, self.catalogue, *rules)
            consistency.check_count(self._zones | self._partial, consistency.MAX_ZONES, "zones")
            return
        if isinstance(notification, Items):
            name, removed, added, more, reshaping = notification
            zone, edit = self._partial.pop(name, None) or held(self._zones, name), Edit(removed, added, reshaping)
            consistency.check_edit(zone, edit)
            (self._partial if more else self._zones)[name] = zone.edited(edit)
            self._changed |= not more
            return
        self._changed = True
        match notification:
            case Builders(name, builders):
                self._zones[name] = replace(held(self._zones, name), builders=builders)
            case Forget(name):
                self._zones.pop(name, None)
                self._partial.pop(name, None)
                self._serials.pop(name, None)
                mine = self._name if self.prediction else None
                self._portals = {
                    id: it
                    for id, it in self._portals.items()
                    if it.zone != name or (it.slot is not None and mine and it.owner == mine)
                }
            case Portals(removed, portals):
                for id in removed:
                    self._portals.pop(id, None)
                self._portals |= {portal.id: portal for portal in portals}
                consistency.check_count(self._portals, consistency.MAX_PORTALS, "portals")

    def _take_effect(self, notification: Own | Watch) -> None:
        self._check_place(notification)
        changed, self._changed = self._changed, False
        if changed:
            consistency.check_portals(self._portals.values(), self._zones)
            # A portal to a zone that we do not hold is solid, and shows its swirl.
            usable = [
                it if it.exit and it.exit.zone in self._zones else it._replace(exit=None)
                for it in self._portals.values()
            ]
            for name, zone in self._zones.items():
                self._zones[name] = zone.with_portals(portal for portal in usable if portal.zone == name)
        with self._controls.lock:
            here = notification.body.zone if isinstance(notification, Own) else ""
            reshaped = changed and here in self.atlas and self.atlas[here].shape is not self._zones[here].shape
            if changed:
                self.atlas, self.portals = dict(self._zones), dict(self._portals)
                self.skies.keep_only(self._zones | self._partial)
                self.gardens.keep_only(self._zones | self._partial)
            if isinstance(notification, Watch):
                self._watched = notification.zone
            elif self.prediction is None:
                self.prediction = Prediction(notification, self._welcome.speeds)
                self._controls.aim(notification.body.facing, self._controls.pitch)
            elif self._is_stale:
                earlier, self.prediction = self.prediction, Prediction(notification, self._welcome.speeds)
                self.prediction.corrections, self._is_stale = earlier.corrections, False
                self.earlier_warps += earlier.body.warps
            elif missed := self.prediction.reconcile(
                notification, self.atlas, self._clock(), changed=changed, reshaped=reshaped
            ):
                self._controls.carry(missed, self._clock())
        self.is_placed = True

    def _check_place(self, notification: Own | Watch) -> None:
        has_avatar = self._welcome.colours is not None
        if isinstance(notification, Own) != has_avatar:
            raise Malformed("watch to a session with an avatar" if has_avatar else "own to a session with no avatar")
        if isinstance(notification, Watch):
            held(self._zones, notification.zone)
        else:
            body = notification.body
            consistency.check_inside(held(self._zones, body.zone), body.position, "your body")


def described(zone: Zone, item: Item) -> Item:
    """An item as scripts get it: with all its settings, the wires whose sources exist, and its state."""
    if zone.catalogue[item.kind].behaviour is None:
        return item
    if zone.catalogue[item.kind].is_crop:
        return item._replace(growth=0.0)
    return item._replace(chosen=tuple(zone.settings(item).items()), wires=zone.sources(item), on=zone.is_on(item))
