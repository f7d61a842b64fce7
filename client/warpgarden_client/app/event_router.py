"""From the window's and the gamepads' events to the top menu, or else to the game."""

from pyglet.window import BaseWindow, key, mouse

from ..game.game import Game
from ..input import gamepad, keyboard
from ..menus.bindings import KeysMenu
from ..menus.menu import Menus
from ..ui.text_input import TextInput
from .hotkeys import Habits

_FAR = 10**6  # characters
_MOVES = {key.MOTION_LEFT: -1, key.MOTION_RIGHT: 1, key.MOTION_BEGINNING_OF_LINE: -_FAR, key.MOTION_END_OF_LINE: _FAR}
_ERASURES = {key.MOTION_BACKSPACE: -1, key.MOTION_DELETE: 1}
_ARROWS = {key.MOTION_UP: "UP", key.MOTION_DOWN: "DOWN", key.MOTION_LEFT: "LEFT", key.MOTION_RIGHT: "RIGHT"}
_ARROWS |= {key.MOTION_PREVIOUS_PAGE: "PAGEUP", key.MOTION_NEXT_PAGE: "PAGEDOWN"}


class Inputs:
    """A set of pyglet's event handlers."""

    def __init__(self, window: BaseWindow, menus: Menus, habits: Habits) -> None:
        self.game: Game | None = None
        self.gamepads = gamepad.Gamepads(self._on_gamepad_button)
        self._window, self._menus, self._habits, self._board = window, menus, habits, menus.board
        self._captured = False
        self._typing: bool | None = None
        self._is_spent = False  # whether the latest key has done its work, so that its text or motion must not

    def follow(self) -> None:
        """Give the mouse and the input method to whoever needs them now."""
        game = self._playing
        if (wanted := bool(game and game.captures_mouse)) != self._captured:
            self._captured = wanted
            self._window.set_exclusive_mouse(wanted)
            self._point(self._window.width / 2, self._window.height / 2)
        self._follow_typing()

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        name, entry, menu = keyboard.name_of(symbol), self._entry, self._menus.top
        is_bound = bool(menu and menu.wants_every_key)
        if entry and ((name == "V" and modifiers & key.MOD_ACCEL) or (name == "INSERT" and modifiers & key.MOD_SHIFT)):
            entry.type(self._window.get_clipboard_text())
        else:
            self._press(name)
        self._is_spent = is_bound or self._entry is not entry
        self._follow_typing()
        return True  # or pyglet would close the window on Esc

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._is_spent = False
        if self.game:
            self.game.steering.release(keyboard.name_of(symbol))

    def on_text(self, text: str) -> None:
        if (entry := self._entry) and not self._is_spent:
            entry.type(text)

    def on_text_motion(self, motion: int) -> None:
        entry = self._entry
        if self._is_spent:
            pass
        elif entry and motion in _ERASURES:
            entry.erase(_ERASURES[motion])
        elif entry and motion in _MOVES and self._board.focus is None:
            entry.move(_MOVES[motion])
        elif motion in _ARROWS:
            self._move(_ARROWS[motion])

    on_text_motion_select = on_text_motion  # with Shift held

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        if self._captured and self.game:
            self.game.steering.move_mouse(dx, dy)
        else:
            self._point(x, y)

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y, dx, dy)
        if (game := self._playing) and not self._captured:
            game.drag(dx, dy, with_right=bool(buttons & mouse.RIGHT))

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y, 0, 0)
        name, menu = keyboard.BUTTONS.get(button, ""), self._menus.top
        if menu and menu.wants_every_key and name:
            menu.press(name)
        elif name and not (menu and button == mouse.LEFT) and self._takes_habit(name):
            pass
        elif menu and button == mouse.LEFT and self._board.pointer:
            self._board.click(*self._board.pointer)
        elif game := self._playing:
            game.press_button(name)

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        if game := self._playing:
            game.release_button(keyboard.BUTTONS.get(button, ""))

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        if menu := self._menus.top:
            menu.sheet.turn(-round(scroll_y))
        elif self.game:
            self.game.scroll(scroll_y)

    def on_deactivate(self) -> None:
        if self.game:
            self.game.let_go()
        # On X11, pyglet takes the next press of a key whose release it missed for a repeat.
        getattr(self._window, "pressed_keys", set()).clear()

    @property
    def _playing(self) -> Game | None:
        return None if self._menus.top else self.game

    @property
    def _entry(self) -> TextInput | None:
        return self._menus.top.entry if self._menus.top else self.game.entry if self.game else None

    def _follow_typing(self) -> None:
        if (typing := self._entry is not None) != self._typing:
            self._typing = typing
            keyboard.allow_input_method(self._window, typing)

    def _press(self, name: str) -> None:
        is_typed = self._entry is not None and not (name[0] == "F" and name[1:].isdigit())
        if not is_typed and self._takes_habit(name):
            pass
        elif menu := self._menus.top:
            menu.press(name)
        elif self.game:
            self.game.press(name)

    def _takes_habit(self, name: str) -> bool:
        menu, action = self._menus.top, self._menus.preferences.keys.action(name, "always")
        is_free = not (menu and (menu.wants_every_key or (action == "help" and isinstance(menu, KeysMenu))))
        if (taken := is_free and self._habits.act(action)) and self.game and self._menus.top:
            self.game.steering.release_all()
        return taken

    def _move(self, arrow: str) -> None:
        if menu := self._menus.top:
            self._board.navigate(arrow)
            menu.sheet.turn((arrow == "PAGEDOWN") - (arrow == "PAGEUP"))
        elif self.game:
            self.game.move(arrow)

    def _point(self, x: float, y: float) -> None:
        share = self._board.size[0] / max(self._window.width, 1)
        self._board.pointer = None if self._captured else (x * share, y * share)
        if self.game:
            self.game.cursor = (x * share, y * share)

    def _on_gamepad_button(self, button: str, is_down: bool) -> None:
        if self.game and not is_down:
            self.game.steering.release(button)
        elif self._menus.top and is_down and (name := gamepad.IN_MENUS.get(button)):
            self._move(name) if name in _ARROWS.values() else self._menus.top.press(name)
        elif (game := self._playing) and is_down and button in gamepad.PLAYING:
            game.act(button, gamepad.PLAYING[button])
