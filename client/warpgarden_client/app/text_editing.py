"""What the keys and the mouse do in whichever text box has the keyboard."""

import math

from pyglet.window import key

from ..session.session import clock
from ..ui import text_box
from ..ui.canvas import Area
from ..ui.gui import Gui
from ..ui.text_input import TextInput
from .hotkeys import Hotkeys

DOUBLE_CLICK_SECONDS, DOUBLE_CLICK_DISTANCE = 0.4, 4

_LETTERS = {key.MOTION_LEFT: -1, key.MOTION_RIGHT: 1}
_WORDS = {key.MOTION_PREVIOUS_WORD: -1, key.MOTION_NEXT_WORD: 1}
_STARTS = (key.MOTION_BEGINNING_OF_LINE, key.MOTION_BEGINNING_OF_FILE)
_ENDS = (key.MOTION_END_OF_LINE, key.MOTION_END_OF_FILE)
_DELETIONS = {key.MOTION_BACKSPACE: -1, key.MOTION_DELETE: 1}


class TextEditing:
    """Each method returns whether it has used the event."""

    def __init__(self, gui: Gui, hotkeys: Hotkeys) -> None:
        self._gui, self._hotkeys = gui, hotkeys
        self._dragged: tuple[TextInput, Area] | None = None
        self._clicks, self._clicked_at, self._clicked_x = 0, -math.inf, 0.0

    def shortcut(self, box: TextInput, name: str, modifiers: int) -> bool:
        # Windows reports AltGr as Ctrl with Alt, and that types letters.
        command = name if modifiers & key.MOD_ACCEL and not modifiers & key.MOD_ALT else ""
        if command == "A":
            box.select(0, len(box.text))
        elif command in ("C", "X", "INSERT"):
            if box.selected:
                self._hotkeys.copy_quietly(box.selected)
            if command == "X":
                box.erase(0)
        elif command == "V" or (name == "INSERT" and modifiers & key.MOD_SHIFT):
            self._hotkeys.paste(box)
        elif name in ("BACKSPACE", "DELETE") and modifiers & (key.MOD_CTRL | key.MOD_OPTION):
            box.erase(box.next_word(-1 if name == "BACKSPACE" else 1) - box.caret)
        else:
            return False
        return True

    def erase(self, box: TextInput, motion: int) -> bool:
        if way := _DELETIONS.get(motion):
            box.erase(box.next_letter(way) - box.caret)
        return bool(way)

    def move(self, box: TextInput, motion: int, *, selecting: bool) -> bool:
        if way := _LETTERS.get(motion):
            at = box.selection[way > 0] if box.selected and not selecting else box.next_letter(way)
        elif way := _WORDS.get(motion):
            at = box.next_word(way)
        elif motion in (*_STARTS, *_ENDS):
            at = len(box.text) * (motion in _ENDS)
        else:
            return False
        box.move_to(at, selecting=selecting)
        return True

    def click(self, box: TextInput | None, *, selecting: bool) -> bool:
        """One click places the caret, a second selects the word, and a third everything."""
        gui, now, self._dragged = self._gui, clock(), None
        if not (box and box.is_open and gui.pointer and (area := gui.field_at(box, *gui.pointer))):
            return False
        x, gui.focus = gui.pointer[0], None
        is_again = now - self._clicked_at < DOUBLE_CLICK_SECONDS and abs(x - self._clicked_x) < DOUBLE_CLICK_DISTANCE
        self._clicks, self._clicked_at, self._clicked_x = self._clicks * is_again + 1, now, x
        box.move_to(text_box.place_at(gui, box, area, x), selecting=selecting)
        if self._clicks == 1:
            self._dragged = box, area
        elif self._clicks == 2:
            box.select_word()
        else:
            box.select(0, len(box.text))
        return True

    def drag(self) -> bool:
        if self._dragged and self._gui.pointer:
            box, area = self._dragged
            box.move_to(text_box.place_at(self._gui, box, area, self._gui.pointer[0]), selecting=True)
        return self._dragged is not None

    def release(self) -> None:
        self._dragged = None
