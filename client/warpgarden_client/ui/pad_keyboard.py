"""Keys on the screen, for writing with a gamepad."""

from functools import partial

from .canvas import Area
from .gui import Gui
from .text_input import TextInput
from .theme import CARD, GOLD, INK, PAPER

ROWS = ("abcdefghijklm", "nopqrstuvwxyz", "1234567890,.!")
SHIFTED = str.maketrans(ROWS[2], ':/-_#@()+=;"&')  # with which an address can be written
SPACE, ERASE, SHIFT = "Space", "Erase", "Shift"
KEYS = (*map(tuple, ROWS), (SHIFT, SPACE, ERASE, "?", "'"))
PITCH = 26
HEIGHT = PITCH * len(KEYS)


class PadKeyboard:
    """Each row takes the focus as one, so up and down change the row, and left and right the key."""

    def __init__(self, text_input: TextInput) -> None:
        self._input, self._share, self._is_shifted = text_input, 0.01, False  # the share of a row left of the cursor

    def declare(self, gui: Gui, area: Area, focused_row: int | None) -> None:
        for number, keys in enumerate(KEYS):
            row = Area(area.x, area.top - PITCH * (number + 1), area.width, PITCH - 3)
            chosen, width = keys[int(self._share * len(keys))], row.width / len(keys)
            with gui.row_of_choices(row, partial(self._move, len(keys)), partial(self.press, chosen)):
                for at, key in enumerate(keys):
                    is_lit = key == chosen and number == focused_row
                    cap = row._replace(x=row.x + at * width, width=width - 3)
                    gui.card(cap, GOLD if is_lit else CARD, partial(self.press, key))
                    gui.line(self._cased(key), cap.grown(4), anchor_x=0.5, ink=INK if is_lit else PAPER)

    def _cased(self, key: str) -> str:
        return key.upper().translate(SHIFTED) if self._is_shifted and len(key) == 1 else key

    def _move(self, count: int, step: int) -> None:
        self._share = ((int(self._share * count) + step) % count + 0.5) / count

    def press(self, key: str) -> None:
        if key == ERASE:
            self._input.erase(self._input.next_letter(-1) - self._input.caret)
        elif key != SHIFT:
            self._input.type(" " if key == SPACE else self._cased(key))
        self._is_shifted = key == SHIFT and not self._is_shifted
