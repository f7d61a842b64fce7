"""What a builder has in hand, has selected and has switched on. Keys, clicks and the palette all change it."""

from pathlib import Path

from warpgarden_shared.building.blueprints import Blueprint, Target
from warpgarden_shared.building.placement import Selection
from warpgarden_shared.errors import Refused
from warpgarden_shared.zones.catalogue import Catalogue, Kind
from warpgarden_shared.zones.zone import Item, Zone

from ...session.session import Session
from ..camera.camera_control import CameraControl
from ..mode import Pointer, Submit, refused
from .build_hints import Tool
from .build_panels import BuildPanels
from .build_selection import BuildSelection
from .drags import Drag
from .hand import Hand, first_yaw
from .placing import Placing
from .wire_tool import WireTool


class BuildState:
    def __init__(self, session: Session, submit: Submit, camera: CameraControl, panels: BuildPanels) -> None:
        self._session, self._submit, self._camera = session, submit, camera
        self.catalogue = session.replica.zone.catalogue
        self.last_kind = _first_kind(self.catalogue)  # which an empty hand takes up again
        self.hand: Hand | None = None
        self.tint: str | None = None
        self.tool: Tool = "move"
        self.drag: Drag | None = None  # while the button is down, if a move would make a drag of the click
        self.grid = False
        self.is_fine = False  # a gamepad has no button to hold for fine placing, so it is switched on and off
        self.selection, self.wire_tool = BuildSelection(), WireTool(session, submit)
        self.placing = Placing(submit, panels, lambda: self.hand)

    def follow_catalogue(self) -> bool:
        """Return whether the catalogue has changed, as it does when a model is added, changed or removed."""
        if (catalogue := self._session.replica.zone.catalogue) is self.catalogue:
            return False
        self.catalogue, name = catalogue, self.last_kind.name
        self.last_kind = catalogue[name] if name in catalogue else _first_kind(catalogue)
        if self.hand and (held := self.hand.kind) and catalogue[held.name] != held:
            self.hand = self.drag = None
        return True

    def start_frame(self, zone: Zone) -> Selection | None:
        """Forget the last frame's aim, and whatever is no longer in the player's zone. Return what is in hand."""
        self.selection.start_frame(zone)
        if self.drag and self.drag.zone != zone.name:
            self.drag = None
        if self.hand:
            self.hand.target = self.hand.aim = None
            try:
                return self.hand.selection(zone)
            except Refused:  # someone has removed the held items, or the player has left the zone
                self.hand = None
        return None

    def cancel(self) -> bool:
        """Let go of a drag, or else of a wire, the hand or the selection. Return whether there was any."""
        if self.drag:
            self.drag = None
        elif self.wire_tool.source:
            self.wire_tool.source = None
        elif self.hand or self.tool != "move" or self.selection.ids:
            self.selection.ids = self.selection.ids if self.hand else []
            self.hold(None)
        else:
            return False
        return True

    def hold(self, hand: Hand | None) -> None:
        self.hand, self.selection.hovered, self.tool = hand, None, "move"
        self.wire_tool.source = self.drag = None
        self.placing.reset()

    def choose(self, kind: Kind) -> None:
        yaw = first_yaw(self._session, kind, first_person=self._camera.orbit.first_person)
        self.hold(Hand.new(self._session, kind, self.tint, yaw))
        self.last_kind, self.selection.ids = kind, []

    def toggle_tool(self, tool: Tool) -> None:
        was, self.selection.ids = self.tool, []
        self.hold(None)
        self.tool = "move" if was == tool else tool

    def pick(self, item: Item) -> None:
        """Take in hand a new item like that one, with its paint and its turn."""
        try:
            copy = Hand.like(self._session, item)
        except Refused as refusal:
            self._submit(refused(refusal))
        else:
            self.hold(copy)
            self.last_kind, self.tint, self.selection.ids = self.catalogue[item.kind], item.tint, []

    def take_items(self, *, copy: bool) -> None:
        try:
            self.hold(Hand.of_items(self._session, self.selection.targets, copy=copy))
        except Refused as refusal:
            self._submit(refused(refusal))

    def take_layout(self, path: Path, blueprint: Blueprint) -> None:
        self.selection.clear()
        yaw = round(self._session.controls.yaw / 90) * 90 + 180  # so that a house turns its door to the player
        self.hold(Hand.of_layout(self._session, path, blueprint, yaw))

    def paint(self, tint: str | None) -> None:
        """Paint the kind in hand, or else the selection, or else whatever is clicked next."""
        self.tint, hand = tint, self.hand
        if hand and hand.kind:
            self.hold(Hand.new(self._session, hand.kind, tint, hand.yaw))
        elif self.selection.ids:
            self._submit(self._session.paint(self.selection.ids, tint))
        else:
            self.hold(None)
            self.tool = "paint"

    def put(self, hand: Hand, target: Target, pointer: Pointer) -> None:
        """Put down what is in hand. A kind stays in hand, unless its item needs a link or a text next."""
        kind = hand.kind
        self.placing.put(hand, target, pointer)
        if (kind and (kind.gate or kind.behaviour == "sign")) or hand.selection(self._session.replica.zone).moved:
            self.hold(None)

    def delete(self) -> None:
        """Remove the selection, or else the item under the cursor, or else the one that is being moved."""
        moving = self.hand.selection(self._session.replica.zone).moved if self.hand and not self.selection.ids else ()
        if ids := self.selection.targets or list(moving[:1]):
            self._submit(self._session.remove(ids))
            self.hold(None)


def _first_kind(catalogue: Catalogue) -> Kind:
    return next(it for it in catalogue if not it.fixture)
