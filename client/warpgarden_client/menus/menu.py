"""The base class of menus, and the stack of open ones."""

from itertools import takewhile

from ..settings.settings import Preferences
from ..ui.dialog import Dialog
from ..ui.gui import Gui
from ..ui.text_input import TextInput


class Menus:
    """The open menus. Only the top one is drawn and gets input."""

    def __init__(self, gui: Gui, preferences: Preferences) -> None:
        self.gui, self.preferences = gui, preferences
        self._stack: list[Menu] = []

    @property
    def top(self) -> "Menu | None":
        return self._stack[-1] if self._stack else None

    def show(self, *menus: "Menu") -> None:
        """Replace the whole stack. With no arguments, close every menu."""
        closed, self._stack, self.gui.focus = [it for it in self._stack if it not in menus], list(menus), None
        for menu in closed:
            menu.on_close()

    def push(self, menu: "Menu") -> None:
        self.show(*self._stack, menu)

    def pop(self) -> None:
        self.show(*self._stack[:-1])

    def close(self, kind: "type[Menu]") -> None:
        """Close the menu of that class, and all that were opened over it."""
        self.show(*takewhile(lambda menu: not isinstance(menu, kind), self._stack))


class Menu:
    text_input: TextInput | None = None  # the text box that has the keyboard
    hides_world = False  # whether the world is left undrawn behind it

    def __init__(self, menus: Menus) -> None:
        self.menus, self.dialog = menus, Dialog()

    @property
    def is_rebinding(self) -> bool:
        """Whether it waits for a key to bind, and so takes hotkeys and mouse buttons too."""
        return False

    def declare(self, gui: Gui) -> None:
        """Declare this frame's widgets."""
        raise NotImplementedError

    def press(self, key: str) -> None:
        if key == "ESCAPE":
            self.back()
        elif key in ("ENTER", "TAB") and not self.menus.gui.navigate(key) and key == "ENTER":
            self.confirm()

    def uses(self, key: str) -> bool:
        """Whether a key means something here and now, and so must not open the microphone."""
        return key in ("ENTER", "ESCAPE", "TAB", "UP", "DOWN", "LEFT", "RIGHT")

    def on_activate(self) -> None:
        """The window has the keyboard again."""

    def on_close(self) -> None:
        """It has been taken off the stack."""

    def back(self) -> None:
        self.menus.pop()

    def confirm(self) -> None:
        """Handle Enter while no widget has the focus."""
