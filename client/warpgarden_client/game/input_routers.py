"""Where the mouse's and a gamepad's input goes in the game: to a widget, the mode, the camera or an action."""

from typing import Protocol

from ..input.move_look import MoveLook
from ..input.wheel import Scroll
from ..modes.building.build import BuildMode
from ..modes.camera.camera_control import CameraControl
from ..modes.mode import Mode
from ..modes.panel import Panel
from ..modes.walking.walk import WalkMode
from ..settings.pad_bindings import MENU_KEYS, PAD_ACTIONS, PAD_VIEW_ACTIONS
from ..settings.settings import Preferences
from ..ui.gui import Gui
from ..ui.hud.chat import ChatBox
from ..ui.text_input import TextInput

DRAG_BUTTONS = ("MOUSE_LEFT", "MOUSE_RIGHT")
MAX_CLICK_PIXELS = 4  # a press that moves farther than this is a drag


class GameScreen(Protocol):
    """What the routers use of `Game`."""

    chat: ChatBox
    move_look: MoveLook
    cursor: tuple[float, float]

    @property
    def mode(self) -> Mode: ...
    @property
    def text_input(self) -> TextInput | None: ...
    @property
    def captures_mouse(self) -> bool: ...
    def press(self, key: str) -> None: ...
    def navigate(self, motion: str) -> None: ...
    def act(self, key: str, action: str) -> None: ...
    def refresh_pointer(self) -> None: ...
    def sync_mode(self) -> None: ...


class MouseRouter:
    def __init__(self, game: GameScreen, gui: Gui, camera: CameraControl, preferences: Preferences) -> None:
        self._game, self._gui, self._camera, self._preferences = game, gui, camera, preferences
        self._dragged: float | None = None  # pixels moved since a button went down, with drag_to_look
        self._is_clicking = False  # whether the left button is down, and went down on no widget
        self._is_orbiting = False  # whether the right button is down

    def press(self, button: str) -> None:
        """Widgets come first, then the mode, then the button's binding."""
        game, mode, is_left = self._game, self._game.mode, button == "MOUSE_LEFT"
        self._is_clicking = False
        self._is_orbiting |= button == "MOUSE_RIGHT"
        if (is_left and not game.captures_mouse and self._gui.click(*game.cursor)) or game.chat.draft.is_open:
            pass
        elif is_left and not isinstance(mode, WalkMode):
            game.refresh_pointer()
            mode.click()
            self._is_clicking = True
        elif not isinstance(mode, WalkMode) or game.captures_mouse or self._camera.in_map or button not in DRAG_BUTTONS:
            game.press(button)
        elif self._preferences.settings.drag_to_look:
            self._dragged = 0
        else:
            mode.captures_mouse = is_left  # the right button drags the view
        game.sync_mode()

    def release(self, button: str) -> None:
        self._is_orbiting &= button != "MOUSE_RIGHT"
        if button == "MOUSE_LEFT":
            _end_click(self._game)
        if button in DRAG_BUTTONS:
            if self._dragged is not None and self._dragged <= MAX_CLICK_PIXELS:
                self._game.press(button)
            self._dragged, self._is_clicking = None, self._is_clicking and button != "MOUSE_LEFT"
        self._game.move_look.release(button)

    def drag(self, dx: float, dy: float, *, with_right: bool) -> None:
        game = self._game
        if self._dragged is not None:
            self._dragged += abs(dx) + abs(dy)
        if with_right or self._dragged is not None:
            game.move_look.move_mouse(dx, dy)
        elif self._is_clicking:
            game.mode.drag()
        elif isinstance(game.mode, Panel):
            self._gui.drag(game.cursor[0])

    def pan(self, right: float, up: float) -> None:
        """Handle a drag that pulls the ground along, by shares of the window's height."""
        if self._camera.has_build_camera:
            self._camera.build_view.camera.drag(right, up, self._preferences.settings.field_of_view)

    def scroll(self, scroll: Scroll) -> None:
        game = self._game
        if game.chat.draft.is_open:
            game.chat.scroll(2 * scroll.notches)
        elif self._is_orbiting and self._camera.has_build_camera:  # the wheel alone would turn what is in hand
            self._camera.zoom(scroll.amount)
        else:
            game.refresh_pointer()
            game.mode.scroll(scroll)

    def lose_focus(self) -> None:
        self._is_orbiting = False


class PadRouter:
    def __init__(self, game: GameScreen, gui: Gui, camera: CameraControl) -> None:
        self._game, self._gui, self._camera = game, gui, camera

    def press(self, button: str) -> None:
        """In a panel, a button does what it would in a menu."""
        game, mode, key = self._game, self._game.mode, MENU_KEYS.get(button)
        if game.text_input and key in ("ENTER", "ESCAPE"):
            game.press(key)
        elif not isinstance(mode, Panel):
            is_shifted = self._camera.has_build_camera and game.move_look.is_held("jump")
            actions = mode.pad_actions or PAD_ACTIONS[mode.context]
            if action := (PAD_VIEW_ACTIONS if is_shifted else actions).get(button):
                game.act(button, action)
        elif key == "ESCAPE":
            game.act(button, "menu")
        elif key in ("PAGEUP", "PAGEDOWN"):
            game.navigate(key)
        elif key:
            if mode.text_input:
                mode.end_text_input(confirmed=False)
            self._gui.navigate(key)
        game.sync_mode()

    def release(self, button: str) -> None:
        if PAD_ACTIONS[self._game.mode.context].get(button) == "click":
            _end_click(self._game)
        self._game.move_look.release(button)


def _end_click(game: GameScreen) -> None:
    if isinstance(game.mode, BuildMode) and game.mode.is_dragged:
        game.refresh_pointer()
    game.mode.release()
