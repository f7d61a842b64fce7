"""Build mode. The cursor places what is in hand, paints, or selects what is already there."""

import math
from dataclasses import replace
from pathlib import Path

from warpgarden_shared.building.blueprints import Blueprint
from warpgarden_shared.building.groups import groups
from warpgarden_shared.building.snapping import TURN_STEP
from warpgarden_shared.errors import Refused
from warpgarden_shared.movement.raycast import Trace
from warpgarden_shared.text import counted
from warpgarden_shared.zones.catalogue import Kind
from warpgarden_shared.zones.zone import Item, Zone

from ..input.wheel import Scroll
from ..render.scene import Scene
from ..render.thumbnails import Thumbnails
from ..session.session import Session
from ..session.viewpoint import Viewpoint
from ..settings.settings import Preferences
from ..ui.gui import Gui
from ..ui.palette import Palette
from ..ui.text_input import TextInput
from ..ui.theme import ALARM, MARGIN, SHADE
from .camera_control import CameraControl
from .gates import GatePanel
from .hand import Hand
from .layout_saver import LayoutSaver
from .layouts import LayoutPanel
from .mode import Mode, Pointer, Submit

FINE_TURN_DEGREES = 1.0  # degrees
SETTLE_PIXELS = 12  # after placing, a blocked ghost stays hidden until the cursor has moved this far


