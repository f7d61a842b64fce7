"""The buttons of build mode's tools, over the palette. Which there are depends on the zone."""

from collections.abc import Callable, Mapping
from functools import partial

from warpgarden_shared.building.decorating import may_decorate

from ...session.session import Session
from ...settings.bindings import ACTIONS, Bindings
from ...settings.pad_bindings import LISTED_BUILD_ACTIONS
from ...ui.building.palette import ToolButton
from ...ui.gui import Callback
from .build_hints import Tool

_TOOL_LABELS: dict[Tool, str] = {"wire": "Wire", "configure": "Settings"}


def tool_buttons(
    session: Session,
    keys: Bindings,
    tool: Tool,
    *,
    toggle_tool: Callable[[Tool], None],
    decorate: Callback,
    open_tool: Callable[[str], object],
    act: Callable[[str], object],
) -> list[ToolButton]:
    def label(action: str) -> str:
        return f"{keys.label(action)}  " * (not keys.on_pad) + action.capitalize()

    buttons = [
        ToolButton(f"{keys.label(it)}  {words}", partial(toggle_tool, it), tool == it)
        for it, words in _TOOL_LABELS.items()
    ]
    if may_decorate(session.replica.zone, session.builder):
        buttons.append(ToolButton("Walls and floor", decorate, False))
    if session.replica.zone.shape.curvature:
        buttons += [ToolButton(label(it), partial(open_tool, it), False) for it in ("ground", "planet")]
    buttons.append(ToolButton(label("layouts"), partial(act, "layouts"), False))
    return buttons + [ToolButton(ACTIONS[it].label, partial(act, it), False) for it in ("undo", "redo")]


def listed_buttons(act: Callable[[str], object], is_on: Mapping[str, bool]) -> list[ToolButton]:
    """For the actions that have a key, but no button on a gamepad."""
    return [ToolButton(ACTIONS[it].label, partial(act, it), is_on.get(it, False)) for it in LISTED_BUILD_ACTIONS]
