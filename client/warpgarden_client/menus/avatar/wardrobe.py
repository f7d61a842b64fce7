"""The wardrobe: a piece and a colour for each slot, beside a turning picture of the avatar."""

import math
import secrets
from collections.abc import Callable
from functools import lru_cache, partial

from warpgarden_shared.gameplay.appearance import SKINS
from warpgarden_shared.gameplay.outfits import EYES, HAIRS, WARDROBE, Outfit, outfit_of

from ...render.thumbnails import Thumbnails
from ...session.models.fittings import Worn
from ...session.session import clock
from ...ui import colour_picker
from ...ui.canvas import Area
from ...ui.colour_picker import PAINTS, ColourPicker, remember_colours
from ...ui.gui import Callback, Gui
from ...ui.stepping import next_choice
from ...ui.theme import CARD, GOLD, INK, MARGIN, MUTED, PAPER, ROW_HEIGHT
from ..menu import Menu, Menus
from .model_picker import ModelPicker

SLOTS, MODELS = tuple(WARDROBE), "models"
WIDTH, HEIGHT, PREVIEW_WIDTH, COLUMNS, GAP = 900, 580, 270, 7, 6
MIN_HEIGHT_FOR_TILES = 440  # a lower window steps through the pieces by name
TURN_DEGREES_PER_SECOND, TURN_STEP_DEGREES = 50.0, 3
SWATCHES = {"body": SKINS, "face": EYES, "hair": HAIRS}
COLOUR_LABELS = {"body": "Skin colour", "face": "Eye colour"}
WORN_BEHIND = ("backpack", "cape", "wings", "tail", "ponytail")


def title_of(piece: str) -> str:
    return piece.replace("t_shirt", "t-shirt").replace("_", " ").capitalize()


