"""Build mode's wire tool: a click on a source and one on a target make a wire, or remove the one that is there."""

from warpgarden_shared.building import wiring
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import Vec
from warpgarden_shared.zones.zone import Item, Zone

from ...render.scene import PendingWire
from ...session.session import Session
from ..mode import Submit, Tooltip


class WireTool:
    def __init__(self, session: Session, submit: Submit) -> None:
        self.source: Item | None = None
        self._session, self._submit = session, submit

    def aim(self, zone: Zone, item: Item | None, point: Vec) -> tuple[Tooltip, PendingWire | None]:
        """What a click on an item would do, and the wire that is being drawn."""
        self.source = source = zone.items.get(self.source.id) if self.source else None
        tooltip = self._tooltip(zone, item)
        return tooltip, PendingWire(zone.name, source, point, not tooltip.is_error) if source else None

    def click(self, zone: Zone, item: Item | None, *, keep_source: bool) -> None:
        source, session = self.source, self._session
        if item is None or (source and item.id == source.id):
            self.source = None
        elif source and wiring.can_be_target(zone, item):
            change = session.unwire if source.id in zone.sources(item) else session.wire
            self._submit(change(source.id, item.id))
            self.source = source if keep_source else None
        elif wiring.can_be_source(zone, item):
            self.source = item

    def _tooltip(self, zone: Zone, item: Item | None) -> Tooltip:
        source, builder = self.source, self._session.builder
        if item is None:
            if source:
                return Tooltip(f"Click what the {source.label} should work, such as a door.")
            return Tooltip("Click a button, a lever or a plate.")
        try:
            if source is None:
                wiring.check_source(zone, item)
                return Tooltip(f"Start a wire at the {item.label}")
            if item.id == source.id:
                return Tooltip(f"Now click what the {source.label} should work.")
            if source.id in zone.sources(item):
                wiring.unwire(zone, builder, source.id, item.id)
                return Tooltip(f"Remove the wire from the {source.label} to the {item.label}")
            wiring.wire(zone, builder, source.id, item.id)
            return Tooltip(f"Wire the {source.label} to the {item.label}")
        except Refused as refusal:
            if source and wiring.can_be_source(zone, item) and not wiring.can_be_target(zone, item):
                return Tooltip(f"{refusal.cause} Click to start at it instead.", is_error=True)
            return Tooltip(refusal.message, is_error=True)
