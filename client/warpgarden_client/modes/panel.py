"""A mode that is a sheet over the scene."""

from ..ui.sheet import Sheet
from .mode import Mode


class Panel(Mode):
    def __init__(self, back: Mode) -> None:
        self.sheet, self.context = Sheet(), back.context
        self._back = back

    @property
    def keys(self) -> str:
        return "Wheel pages · {menu} back"

    def act(self, action: str) -> bool:
        if action == "menu":
            self.leave()
        return action == "menu"

    def scroll(self, notches: float) -> None:
        self.sheet.turn(-round(notches))

    def leave(self) -> None:
        self.successor = self._back
