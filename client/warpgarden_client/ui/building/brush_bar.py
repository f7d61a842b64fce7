"""The bar of brushes, with their size and their strength."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from warpgarden_shared.building.brushes import SculptTool
from warpgarden_shared.zones.player_zones import Theme
from warpgarden_shared.zones.terrain import SURFACES, GroundSurface

from ...settings.bindings import Bindings
from ..canvas import Area
from ..gui import Callback, Gui
from ..theme import BACKDROP, GOLD, INK, MARGIN, PAPER, SHADE
from .brush_icons import brush_icon

TILE_WIDTH, TILE_HEIGHT, GAP = 72, 64, 4
GROUP_GAP = 12  # between the tools that shape and those that paint
ROW_HEIGHT, STEPPER_WIDTH = 26, 190

Tool = SculptTool | GroundSurface


class BrushBar:
    def __init__(
        self, choose: Callable[[Tool], None], resize: Callable[[int], None], strengthen: Callable[[int], None]
    ) -> None:
        self.top = 0
        self._choose, self._resize, self._strengthen = choose, resize, strengthen

    def declare(
        self,
        gui: Gui,
        keys: Bindings,
        theme: Theme,
        tools: Sequence[Tool],
        chosen: Tool,
        radius: float,
        strength: tuple[int, int],
        buttons: Mapping[str, Callback],
    ) -> None:
        """`strength` is so much out of so many."""
        pitch = min(TILE_WIDTH + GAP, (gui.size[0] - MARGIN - GROUP_GAP) // len(tools))
        width = pitch * len(tools) + GROUP_GAP - GAP
        left = (gui.size[0] - width) // 2
        gui.card(Area(left, MARGIN, width, TILE_HEIGHT).grown(GAP), SHADE)
        gui.raise_layer()
        for number, tool in enumerate(tools):
            tile = Area(left + number * pitch + GROUP_GAP * (tool in SURFACES), MARGIN, pitch - GAP, TILE_HEIGHT)
            key = keys.label(f"kind_{number + 1}") if number < 9 and not keys.on_pad else ""
            self._declare_tile(gui, tile, tool, theme, key, is_chosen=tool == chosen)
        row = Area(left, MARGIN + TILE_HEIGHT + 2 * GAP, STEPPER_WIDTH, ROW_HEIGHT)
        gui.stepper("Size", f"{2 * radius:g} m", row._replace(width=STEPPER_WIDTH - 20), self._resize, wide=True)
        row = row._replace(x=row.right - 20 + GAP)
        if chosen not in SURFACES:  # paint has no strength
            gui.stepper(
                "Strength", "{} of {}".format(*strength), row._replace(width=STEPPER_WIDTH + 50), self._strengthen
            )
        widths = sum(gui.width_of(label, 10) + GAP for label in buttons) - GAP
        x = left + width - widths
        y = row.y + 1 if x > row.right + 50 else row.top + GAP
        for label, on_click in buttons.items():
            x = gui.chip(label, x, y, on_click).right + GAP
        self.top = round(y) + ROW_HEIGHT

    def _declare_tile(self, gui: Gui, tile: Area, tool: Tool, theme: Theme, key: str, *, is_chosen: bool) -> None:
        if is_chosen:  # raised, so that colour is not the only cue
            tile = tile._replace(y=tile.y + 3)
        gui.card(tile, GOLD if is_chosen else PAPER, partial(self._choose, tool), under=True)
        side = min(tile.width - 4, 42)
        gui.picture(partial(brush_icon, tool, theme), Area(tile.middle[0] - side / 2, tile.y + 19, side, side))
        gui.line(tool.capitalize(), tile._replace(height=22).grown(5), anchor_x=0.5, size=8, ink=INK)
        gui.text(key, tile.x - 4, tile.top + 1, anchor_y=1, size=8, ink=(*INK[:3], 140))


def declare_notice(gui: Gui, bottom: float, words: str, button: str, on_click: Callback) -> None:
    """Some words with a button beside them, in the middle of the window's width."""
    width, room = gui.size[0], gui.width_of(button, 10) + GAP
    said = gui.text(words, (width - room) / 2, bottom + GAP, anchor_x=0.5, width=width - room - 3 * MARGIN)
    gui.card(said._replace(width=said.width + room).grown(GAP), BACKDROP, under=True)
    gui.chip(button, said.right, said.middle[1] - 12, on_click)
