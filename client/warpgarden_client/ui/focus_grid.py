"""Widgets that the arrows and a gamepad go through as they lie: up and down by rows, left and right along one."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from .canvas import Area
from .gui import Callback, Gui

Target = tuple[Area, Callback]


class FocusGrid:
    """Each row takes the focus as one widget, which lies where the row's chosen one does."""

    def __init__(self) -> None:
        self._rows: defaultdict[int, list[Target]] = defaultdict(list)
        self._x = 0.0  # in each row, the widget that is nearest to it is the chosen one

    def add(self, row: int, area: Area, on_click: Callback) -> None:
        self._rows[row].append((area, on_click))

    @contextmanager
    def declaring(self, gui: Gui) -> Iterator[None]:
        """The rows are those of the frame before. Of the widgets inside, only those that are added get the focus."""
        rows = [sorted(row, key=lambda it: it[0].x) for _, row in sorted(self._rows.items())]
        *upper, last = rows or [[(Area(0, 0, 0, 0), lambda: None)]]
        self._rows = defaultdict(list)
        for row in upper:
            with self._row(gui, row):
                pass
        with self._row(gui, last):
            yield

    @contextmanager
    def _row(self, gui: Gui, row: list[Target]) -> Iterator[None]:
        area, on_click = row[self._chosen(row)]
        with gui.row_of_choices(area, partial(self._move, row), on_click):
            yield

    def _chosen(self, row: list[Target]) -> int:
        return min(range(len(row)), key=lambda at: abs(row[at][0].middle[0] - self._x))

    def _move(self, row: list[Target], step: int) -> None:
        self._x = row[(self._chosen(row) + step) % len(row)][0].middle[0]