class BuildMode(Mode):
    context = "building"

    def __init__(
        self,
        session: Session,
        submit: Submit,
        thumbnails: Thumbnails,
        saver: LayoutSaver,
        camera: CameraControl,
        preferences: Preferences,
    ) -> None:
        self._session, self._submit, self._camera = session, submit, camera
        self.catalogue, self._preferences = session.replica.catalogue, preferences
        self._palette = Palette(session.replica.catalogue, thumbnails.kind_image, self._choose, self._paint)
        self._thumbnails, self._saver = thumbnails, saver
        self._last_kind = self._palette.listed[0]
        self._hand: Hand | None = None
        self._tint: str | None = None
        self._painting = self._grid = False
        self._selected: list[int] = []
        self._hovered: Item | None = None
        self._pointer = Pointer()
        self._placed_at: tuple[float, float] | None = None  # where the cursor was when something was last placed
        self._tooltip = ("", False)  # the text by the cursor, and whether it is an error

    @property
    def key_hints(self) -> str:
        if self.text_input:
            return "Type a name · Enter takes the first · Esc cancel"
        if self._hand:
            grid = "on" if self._grid else "off"
            keys = (
                f"Click put down · Wheel turn · {{fine}} fine and free · {{grid}} grid ({grid}) · {{menu}} empty hand"
            )
        elif self._painting:
            keys = "Click paint · {menu} stop"
        else:
            keys = "Click move · {run}-click select · {joined} joined · {copy} copy · {delete} remove · {link} link"
        view = "{map} 3D" if self._camera.in_map else "Right-drag look"
        return keys + " · {undo} undo · {redo} redo · {layouts} layouts · " + view + " · {build} done"

    @property
    def bottom_margin(self) -> int:
        return self._palette.top

    @property
    def text_input(self) -> TextInput | None:
        return self._palette.search if self._palette.search.is_open else None

    def begin(self) -> None:
        """Start building, with the kind that was last in hand."""
        self._selected = []
        self._choose(self._last_kind)

    def layout_panel(self, back: Mode, selected: list[int]) -> LayoutPanel:
        return LayoutPanel(
            self._session, self._submit, self._thumbnails, self._saver, back, self._take_layout, selected
        )

    def act(self, action: str) -> bool:
        session, palette, hand = self._session, self._palette, self._hand
        if action.startswith("kind_"):
            for kind in palette.shown[int(action[-1]) - 1 :][:1]:
                self._choose(kind)
        elif action == "next_kind":
            palette.choose_after(hand.kind if hand else None)
        elif action in ("empty_hand", "menu") and (hand or self._painting or self._selected):
            self._selected = self._selected if hand else []
            self._hold(None)
        elif action == "empty_hand":
            self._choose(self._last_kind)
        elif action == "search":
            palette.start_search()
        elif action == "grid":
            self._grid = not self._grid
        elif action in ("undo", "redo"):
            self._submit(session.redo() if action == "redo" or self._pointer.shift else session.undo())
        elif action == "layouts":
            self.next_mode = self.layout_panel(self, self._selected)
        else:
            return self._act_on_items(action)
        return True

    def end_text_input(self, *, confirmed: bool) -> None:
        self._palette.search.close(clear=not confirmed)
        if confirmed:
            self._palette.choose_after(None)

    def click(self) -> None:
        pointer, hand, item = self._pointer, self._hand, self._hovered
        self._palette.search.close()
        if hand and hand.target:
            is_gate = hand.kind is not None and hand.kind.gate is not None
            self._submit(hand.put(hand.target), on_result=self._offer_link if is_gate else None)
            self._placed_at = (pointer.x, pointer.y)
            if is_gate or hand.selection(self._session.replica.zone).moved:
                self._hold(None)
        elif hand:
            self._placed_at = None  # so that the blocked ghost and its reason show
        elif item and self._painting:
            self._submit(self._session.paint(item.id, self._tint))
        elif item and (pointer.shift or pointer.control):
            self._selected = [id for id in self._selected if id != item.id] + [item.id] * (
                item.id not in self._selected
            )
        elif item:
            self._selected = self._selected if item.id in self._selected else []
            self._take_items(copy=False)
        else:
            self._selected = []

    def scroll(self, scroll: Scroll) -> None:
        pointer = self._pointer
        if pointer.is_covered:
            self._palette.turn_page(-scroll.notches)
        elif self._hand:
            fine = pointer.control or pointer.shift
            self._hand.yaw += scroll.notches * (90 if self._hand.joined else FINE_TURN_DEGREES if fine else TURN_STEP)
            if scroll.notches:
                self._hand.turned_by_hand = self._hand.joined
        else:
            self._camera.zoom(scroll.amount)

    def update_scene(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        zone = me.atlas[me.body.zone]
        self._pointer, self._hovered, self._tooltip = pointer, None, ("", False)
        self._selected = [id for id in self._selected if id in zone.items]
        try:
            selection = self._hand.selection(zone) if self._hand else None
        except Refused:  # someone has removed the held items, or the player has left the zone
            selection = self._hand = None
        if self._hand:
            self._hand.target = None
        scene = replace(
            scene, selected=tuple(zone.items[id] for id in (selection and selection.moved) or self._selected)
        )
        if pointer.is_covered:
            return scene
        # Items that are being moved are still in the zone, but must not block the cursor's ray.
        atlas = {**me.atlas, zone.name: selection.rest} if selection else me.atlas
        line = scene.pick(atlas, pointer.x, pointer.y, pointer.size)
        gates = (it.portal.host for it, _ in line.passed[:1] if it.portal.slot is None and it.portal.host in zone.items)
        if self._hand is None and (gate := next(gates, None)):
            self._hover(zone, gate)
        elif line.zone.name != zone.name:
            self._tooltip = (f"Go through the portal to build in {line.zone.name}.", False)
        elif self._hand is None:
            self._hover(zone, line.hit.item if line.hit else None)
        elif line.hit is None:
            self._tooltip = ("Point at the ground.", False)
        else:
            return self._with_ghost(scene, self._hand, zone, line)
        return replace(scene, hovered=self._hovered)

    def declare(self, gui: Gui) -> None:
        size, session, (tooltip, is_error) = gui.size, self._session, self._tooltip
        coins = session.coins if session.builder.pays else None
        self._palette.declare(gui, self._preferences.keys, self._hand.kind if self._hand else None, self._tint, coins)
        if tooltip:
            gui.raise_layer()
            x, y = self._pointer.x, self._pointer.y
            leftward = x > size[0] / 2
            room = (x if leftward else size[0] - x) - 18 - MARGIN
            background = ALARM if is_error else SHADE
            gui.text(
                tooltip, x + (-18 if leftward else 18), y + 14, anchor_x=leftward, width=room, background=background
            )

    def _with_ghost(self, scene: Scene, hand: Hand, zone: Zone, line: Trace) -> Scene:
        ghost = hand.ghost(zone, line.point, grid=self._grid, free=self._pointer.control)
        if self._placed_at and math.dist(self._pointer[:2], self._placed_at) < SETTLE_PIXELS and not ghost.allowed:
            return scene  # what blocks it is the new item, which should be seen, not painted red
        self._tooltip = (hand.remark, True)
        return replace(scene, ghost=ghost)

    def _hover(self, zone: Zone, item_id: int | None) -> None:
        if item_id is None:
            return
        self._hovered = item = zone.items[item_id]
        try:
            self._session.builder.take(zone, item_id)
        except Refused as refusal:
            self._tooltip = (refusal.message, True)
        else:
            kind, many = zone.catalogue[item.kind], len(self._selected) > 1 and item_id in self._selected
            name = counted(len(self._selected), "item") if many else item.kind.replace("_", " ")
            self._tooltip = (
                f"{name} · {self._preferences.keys.label('link')} links it" if kind.gate and not kind.fixture else name,
                False,
            )

    def _target_items(self) -> list[int]:
        """The ids that a key applies to. The hovered one comes first, since a group is held by its first item."""
        hovered = [self._hovered.id] if self._hovered else []
        return sorted(self._selected, key=lambda id: id not in hovered) or hovered

    def _act_on_items(self, action: str) -> bool:
        session, zone = self._session, self._session.replica.zone
        if action == "delete":
            moving = self._hand.selection(zone).moved[:1] if self._hand and not self._selected else ()
            if ids := self._target_items() or list(moving):
                self._submit(session.remove(ids))
                self._hold(None)
        elif action == "copy" and self._target_items():
            self._take_items(copy=True)
        elif action == "joined" and (wanted := {*self._selected, *([self._hovered.id] if self._hovered else [])}):
            joined = (
                group for group in groups(zone.catalogue, zone.items.values()) if any(it.id in wanted for it in group)
            )
            self._selected = [it.id for group in joined for it in group if session.builder.may_change(zone, it)]
        elif action == "link" and self._hovered and self._hovered.id in zone.gates:
            self._offer_link(self._hovered)
        else:
            return False
        return True

    def _hold(self, hand: Hand | None) -> None:
        self._hand, self._hovered, self._placed_at, self._painting = hand, None, None, False

    def _choose(self, kind: Kind) -> None:
        facing = self._session.controls.yaw if self._camera.orbit.first_person else self._session.body.facing
        if kind.gate:  # it is placed to be walked into
            facing = self._session.controls.yaw + 180
        yaw = round(facing / TURN_STEP) * TURN_STEP  # so that things can be lined up with a room
        self._hold(Hand.new(self._session, kind, self._tint, yaw))
        self._last_kind, self._selected = kind, []

    def _take_items(self, *, copy: bool) -> None:
        try:
            self._hold(Hand.of_items(self._session, self._target_items(), copy=copy))
        except Refused as refusal:
            self._submit(_refused(refusal))

    def _take_layout(self, path: Path, blueprint: Blueprint) -> Mode:
        self._selected = []
        self._hold(Hand.of_layout(self._session, path, blueprint))
        return self

    def _paint(self, tint: str | None) -> None:
        """Paint the kind in hand, or else the selection, or else whatever is clicked next."""
        self._tint, hand = tint, self._hand
        if hand and hand.kind:
            self._hold(Hand.new(self._session, hand.kind, tint, hand.yaw))
        elif self._selected:
            self._submit(self._session.paint(self._selected, tint))
        else:
            self._hold(None)
            self._painting = True

    def _offer_link(self, gate: object) -> None:
        """Open the panel that links a gate, if `gate` is one that players may link."""
        if isinstance(gate, Item) and not self._session.replica.catalogue[gate.kind].fixture:
            self.next_mode = GatePanel(self._session, self._submit, gate, self)


async def _refused(refusal: Refused) -> None:
    """Raise as a call would, so that a local refusal is shown like one from the server."""
    raise refusal
