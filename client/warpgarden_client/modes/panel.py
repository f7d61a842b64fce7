"""The base class of modes that are a dialog over the scene, and return to the previous mode when closed."""

from ..input.wheel import Scroll
from ..ui.dialog import Dialog
from .mode import Mode


class Panel(Mode):
    """The arrows and Enter, or a gamepad, work its widgets as they do a menu's."""

    starts_focused = False  # whether Enter at once works its first widget

    def __init__(self, back: Mode) -> None:
        self.dialog, self.context = Dialog(), back.context
        self._back = back

    @property
    def key_hints(self) -> str:
        return "Wheel pages · {menu} back"

    def act(self, action: str) -> bool:
        if action == "menu":
            self.leave()
        return action == "menu"

    def scroll(self, scroll: Scroll) -> None:
        self.dialog.turn_page(-scroll.notches)

    def leave(self) -> None:
        self.next_mode = self._back
