"""Choosing a name, and how the avatar looks."""

from functools import lru_cache, partial
from typing import Any

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.appearance import CLOTHES, SKINS
from warpgarden_shared.gameplay.outfits import Outfit
from warpgarden_shared.protocol.requests import player_name
from warpgarden_shared.text import MAX_NAME_LENGTH

from ...render.thumbnails import Thumbnails
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.text_input import TextInput
from ...ui.theme import ALARM, CARD, MARGIN, MUTED, ROW_HEIGHT
from ..menu import Menu, Menus
from .wardrobe import WardrobeMenu

FORM_WIDTH = 256


class ProfileMenu(Menu):
    """Edits the name and the two main colours, and leads to the wardrobe."""

    def __init__(self, menus: Menus, thumbnails: Thumbnails, name: str) -> None:
        super().__init__(menus)
        self.text_input = self._name = TextInput(MAX_NAME_LENGTH, name)
        self._name.open()
        self._thumbnails, self._avatar_image = thumbnails, lru_cache(maxsize=2)(thumbnails.gesture_image)
        self._chosen: Outfit | None = None
        self._error = ""

    @property
    def _outfit(self) -> Outfit:
        """A newcomer's changes with the name as it is typed, until they choose something."""
        return self._chosen or self.menus.preferences.settings.outfit_for(self._name.text)

    def declare(self, gui: Gui) -> None:
        is_first, outfit = self.menus.preferences.settings.name is None, self._outfit
        inside = self.dialog.frame(
            gui, "Who are you?" if is_first else "You", 520, 330, None if is_first else self.back, icon="person"
        )
        gui.rect(preview := inside._replace(width=inside.width - FORM_WIDTH - MARGIN), CARD)
        gui.picture(partial(self._avatar_image, outfit, "wave"), preview)
        x, row = inside.right - FORM_WIDTH, Area(inside.right - FORM_WIDTH, inside.top - 22, FORM_WIDTH, 22)
        for number, label in enumerate(("Name", "Clothes", "Skin")):
            gui.line(label, row._replace(x=x - 8, y=row.y - 60 * number), size=10, ink=MUTED)
        gui.field(self._name, Area(x, row.y - 30, FORM_WIDTH, 30), "In any script")
        gui.swatches(CLOTHES, x, row.y - 86, outfit.top_colour, lambda it: self._set_colours(top_colour=it))
        gui.swatches(SKINS, x, row.y - 146, outfit.body_colour, lambda it: self._set_colours(body_colour=it))
        gui.button("Wardrobe…", Area(x, row.y - 190, FORM_WIDTH, ROW_HEIGHT), self._open_wardrobe, icon="shirt")
        gui.button("Done", Area(x, inside.y, FORM_WIDTH, ROW_HEIGHT), self.confirm, icon="tick")
        gui.raise_layer()
        gui.text(self._error, preview.x, preview.y, size=9, width=preview.width, background=ALARM)

    def back(self) -> None:
        if self.menus.preferences.settings.name:
            super().back()

    def confirm(self) -> None:
        try:
            name = player_name(self._name.text)
        except Refused as refusal:
            self._error = refusal.message
            return
        self.menus.preferences.wear(self._outfit, name=name)
        self.menus.pop()

    def _open_wardrobe(self) -> None:
        self.menus.push(WardrobeMenu(self.menus, self._thumbnails, self._outfit, self._wear))

    def _wear(self, outfit: Outfit) -> None:
        self._chosen = outfit
        self.menus.preferences.wear(outfit)

    def _set_colours(self, **colours: Any) -> None:
        self._chosen = self._outfit.changed(**colours)
