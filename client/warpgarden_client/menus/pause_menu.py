"""The menu that Esc opens: a column of tiles for each group of entries, over the ways out."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from ..ui.canvas import Area
from ..ui.gui import Callback, Gui
from ..ui.theme import GOLD, MARGIN, MUTED, ROW_HEIGHT
from .menu import Menu, Menus

TILE_WIDTH, TILE_HEIGHT, GAP = 166, 84, 8  # at most, since a small window shrinks them
HEADING_HEIGHT, ADDRESS_HEIGHT, MAX_ADDRESSES = 22, 28, 3
FRAME_HEIGHT = 2 * MARGIN + 36


class Entry(NamedTuple):
    label: str
    icon: str  # a name in `ui.icons.ICONS`
    on_click: Callback
    is_shown: bool = True


class PauseMenu(Menu):
    """The arrows go through it as it is laid out, and typing the start of a label goes straight there."""

    def __init__(
        self,
        menus: Menus,
        title: str,
        groups: Mapping[str, Sequence[Entry]],
        exits: Sequence[Entry],
        addresses: Sequence[str],
        copy: Callable[[str], None],
    ) -> None:
        super().__init__(menus)
        self._title, self._addresses, self._copy = title, addresses[:MAX_ADDRESSES], copy
        self._groups = {heading: [it for it in entries if it.is_shown] for heading, entries in groups.items()}
        self._exits = [Entry("Resume", "play", menus.pop), *exits]
        self._typed = ""

    def declare(self, gui: Gui) -> None:
        rows = max(map(len, self._groups.values()))
        addresses = self._addresses if gui.size[1] >= 540 else self._addresses[:1]
        footer = ROW_HEIGHT + GAP + ADDRESS_HEIGHT * len(addresses)
        width = len(self._groups) * (TILE_WIDTH + GAP) - GAP + 2 * MARGIN
        height = FRAME_HEIGHT + HEADING_HEIGHT + rows * (TILE_HEIGHT + GAP) - GAP + footer
        inside = self.dialog.frame(gui, self._title, width, height, None, icon="sprout")
        gui.navigate_by_position()
        self._declare_exits(gui, inside._replace(height=ROW_HEIGHT))
        self._declare_tiles(gui, inside._replace(y=inside.y + footer, height=inside.height - footer), rows)
        for number, address in enumerate(reversed(addresses)):
            y = inside.y + ROW_HEIGHT + GAP + number * ADDRESS_HEIGHT
            copy = gui.chip("Copy", inside.right, y, partial(self._copy, address), anchor_x=1, icon="copy")
            said = gui.text("On this network, it is also at:", inside.x, y + 12, anchor_y=0.5, size=10, ink=MUTED)
            gui.line(address, Area(said.right - MARGIN, y, copy.x - said.right + MARGIN, 24), ink=GOLD)

    def press(self, key: str) -> None:
        if len(key) != 1 or not key.isalpha():
            super().press(key)
            return
        if spelt := self._spelt_with(key):
            self._typed, self.menus.gui.focus = spelt

    def uses(self, key: str) -> bool:
        return super().uses(key) or (len(key) == 1 and self._spelt_with(key) is not None)

    def confirm(self) -> None:
        self.back()

    def _spelt_with(self, letter: str) -> tuple[str, int] | None:
        """The start of a label that a letter goes on with or begins, and which widget has that label."""
        entries = [*self._exits, *(it for group in self._groups.values() for it in group)]  # as they are declared
        labels = ["".join(filter(str.isalpha, it.label)).upper() for it in entries]
        starts = (self._typed + letter, letter)
        return next(((it, at) for it in starts for at, label in enumerate(labels) if label.startswith(it)), None)

    def _declare_exits(self, gui: Gui, row: Area) -> None:
        """They share what room their labels leave."""
        widths = [gui.width_of(it.label) for it in self._exits]
        x, spare = row.x, (row.width + GAP - sum(widths)) / len(widths) - GAP
        for (label, icon, on_click, _), width in zip(self._exits, widths, strict=True):
            x = gui.button(label, row._replace(x=x, width=width + spare), on_click, icon=icon).right + GAP

    def _declare_tiles(self, gui: Gui, area: Area, rows: int) -> None:
        gap = GAP if gui.size[1] >= 480 else GAP / 2
        stride, pitch = (area.width + gap) / len(self._groups), (area.height - HEADING_HEIGHT + gap) / rows
        for column, (heading, entries) in enumerate(self._groups.items()):
            top = Area(area.x + column * stride, area.top - HEADING_HEIGHT, stride - gap, HEADING_HEIGHT)
            gui.line(heading, top._replace(y=top.y + 2), anchor_x=0.5, size=10, ink=MUTED)
            for row, (label, icon, on_click, _) in enumerate(entries, start=1):
                gui.tile(label, icon, top._replace(y=top.y - row * pitch + gap, height=pitch - gap), on_click)
