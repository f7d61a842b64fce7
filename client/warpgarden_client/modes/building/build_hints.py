"""What build mode says: the line of keys, and the tooltip of an item."""

from collections.abc import Sequence
from typing import Literal

from warpgarden_shared.building.patterns import Pattern, pattern_of
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.errors import Refused
from warpgarden_shared.text import counted
from warpgarden_shared.zones.zone import Item, Zone

from ...settings.bindings import Bindings
from ...ui.gui import Gui
from ...ui.theme import ALARM, MARGIN, SHADE
from ..mode import Pointer, Tooltip
from .hand import Hand
from .item_settings import has_settings

Tool = Literal["move", "paint", "wire", "configure"]  # what a click with an empty hand does

SEARCH_HINTS = "Type a name · Enter takes the first · Esc cancel"
PAD_HINTS = (
    "{click} click, or hold to drag · {previous_kind}, {next_kind} kind · {next_category} category · "
    "{turn_left}, {turn_right} turn · {empty_hand} empty hand, pick · {delete} remove · {undo} undo · {build} done"
)
_DRAGS: dict[Pattern | None, str] = {
    "area": "Click, or drag to fill",
    "outline": "Click, or drag a room",
    "run": "Click, or drag a line",
    "scatter": "Click, or drag to scatter",
    "rows": "Click, or drag rows",
    None: "Click put down",
}


def key_hints(hand: Hand | None, tool: Tool, *, grid: bool, has_selection: bool, in_map: bool) -> str:
    """They fit one line of a window that is 960 wide. The tools' keys are left out, since their buttons show them."""
    if hand and hand.kind and hand.kind.covers:
        keys = "Click or drag lay panels · {fine} free · {menu} empty hand"
    elif hand:
        keys = _DRAGS[pattern_of(hand.kind) if hand.kind else None]
        snapping = "{fine} free" if hand.kind and hand.kind.snap else f"{{grid}} grid {'on' if grid else 'off'}"
        keys += f" · Wheel turn · {snapping} · {{menu}} empty hand"
    elif tool == "wire":
        keys = "Click a source, then a target · Again removes · {run} keep source · {menu} stop"
    elif tool != "move":
        keys = f"Click {'paint' if tool == 'paint' else 'an item for its settings'} · {{menu}} stop"
    elif has_selection:
        keys = "Click move · {joined} joined · {copy} copy · {delete} remove · {layouts} layouts"
    else:
        keys = "Click move · Drag select · {pick} pick · {delete} remove · {layouts} layouts"
    view = "{map} 3D" if in_map else "Right-drag look"
    return keys + " · {undo} undo · " + view + " · {build} done"


def drag_hints(*, on_pad: bool) -> str:
    return f"Let go to finish · {{{'empty_hand' if on_pad else 'menu'}}} cancel"


def item_tooltip(
    zone: Zone, builder: Builder, item: Item | None, selected: Sequence[int], tool: Tool, keys: Bindings
) -> Tooltip:
    if item is None:
        return Tooltip("Click a sign, a door or another mechanism." * (tool == "configure"))
    try:
        builder.take(zone, item.id)
    except Refused as refusal:
        return Tooltip(refusal.message, is_error=True)
    kind, can_be_set = zone.catalogue[item.kind], has_settings(zone, item)
    if tool == "configure" and kind.mesh and not can_be_set:
        return Tooltip(f"Open the {item.label} in Models")
    if tool == "configure":
        return Tooltip(f"Set up the {item.label}" if can_be_set else f"A {item.label} has no settings.", not can_be_set)
    if len(selected) > 1 and item.id in selected:
        return Tooltip(counted(len(selected), "item"))
    if kind.gate and not kind.fixture:
        return Tooltip(f"{item.label} · {keys.label('link')} links it")
    return Tooltip(item.label + f" · {keys.label('configure')} settings" * can_be_set)


def declare_tooltip(gui: Gui, tooltip: Tooltip, pointer: Pointer) -> None:
    """Beside the cursor, on the side that has more room."""
    if tooltip.text:
        gui.raise_layer()
        leftward = pointer.x > gui.size[0] / 2
        room = (pointer.x if leftward else gui.size[0] - pointer.x) - 18 - MARGIN
        x, y = pointer.x + (-18 if leftward else 18), pointer.y + 14
        background = ALARM if tooltip.is_error else SHADE
        gui.text(tooltip.text, x, y, anchor_x=leftward, width=room, background=background, keep_on_screen=True)
