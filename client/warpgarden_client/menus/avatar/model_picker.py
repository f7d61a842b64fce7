"""The wardrobe's page of this world's models, each of which can be worn as a hat or as the whole body."""

from collections.abc import Callable
from functools import lru_cache, partial

from warpgarden_shared.gameplay.appearance import NO_COSTUME
from warpgarden_shared.gameplay.outfits import Outfit
from warpgarden_shared.models.fitting import ModelSlot

from ...render.thumbnails import Thumbnails
from ...session.models.fittings import Worn, WornModel
from ...session.session import Session
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.theme import CARD, GOLD, MUTED, PAPER

SLOTS: dict[ModelSlot, str] = {"hat": "As a hat", "body": "As my body"}
TILE_WIDTH, TILE_HEIGHT, ROW, GAP = 108, 118, 28, 6
NO_MODELS = (
    "This world has no models yet. Whoever may add one drops its file on the window, and then anyone can wear it."
)


class ModelPicker:
    """Only the models of the page that shows are fetched."""

    def __init__(self, session: Session, thumbnails: Thumbnails, wear: Callable[[ModelSlot, str], None]) -> None:
        self._session, self._wear = session, wear
        self._first = self.costume = session.replica.appearance.costume or NO_COSTUME
        self._tile = lru_cache(32)(thumbnails.costume_image)
        self._slot: ModelSlot = "body" if self.costume.body else "hat"
        self._page: int | None = None  # with none, it is that of the chosen model

    @property
    def worn(self) -> Worn:
        return Worn(self._fitted(self.costume.hat, "hat"), self._fitted(self.costume.body, "body"))

    def choose(self, slot: ModelSlot, model: str) -> None:
        self.costume, self._page = self.costume._replace(**{slot: model}), None

    def put_back(self) -> None:
        self.costume, self._page = self._first, None

    def close(self) -> None:
        """A slot that was left alone keeps what is remembered for it, which may be a model of another world."""
        for slot, model, was in zip(SLOTS, self.costume, self._first, strict=True):
            if model != was and not self._misfit(model, slot):
                self._wear(slot, model)

    def declare(self, gui: Gui, area: Area, outfit: Outfit) -> None:
        names = ["", *sorted(kind.name for kind in self._session.replica.catalogue if kind.mesh)]
        if len(names) == 1:
            gui.text(NO_MODELS, area.x, area.middle[1], width=int(area.width), ink=MUTED)
            return
        self._declare_slots(gui, area._replace(y=area.top - ROW, height=ROW))
        grid = area._replace(y=area.y + ROW + GAP, height=area.height - 2 * (ROW + GAP))
        columns, rows = max(int(grid.width // TILE_WIDTH), 1), max(int(grid.height // TILE_HEIGHT), 1)
        chosen, count = getattr(self.costume, self._slot), columns * rows
        at, pages = names.index(chosen) if chosen in names else 0, -(-len(names) // count)
        page = at // count if self._page is None else self._page % pages
        shown, across, down = names[page * count :][:count], (grid.width + GAP) / columns, (grid.height + GAP) / rows

        def step(by: int) -> None:
            self.choose(self._slot, names[(at + by) % len(names)] if names[at] in shown else shown[0])

        with gui.row_of_choices(grid, step):
            for number, name in enumerate(shown):
                row, column = divmod(number, columns)
                tile = Area(grid.x + column * across, grid.top - (row + 1) * down + GAP, across - GAP, down - GAP)
                self._declare_tile(gui, tile, name, outfit, is_worn=name == chosen)
        foot = area._replace(height=ROW)
        if pages > 1:
            turner = foot._replace(x=foot.right - (width := min(230, foot.width)), width=width)
            gui.stepper("Page", f"{page + 1} of {pages}", turner, lambda by: self._turn_to(page + by), wide=True)
            foot = foot._replace(width=foot.width - width)
        if foot.width > 100 and (misfit := self._misfit(chosen, self._slot)):
            gui.text(misfit, foot.x, foot.middle[1], anchor_y=0.5, width=int(foot.width), size=9, ink=GOLD)

    def _declare_slots(self, gui: Gui, row: Area) -> None:
        with gui.row_of_choices(row, lambda _: self._open("body" if self._slot == "hat" else "hat")):
            for number, (slot, label) in enumerate(SLOTS.items()):
                half = row._replace(x=row.x + number * (row.width + GAP) / 2, width=(row.width - GAP) / 2)
                gui.button(label, half, partial(self._open, slot), chosen=slot == self._slot)

    def _declare_tile(self, gui: Gui, tile: Area, name: str, outfit: Outfit, *, is_worn: bool) -> None:
        if is_worn:
            gui.rect(tile.grown(2), GOLD, radius=11)
            gui.raise_layer()
        gui.card(tile, CARD, partial(self.choose, self._slot, name))
        picture = tile._replace(y=tile.y + 22, height=tile.height - 24)
        if (model := self._fitted(name, self._slot)) or not name:
            gui.picture(partial(self._tile, outfit, Worn(**{self._slot: model}), self._slot), picture)
        else:
            note = "Does not fit" if self._misfit(name, self._slot) else "…"
            gui.line(note, picture, anchor_x=0.5, size=9, ink=MUTED)
        label = (name or "none").replace("_", " ").capitalize()
        gui.line(label, tile._replace(height=22).grown(5), anchor_x=0.5, size=9, ink=GOLD if is_worn else PAPER)

    def _open(self, slot: ModelSlot) -> None:
        self._slot, self._page = slot, None

    def _turn_to(self, page: int) -> None:
        self._page = page

    def _fitted(self, name: str, slot: ModelSlot) -> WornModel | None:
        return self._session.fittings.get(self._session.replica.catalogue[name], slot)

    def _misfit(self, name: str, slot: ModelSlot) -> str:
        return self._session.fittings.misfit(self._session.replica.catalogue[name], slot)
