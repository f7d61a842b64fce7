"""Routes the window's and the gamepads' events to the hotkeys, the top menu or the game, in that order."""

from pathlib import Path

from pyglet.window import BaseWindow, key, mouse

from ..game.game import Game
from ..input import gamepad, keyboard
from ..input.long_press import LongPress
from ..input.wheel import Wheel
from ..menus.menu import Menus
from ..menus.settings.bindings import KeysMenu
from ..session.models.model_files import is_model
from ..session.session import clock
from ..settings.pad_bindings import MENU_KEYS, TALK_BUTTON
from ..ui.text_input import TextInput
from .hotkeys import Hotkeys
from .pad_typing import PadTyping
from .text_editing import TextEditing

_ARROWS = {key.MOTION_UP: "UP", key.MOTION_DOWN: "DOWN", key.MOTION_LEFT: "LEFT", key.MOTION_RIGHT: "RIGHT"}
_ARROWS |= {key.MOTION_PREVIOUS_PAGE: "PAGEUP", key.MOTION_NEXT_PAGE: "PAGEDOWN"}


class EventRouter:
    """pyglet's event handlers for the window."""

    def __init__(self, window: BaseWindow, menus: Menus, hotkeys: Hotkeys) -> None:
        self.game: Game | None = None
        self.has_focus = True
        self.gamepads = gamepad.Gamepads(self._on_gamepad_button)
        self._window, self._menus, self._hotkeys, self._gui = window, menus, hotkeys, menus.gui
        self._captured, self._wheel = False, Wheel()
        self._talk_button = LongPress()
        self._editing = TextEditing(menus.gui, hotkeys)
        self.pad_typing = PadTyping(menus, lambda: self._text_input, self._press)
        self._typing: bool | None = None
        # pyglet follows a key press with a text event. The T that opens the chat must not also be typed into it.
        self._is_key_consumed = False

    def update_capture(self) -> None:
        """Capture or free the mouse, and switch the input method, as the current screen needs."""
        game = self._active_game
        if (wanted := bool(game and game.captures_mouse)) != self._captured:
            self._captured = wanted
            self._window.set_exclusive_mouse(wanted)
            self._move_cursor(self._window.width / 2, self._window.height / 2)
        self._update_input_method()

    def update_talk_button(self) -> None:
        if self._talk_button.becomes_hold(clock()):
            self._talk(TALK_BUTTON)

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        name, text_input, menu = keyboard.name_of(symbol), self._text_input, self._menus.top
        self._menus.preferences.on_pad = False
        is_bound = bool(menu and menu.is_rebinding)
        if not (text_input and self._editing.shortcut(text_input, name, modifiers)):
            self._press(name)
        self._is_key_consumed = is_bound or self._text_input is not text_input
        self._update_input_method()
        return True  # or pyglet would close the window on Esc

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._is_key_consumed = False
        if self.game:
            self.game.move_look.release(name := keyboard.name_of(symbol))
            self.game.voice.release(name)

    def on_text(self, text: str) -> None:
        if (text_input := self._text_input) and not self._is_key_consumed:
            text_input.type(text)

    def on_text_motion(self, motion: int, *, selecting: bool = False) -> None:
        text_input, has_arrows = self._text_input, self._gui.focus is None or self._active_game
        if self._is_key_consumed or (text_input and self._editing.erase(text_input, motion)):
            return
        if text_input and has_arrows and self._editing.move(text_input, motion, selecting=selecting):
            return
        if motion in _ARROWS:
            self._navigate(_ARROWS[motion])

    def on_text_motion_select(self, motion: int) -> None:
        """The same keys, with Shift held."""
        self.on_text_motion(motion, selecting=True)

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self._menus.preferences.on_pad &= not (dx or dy)
        if self._captured and self.game:
            self.game.move_look.move_mouse(dx, dy)
        else:
            self._move_cursor(x, y)

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y, dx, dy)
        if not self._editing.drag() and (game := self._active_game) and not self._captured:
            if buttons & mouse.MIDDLE or (
                buttons & mouse.RIGHT and modifiers & key.MOD_SHIFT and game.has_build_camera
            ):
                game.mouse.pan(dx / self._window.height, dy / self._window.height)
            else:
                game.mouse.drag(dx, dy, with_right=bool(buttons & mouse.RIGHT))
        elif self._menus.top and buttons & mouse.LEFT and self._gui.pointer:
            self._gui.drag(self._gui.pointer[0])

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._menus.preferences.on_pad = False
        self.on_mouse_motion(x, y, 0, 0)
        name, menu = keyboard.BUTTONS.get(button, ""), self._menus.top
        if menu and menu.is_rebinding and name:
            menu.press(name)
        elif (
            button == mouse.LEFT and self._editing.click(self._text_input, selecting=bool(modifiers & key.MOD_SHIFT))
        ) or (name and not (menu and button == mouse.LEFT) and self._run_hotkey(name)):
            pass
        elif menu and button == mouse.LEFT and self._gui.pointer:
            self._gui.click(*self._gui.pointer)
        elif game := self._active_game:
            game.mouse.press(name)

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._editing.release()
        if self.game:
            self.game.voice.release(keyboard.BUTTONS.get(button, ""))
        if game := self._active_game:
            game.mouse.release(keyboard.BUTTONS.get(button, ""))

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        scroll = self._wheel.turn(scroll_y)
        if menu := self._menus.top:
            menu.dialog.turn_page(-scroll.notches)
        elif self.game:
            self.game.mouse.scroll(scroll)

    def on_file_drop(self, x: int, y: int, paths: list[str]) -> None:
        if self.game is None:
            self._hotkeys.show_toast("Enter a world first, and then drop it on the window.")
            return
        self._menus.show()
        files = [Path(it) for it in paths]
        if any(map(is_model, files)) or not any(".json" in it.name.lower() for it in files):
            self.game.features.models.add(files)
            return
        layouts = self.game.modes.show_layouts().own
        for path in files:
            layouts.add_file(path)

    def on_activate(self) -> None:
        # On macOS pyglet has just taken the mouse again, if it was captured when the window lost the focus.
        if not self._captured:
            self._window.set_exclusive_mouse(False)
        if menu := self._menus.top:
            menu.on_activate()
        self._set_focus(has_focus=True)

    def on_deactivate(self) -> None:
        if self.game:
            self.game.lose_focus()
        self._set_focus(has_focus=False)
        # On X11, pyglet takes the next press of a key whose release it missed for a repeat.
        getattr(self._window, "pressed_keys", set()).clear()

    @property
    def _active_game(self) -> Game | None:
        """The game, unless a menu is open over it."""
        return None if self._menus.top else self.game

    @property
    def _text_input(self) -> TextInput | None:
        return self._menus.top.text_input if self._menus.top else self.game.text_input if self.game else None

    def _update_input_method(self) -> None:
        if (typing := self._text_input is not None) != self._typing:
            self._typing = typing
            keyboard.allow_input_method(self._window, typing)
        if typing and self.game:
            self.game.voice.interrupt()

    def _set_focus(self, *, has_focus: bool) -> None:
        self.has_focus = has_focus
        if self.game:
            self.game.voice.set_focus(has_focus=has_focus)

    def _talk(self, name: str) -> bool:
        """Return whether the key was free to talk with. It is in menus too, but never while a text box is open."""
        menu = self._menus.top
        if not self.game or self._text_input or (menu and menu.uses(name)):
            return False
        self.game.voice.press(name, may_ask=not menu)
        return True

    def _press(self, name: str) -> None:
        is_typed = self._text_input is not None and not (name[0] == "F" and name[1:].isdigit())
        if not is_typed and self._run_hotkey(name):
            pass
        elif menu := self._menus.top:
            menu.press(name)
        elif self.game:
            self.game.press(name)

    def _run_hotkey(self, name: str) -> bool:
        """Return whether the key was a hotkey."""
        menu, action = self._menus.top, self._menus.preferences.keys.action(name, "always")
        is_free = not (menu and (menu.is_rebinding or (action == "help" and isinstance(menu, KeysMenu))))
        if is_free and action == "talk":
            return self._talk(name)
        if (taken := is_free and self._hotkeys.act(action)) and self.game and self._menus.top:
            self.game.move_look.release_all()
        return taken

    def _navigate(self, arrow: str) -> None:
        if menu := self._menus.top:
            self._gui.navigate(arrow)
            menu.dialog.turn_page_by_key(arrow)
        elif self.game:
            self.game.navigate(arrow)

    def _move_cursor(self, x: float, y: float) -> None:
        scale = self._window.get_framebuffer_size()[0] / max(self._window.width, 1) / self._gui.scale
        self._gui.pointer = None if self._captured else (x * scale, y * scale)
        if self.game:
            self.game.cursor = (x * scale, y * scale)

    def _on_talk_button(self, is_down: bool) -> None:
        """What a tap does has to wait until the button comes up."""
        if is_down:
            self._talk_button.press(clock())
        elif self._talk_button.release() and (game := self._active_game):
            game.pad.press(TALK_BUTTON)
        elif self.game:
            self.game.voice.release(TALK_BUTTON)

    def _on_gamepad_button(self, button: str, is_down: bool) -> None:
        self._menus.preferences.on_pad = True
        if is_down and self.pad_typing.press(button):
            pass
        elif button == TALK_BUTTON:
            self._on_talk_button(is_down)
        elif self.game and not is_down:
            self.game.pad.release(button)
        elif self._menus.top and is_down and (name := MENU_KEYS.get(button)):
            self._navigate(name) if name in _ARROWS.values() else self._menus.top.press(name)
        elif (game := self._active_game) and is_down:
            game.pad.press(button)
