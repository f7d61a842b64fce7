"""Building: a ghost under the cursor, judged by the same rule that the server will apply."""

import math
from dataclasses import replace
from typing import NamedTuple

from pyglet.window import key, mouse

from warpgarden_shared import placement
from warpgarden_shared.geometry import Vec, levelled, turn_between, turned, xyz
from warpgarden_shared.refusal import Refused
from warpgarden_shared.tracing import Trace, trace
from warpgarden_shared.zone import Item, Zone

from ..render.orbit import Orbit
from ..render.renderer import Renderer
from ..render.scene import Ghost, Scene
from ..session.session import Session
from ..session.viewpoint import Viewpoint
from ..ui.palette import PORTRAIT, Palette
from ..ui.widgets import ALARM, MARGIN, SHADE, Layer, Note
from .mode import Mode, Submit

REACH = 80.0  # metres
TURN_STEP = 15.0  # degrees for a notch of the wheel
SETTLE_PIXELS = 12


class _Target(NamedTuple):
    """The arguments of the edit that a click would ask for."""

    point: Vec
    turn: float


class BuildMode(Mode):
    """The hand holds a kind to place, an item to move, or nothing."""

    def __init__(self, session: Session, submit: Submit, renderer: Renderer, orbit: Orbit) -> None:
        self._session = session
        self._submit = submit
        self._orbit = orbit
        catalogue = session.replica.catalogue
        self._kinds = [kind.name for kind in catalogue]
        self._palette = Palette({kind.name: renderer.portrait(kind, PORTRAIT) for kind in catalogue})
        self._layer = Layer()
        self._remark = Note(self._layer)
        self._last_kind = self._kinds[0]
        self._held: str | Item | None = None
        self._yaw = 0.0  # of what is held, in the player's own frame
        self._cursor = (0.0, 0.0)
        self._target: _Target | None = None
        self._hovered: Item | None = None
        self._placed_at: tuple[float, float] | None = None  # the cursor at the last click, until it moves on

    @property
    def keys(self) -> str:
        if isinstance(self._held, Item):
            keys = "Click put down · Wheel turn · Delete remove · Esc cancel"
        elif self._held:
            keys = "Click place · Wheel turn · Tab next kind · Q pick an item to move or delete"
        else:
            keys = "Click an item to move it · Delete removes it · 1-9 choose a kind"
        return f"{keys} · Right-drag look · B done"

    @property
    def floor(self) -> int:
        return self._palette.top

    def enter(self) -> None:
        self._choose(self._last_kind)

    def press(self, symbol: int) -> bool:
        if key._1 <= symbol <= key._9 and symbol - key._1 < len(self._kinds):
            self._choose(self._kinds[symbol - key._1])
        elif symbol == key.TAB:
            self._choose(self._kinds[(self._kinds.index(self._last_kind) + 1) % len(self._kinds)])
        elif symbol in (key.Q, key.ESCAPE) and self._held:
            self._hold(None)
        elif symbol == key.Q:
            self._choose(self._last_kind)
        elif symbol in (key.DELETE, key.BACKSPACE, key.X):
            if item := self._held if isinstance(self._held, Item) else self._hovered:
                self._submit(self._session.remove(item.id))
                self._hold(None)
        else:
            return False
        return True

    def click(self, button: int) -> None:
        if button != mouse.LEFT:
            return
        held, target = self._held, self._target
        if kind := self._palette.kind_at(*self._cursor):
            self._hold(None) if kind == held else self._choose(kind)
        elif isinstance(held, str) and target:
            self._submit(self._session.place(held, xyz(target.point), target.turn))
            self._placed_at = self._cursor
        elif isinstance(held, Item) and target:
            self._submit(self._session.move(held.id, xyz(target.point), target.turn))
            self._hold(None)
        elif item := self._hovered:
            self._hold(item)
            self._yaw = turn_between(self._session.body.frame, item.pose.rotation)

    def scroll(self, notches: float) -> None:
        if self._held:
            self._yaw += TURN_STEP * notches
        else:
            self._orbit.zoom(notches)

    def dress(self, scene: Scene, me: Viewpoint, cursor: tuple[float, float], size: tuple[int, int]) -> Scene:
        zone, camera = me.atlas[me.body.zone], scene.camera
        self._cursor, self._target, self._hovered = cursor, None, None
        if isinstance(self._held, Item):
            self._held = zone.items.get(self._held.id)  # someone may have removed it, or we may have left
        moving = self._held if isinstance(self._held, Item) else None
        scene = replace(scene, highlight=moving)
        if self._palette.kind_at(*cursor):
            self._say("")
            return scene
        start = Trace(me.atlas[camera.zone], camera.eye)
        line = trace(me.atlas, start, camera.ray(*cursor, size) * REACH, ignore=moving.id if moving else None)
        if line.zone is not zone:
            self._say(f"Go through the portal to build in {line.zone.name}.")
            return scene
        hit = line.hit
        if self._held is None:
            self._hover(zone, hit.item if hit else None)
            return replace(scene, highlight=self._hovered)
        if hit is None:
            self._say("Point at the ground.")
            return scene
        ghost = self._ghost(zone, self._held, line.point)
        if self._placed_at and math.dist(cursor, self._placed_at) < SETTLE_PIXELS and not ghost.allowed:
            self._say("")  # what blocks it is the new item, which should be seen, not painted red
            return scene
        return replace(scene, ghost=ghost)

    def draw(self, size: tuple[int, int]) -> None:
        self._palette.draw(size[0], self._held if isinstance(self._held, str) else None)
        x, y = self._cursor
        self._remark.put(min(x + 18, size[0] - self._remark.width - MARGIN), y - 22, above=1)
        self._layer.draw()

    @property
    def _builder(self) -> placement.Builder:
        return placement.Builder(self._session.name, self._session.replica.admin)

    def _hold(self, held: str | Item | None) -> None:
        self._held, self._target, self._hovered, self._placed_at = held, None, None, None

    def _choose(self, kind: str) -> None:
        self._hold(kind)
        self._last_kind = kind
        facing = self._session.controls.yaw if self._orbit.first_person else self._session.body.facing
        self._yaw = round(facing / TURN_STEP) * TURN_STEP  # so that things can be lined up with a room

    def _hover(self, zone: Zone, item_id: int | None) -> None:
        try:
            self._hovered = placement.take(zone, self._builder, item_id) if item_id else None
            self._say(self._hovered.kind if self._hovered else "")
        except Refused as refusal:
            self._say(refusal.message, alarm=True)

    def _ghost(self, zone: Zone, held: str | Item, point: Vec) -> Ghost:
        session = self._session
        moving = held if isinstance(held, Item) else None
        unturned = placement.seat(zone, point, 0, moving).pose
        there = levelled(session.body.frame, zone.shell.up(point))
        turn = turn_between(unturned.rotation, there * turned(self._yaw))
        players = {name: Vec(*other.position) for name, other in session.players.items() if other.zone == zone.name}
        players[session.name] = session.body.position
        try:
            if isinstance(held, Item):
                placement.move(zone, self._builder, held.id, point, turn, players)
            else:
                placement.place(zone, self._builder, held, point, turn, players)
            self._target = _Target(point, turn)
            self._say("")
        except Refused as refusal:
            self._say(refusal.message, alarm=True)
        kind = held.kind if isinstance(held, Item) else held
        return Ghost(kind, zone.name, placement.seat(zone, point, turn, moving).pose, allowed=self._target is not None)

    def _say(self, remark: str, *, alarm: bool = False) -> None:
        self._remark.write(remark)
        self._remark.colour_plate(ALARM if alarm else SHADE)