class WardrobeMenu(Menu):
    """However it is closed, what was chosen is handed to `wear`."""

    hides_world = True  # it covers most of it, and with no GPU there is no time for both that and the turning picture

    def __init__(
        self,
        menus: Menus,
        thumbnails: Thumbnails,
        outfit: Outfit,
        wear: Callable[[Outfit], None],
        models: ModelPicker | None = None,
    ) -> None:
        """The page of `models` exists only in a world."""
        super().__init__(menus)
        self._models, self._shows_models = models, False
        self._tabs = (*SLOTS, MODELS) if models else SLOTS
        self._first = self._outfit = self._settled = outfit
        self._wear, self._changed_at, self._worn = wear, clock(), Worn()
        self._preview = lru_cache(1)(thumbnails.avatar_image)
        self._tile = lru_cache(64)(thumbnails.piece_image)
        self._open("hat")
        self._shows_models = bool(models and any(models.costume))

    @property
    def outfit(self) -> Outfit:
        colour = self._picker.colour or self._first.colour(self._slot)
        return self._outfit.changed(**{f"{self._slot}_colour": colour})

    def declare(self, gui: Gui) -> None:
        self.text_input = self._picker.text_input
        inside, outfit = self.dialog.frame(gui, "Wardrobe", WIDTH, HEIGHT, None, icon="shirt"), self.outfit
        if outfit != self._outfit:
            self._outfit, self._changed_at = outfit, clock()
        elif clock() > self._changed_at + 0.2:  # the tiles wait until a slider has come to rest
            self._settled = outfit
        left = inside._replace(width=min(PREVIEW_WIDTH, inside.width - colour_picker.WIDTH - MARGIN))
        right = inside._replace(x=left.right + MARGIN, width=inside.width - left.width - MARGIN)
        self._declare_slots(gui, tabs := right._replace(y=right.top - 28, height=28))
        if self._models and self._shows_models:
            self._models.declare(gui, right._replace(height=tabs.y - MARGIN - right.y), outfit)
        else:
            self._declare_slot(gui, right, tabs)
        buttons: dict[str, Callback] = {
            "Surprise me": self._surprise,
            "As I was": self._put_back,
            "Done": self.back,
        }
        for number, (label, callback) in enumerate(buttons.items()):
            y = left.y + (ROW_HEIGHT + GAP) * (len(buttons) - 1 - number)
            gui.button(label, left._replace(y=y, height=ROW_HEIGHT), callback)
        below = (ROW_HEIGHT + GAP) * len(buttons)
        gui.rect(preview := left._replace(y=left.y + below, height=left.height - below), CARD)
        # A model body would hide the pieces that are being chosen.
        worn = self._models.worn if self._models else Worn()
        worn = worn if self._shows_models else worn._replace(body=None)
        if worn != self._worn:
            self._worn, self._changed_at = worn, clock()
        gui.picture(partial(self._preview, outfit, self._yaw, worn=worn), preview)

    def press(self, key: str) -> None:
        if self._picker.code.is_open and key in ("ENTER", "ESCAPE"):
            self._picker.end_typing(confirmed=key == "ENTER")
        else:
            super().press(key)

    def confirm(self) -> None:
        self.back()

    def on_close(self) -> None:
        self._keep_mixed_colour()
        if self.outfit != self._first:
            self._wear(self.outfit)
        if self._models:
            self._models.close()

    @property
    def _yaw(self) -> float:
        """Each change is shown from its best side. Then the avatar turns, and lingers as that side comes round."""
        start = 150.0 if self._outfit.piece(self._slot) in WORN_BEHIND and not self._shows_models else -15.0
        if self.menus.preferences.settings.reduced_motion:
            return start
        turned = (clock() - self._changed_at) * TURN_DEGREES_PER_SECOND
        return start + (turned - 40 * math.sin(math.radians(turned))) // TURN_STEP_DEGREES * TURN_STEP_DEGREES

    def _declare_slots(self, gui: Gui, row: Area) -> None:
        tabs, shown = self._tabs, MODELS if self._shows_models else self._slot
        pitch = (row.width + GAP / 2) / len(tabs)
        with gui.row_of_choices(row, lambda by: self._turn_to(next_choice(tabs, shown, by))):
            for number, slot in enumerate(tabs):
                tab = row._replace(x=row.x + number * pitch, width=pitch - GAP / 2)
                gui.card(tab, GOLD if slot == shown else PAPER, partial(self._turn_to, slot))
                gui.line(slot.capitalize(), tab.grown(8), anchor_x=0.5, size=11 if pitch > 60 else 9, ink=INK)

    def _declare_slot(self, gui: Gui, area: Area, tabs: Area) -> None:
        if area.height < MIN_HEIGHT_FOR_TILES:
            row = tabs._replace(y=tabs.y - 28 - GAP)
            gui.stepper("Piece", title_of(self._outfit.piece(self._slot)), row, self._step_piece, wide=True)
        else:
            bottom = area.y + colour_picker.HEIGHT + 30
            self._declare_pieces(gui, area._replace(y=bottom, height=tabs.y - MARGIN - bottom))
            label = COLOUR_LABELS.get(self._slot, "Colour")
            gui.line(label, Area(area.x - 8, bottom - 30, 200, 24), size=10, ink=MUTED)
        self._picker.declare(gui, area.x, area.y + colour_picker.HEIGHT)

    def _declare_pieces(self, gui: Gui, area: Area) -> None:
        slot, across, down = self._slot, (area.width + GAP) / COLUMNS, (area.height + GAP) / 2
        with gui.row_of_choices(area, self._step_piece):
            for number, piece in enumerate(WARDROBE[slot]):
                row, column = divmod(number, COLUMNS)
                tile = Area(area.x + column * across, area.top - (row + 1) * down + GAP, across - GAP, down - GAP)
                if is_worn := piece == self._outfit.piece(slot):
                    gui.rect(tile.grown(2), GOLD, radius=11)
                    gui.raise_layer()
                gui.card(tile, CARD, partial(self._choose, piece))
                worn = self._settled.changed(**{slot: piece})
                image = partial(self._tile, worn, slot, 140.0 if piece in WORN_BEHIND else -20.0)
                gui.picture(image, tile._replace(y=tile.y + 22, height=tile.height - 24))
                label = tile._replace(height=22).grown(5)
                gui.line(title_of(piece), label, anchor_x=0.5, size=9, ink=GOLD if is_worn else PAPER)

    def _open(self, slot: str) -> None:
        recent, swatches = self.menus.preferences.settings.recent_colours, SWATCHES.get(slot, PAINTS)
        self._slot, self._changed_at = slot, clock()
        self._picker = ColourPicker(self._outfit.colour(slot), recent, self._first.colour(slot), swatches)

    def _turn_to(self, slot: str) -> None:
        self._keep_mixed_colour()
        self._outfit = self._settled = self.outfit
        self._shows_models = slot == MODELS
        self._open(self._slot if self._shows_models else slot)

    def _choose(self, piece: str) -> None:
        self._outfit, self._changed_at = self._outfit.changed(**{self._slot: piece}), clock()
        if self._models and self._slot in ("hat", "body"):  # in place of a model
            self._models.choose("hat" if self._slot == "hat" else "body", "")

    def _step_piece(self, by: int) -> None:
        self._choose(next_choice(WARDROBE[self._slot], self._outfit.piece(self._slot), by))

    def _surprise(self) -> None:
        self._put_on(outfit_of(secrets.token_hex(8))._replace(body_colour=self.outfit.body_colour))

    def _put_back(self) -> None:
        self._put_on(self._first)
        if self._models:
            self._models.put_back()

    def _put_on(self, outfit: Outfit) -> None:
        self._outfit = self._settled = outfit
        self._open(self._slot)

    def _keep_mixed_colour(self) -> None:
        """So that it can be given to another piece."""
        preferences, colour = self.menus.preferences, self._picker.colour
        if colour not in (self._first.colour(self._slot), *SWATCHES.get(self._slot, ())):
            remember_colours(preferences, colour)
