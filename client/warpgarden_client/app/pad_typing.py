"""The keyboard that comes up over any text box while a gamepad is in use."""

from collections.abc import Callable
from functools import partial

from ..menus.menu import Menus
from ..settings.pad_bindings import MENU_KEYS
from ..ui import pad_keyboard, text_box
from ..ui.canvas import Area
from ..ui.gui import Gui
from ..ui.pad_keyboard import ERASE, SHIFT, SPACE, PadKeyboard
from ..ui.text_input import TextInput
from ..ui.theme import BACKDROP, MARGIN, MUTED, PAPER

WIDTH, LINE = 560, 28
SHORTCUTS = {"x": ERASE, "y": SPACE, "lefttrigger": SHIFT}
CARET_STEPS = {"leftshoulder": -1, "rightshoulder": 1}
HINTS = "X erase · Y space · LT shift · Start done · B back"


class PadTyping:
    """In the game it comes up as a box opens. A menu's box is open all the time, so there it waits for A on the box."""

    def __init__(self, menus: Menus, open_box: Callable[[], TextInput | None], press: Callable[[str], None]) -> None:
        self._menus, self._gui, self._open_box, self._press_key = menus, menus.gui, open_box, press
        self._box: TextInput | None = None  # the one that the keyboard types into
        self._left_open: TextInput | None = None  # a box that stayed open when the keyboard was put away
        self._keyboard = PadKeyboard(TextInput(0))
        self._focus_under: int | None = None
        self._is_asked_for = False

    def press(self, button: str) -> bool:
        """Handle a gamepad's button, and return whether the keyboard took it."""
        if (box := self._box) is None or box is not self._open_box():
            self._is_asked_for = button == "a" and self._gui.is_on_field
            return self._is_asked_for and self._gui.navigate("ENTER")
        if button in ("start", "b"):
            self._finish("ENTER" if button == "start" else "ESCAPE")
        elif button in SHORTCUTS:
            self._keyboard.press(SHORTCUTS[button])
        elif button in CARET_STEPS:
            box.move_to(box.next_letter(CARET_STEPS[button]))
        elif button in MENU_KEYS:
            self._gui.navigate(MENU_KEYS[button])
        return True

    def declare(self, gui: Gui) -> None:
        self._follow_box()
        if self._box is None:
            return
        gui.begin_modal()
        width = min(WIDTH, gui.size[0] - 3 * MARGIN)
        inside = Area((gui.size[0] - width) // 2, 2 * MARGIN, width, pad_keyboard.HEIGHT + 2 * LINE + 8)
        gui.card(inside.grown(MARGIN), BACKDROP, under=True)
        gui.rect(line := inside._replace(y=inside.top - LINE, height=LINE), PAPER)
        text_box.declare_line(gui, self._box, line, "")
        self._keyboard.declare(gui, inside._replace(y=inside.y + LINE, height=pad_keyboard.HEIGHT), gui.focus)
        done = gui.button("Done", Area(inside.right - 83, inside.y, 80, LINE), partial(self._finish, "ENTER"))
        gui.line(HINTS, Area(inside.x, inside.y, done.x - inside.x, LINE), size=10, ink=MUTED)

    def _follow_box(self) -> None:
        box = self._open_box() if self._menus.preferences.on_pad else None
        if self._box and self._box is not box:
            self._put_away()
        if box is not self._left_open:
            self._left_open = None
        if box and not self._box and (self._is_asked_for or not (self._menus.top or self._left_open)):
            self._box, self._keyboard = box, PadKeyboard(box)
            self._focus_under, self._gui.focus, self._is_asked_for = self._gui.focus, 0, False

    def _put_away(self) -> None:
        self._box, self._gui.focus = None, self._focus_under

    def _finish(self, key: str) -> None:
        """A menu has more to choose than its text, so it is left to its own buttons."""
        self._put_away()
        if not self._menus.top:
            self._press_key(key)
        self._left_open = self._open_box()
