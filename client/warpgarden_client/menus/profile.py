"""Choosing a name, and the avatar's colours."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.appearance import CLOTHES, SKINS
from warpgarden_shared.protocol.requests import player_name
from warpgarden_shared.text import MAX_NAME_LENGTH

from ..render.thumbnails import Thumbnails
from ..ui.canvas import Area
from ..ui.gui import Gui
from ..ui.text_input import TextInput
from ..ui.theme import ALARM, CARD, MARGIN, MUTED, ROW_HEIGHT
from .menu import Menu, Menus

FORM_WIDTH = 256


class ProfileMenu(Menu):
    """Edits the name and the colours. While `in_world`, the name is fixed."""

    def __init__(
        self, menus: Menus, thumbnails: Thumbnails, name: str, done: Callable[[], None], *, in_world: bool
    ) -> None:
        super().__init__(menus)
        self._name, self._done, self._look = (
            TextInput(MAX_NAME_LENGTH, name),
            done,
            menus.preferences.settings.look(name),
        )
        self._avatar_image = lru_cache(maxsize=2)(thumbnails.avatar_image)
        self._error = ""
        if not in_world:
            self.text_input = self._name
            self._name.open()

    def declare(self, gui: Gui) -> None:
        is_first = self.text_input and self.menus.preferences.settings.name is None
        inside = self.dialog.frame(
            gui, "Who are you?" if is_first else "You", 520, 330, None if is_first else self.back
        )
        gui.rect(preview := inside._replace(width=inside.width - FORM_WIDTH - MARGIN), CARD)
        gui.picture(partial(self._avatar_image, self._look), preview)
        x, row = inside.right - FORM_WIDTH, Area(inside.right - FORM_WIDTH, inside.top - 22, FORM_WIDTH, 22)
        for number, label in enumerate(("Name", "Clothes", "Skin")):
            gui.line(label, row._replace(x=x - 8, y=row.y - 60 * number), size=10, ink=MUTED)
        if self.text_input:
            gui.field(self._name, Area(x, row.y - 30, FORM_WIDTH, 30), "In any script")
        else:
            gui.line(self._name.text, Area(x - 8, row.y - 30, FORM_WIDTH, 30))
        gui.swatches(CLOTHES, x, row.y - 86, self._look.clothes, lambda it: self._set_colours(clothes=it))
        gui.swatches(SKINS, x, row.y - 146, self._look.skin, lambda it: self._set_colours(skin=it))
        gui.button("Done", Area(x, inside.y, FORM_WIDTH, ROW_HEIGHT), self.confirm)
        gui.raise_layer()
        gui.text(self._error, x, inside.y + ROW_HEIGHT + 4, size=9, width=FORM_WIDTH, background=ALARM)

    def back(self) -> None:
        if not self.text_input or self.menus.preferences.settings.name:
            super().back()

    def confirm(self) -> None:
        try:
            name = {"name": player_name(self._name.text)} if self.text_input else {}
        except Refused as refusal:
            self._error = refusal.message
            return
        self.menus.preferences.change(**name, **self._look._asdict())
        self.menus.pop()
        self._done()

    def _set_colours(self, **colours: Any) -> None:
        self._look = self._look._replace(**colours)
