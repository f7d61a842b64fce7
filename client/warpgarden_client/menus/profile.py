"""Choosing a name, and the avatar's colours."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.appearance import CLOTHES, SKINS
from warpgarden_shared.protocol.requests import player_name
from warpgarden_shared.text import MAX_NAME_LENGTH

from ..render.thumbnails import Studio
from ..ui.board import Board
from ..ui.canvas import Area
from ..ui.text_input import TextInput
from ..ui.theme import ALARM, CARD, MARGIN, MUTED, ROW
from .menu import Menu, Menus

FORM = 256  # its width


class ProfileMenu(Menu):
    """In a world, only the colours can change."""

    def __init__(self, menus: Menus, studio: Studio, name: str, done: Callable[[], None], *, in_world: bool) -> None:
        super().__init__(menus)
        self._name, self._done, self._look = (
            TextInput(MAX_NAME_LENGTH, name),
            done,
            menus.preferences.settings.look(name),
        )
        self._portrait = lru_cache(maxsize=2)(studio.avatar)
        self._trouble = ""
        if not in_world:
            self.entry = self._name
            self._name.open()

    def declare(self, board: Board) -> None:
        is_first = self.entry and self.menus.preferences.settings.name is None
        inside = self.sheet.frame(
            board, "Who are you?" if is_first else "You", 520, 330, None if is_first else self.back
        )
        board.plate(stand := inside._replace(width=inside.width - FORM - MARGIN), CARD)
        board.picture(partial(self._portrait, self._look), stand)
        x, row = inside.right - FORM, Area(inside.right - FORM, inside.top - 22, FORM, 22)
        for number, label in enumerate(("Name", "Clothes", "Skin")):
            board.line(label, row._replace(x=x - 8, y=row.y - 60 * number), size=10, ink=MUTED)
        if self.entry:
            board.field(self._name, Area(x, row.y - 30, FORM, 30), "In any script")
        else:
            board.line(self._name.text, Area(x - 8, row.y - 30, FORM, 30))
        board.swatches(CLOTHES, x, row.y - 86, self._look.clothes, lambda it: self._wear(clothes=it))
        board.swatches(SKINS, x, row.y - 146, self._look.skin, lambda it: self._wear(skin=it))
        board.button("Done", Area(x, inside.y, FORM, ROW), self.confirm)
        board.raise_layer()
        board.text(self._trouble, x, inside.y + ROW + 4, size=9, width=FORM, plate=ALARM)

    def back(self) -> None:
        if not self.entry or self.menus.preferences.settings.name:
            super().back()

    def confirm(self) -> None:
        try:
            name = {"name": player_name(self._name.text)} if self.entry else {}
        except Refused as refusal:
            self._trouble = refusal.message
            return
        self.menus.preferences.change(**name, **self._look._asdict())
        self.menus.pop()
        self._done()

    def _wear(self, **colours: Any) -> None:
        self._look = self._look._replace(**colours)
