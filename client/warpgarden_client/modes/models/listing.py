"""The Models panel: those that the world has, who added each, and what the player may do with them."""

import math
from collections.abc import Callable
from functools import lru_cache, partial

from PIL import Image

from warpgarden_shared.models.mesh import Mesh
from warpgarden_shared.protocol.results import ModelAllowance, ModelInfo
from warpgarden_shared.text import CONSOLE_NAME, counted, plain
from warpgarden_shared.zones.catalogue import Catalogue, Kind

from ...session.model_drafts import Batch, Candidate
from ...session.session import clock
from ...ui.canvas import Area
from ...ui.gui import Callback, Gui
from ...ui.theme import ALARM, CARD, GOLD, INK, MARGIN, MUTED, PAPER, ROW_HEIGHT
from ..mode import Mode
from ..panel import Panel
from .form import ModelForm
from .services import ModelServices, title_of

PITCH, REFRESH_SECONDS = 56, 1.0
PLENTY = 100  # more models than are worth counting down
WHO_ELSE = "The host can let friends add models too, under [models] in world.toml."
EMPTY = "Nobody has added a model yet. A model is a 3D file that everyone here can then build with."
HOW = " Download a .glb, .gltf or .obj file, or a pack of them, and drop it on this window."


class ModelsPanel(Panel):
    def __init__(self, services: ModelServices, chooser: Callable[[Mode], Mode], back: Mode, chosen: str = "") -> None:
        super().__init__(back)
        self._services, self._session, self._chooser = services, services.session, chooser
        self._models: list[ModelInfo] = []
        self._allowance: ModelAllowance | None = None
        self._listed: Catalogue | None = None  # the catalogue as it was when they were asked for
        self._free_at = -math.inf
        self._failure = ""  # why the latest request for the list failed
        self._chosen, self._is_confirming = chosen, False
        self._news, self._is_error = "", False
        self._image = lru_cache(32)(self._draw)

    def declare(self, gui: Gui) -> None:
        self._refresh()
        inside = self.dialog.frame(gui, "Models", 780, 500, self.leave, icon="cube")
        may_add, x = not (self._allowance and self._allowance.refusal), inside.x
        if may_add:
            x = gui.button("Add a model…", Area(x, inside.y, 160, ROW_HEIGHT), self._add, icon="plus").right
        gui.text(self._quota, x, inside.y + ROW_HEIGHT / 2, anchor_y=0.5, size=10, width=inside.right - x, ink=MUTED)
        upper = inside._replace(y=inside.y + ROW_HEIGHT + MARGIN, height=inside.height - ROW_HEIGHT - MARGIN)
        models = [it for it in self._models if it.name in self._session.replica.catalogue]
        chosen = next((it for it in models if it.name == self._chosen), models[0] if models else None)
        listing = upper._replace(width=upper.width * 0.42 if models else -MARGIN)
        pane = upper._replace(x=listing.right + MARGIN, width=upper.width - listing.width - MARGIN)
        background = ALARM if self._is_error else CARD
        top = gui.text(self._news, pane.x, pane.top, anchor_y=1, size=10, width=pane.width, background=background).y
        if chosen:
            self._declare_chosen(gui, chosen, pane._replace(height=top - pane.y - 4 * bool(self._news)))
        elif self._allowance:
            gui.text(EMPTY + HOW * may_add, pane.x, top - 4, anchor_y=1, width=pane.width)
        for model, row in self.dialog.rows(gui, models, listing, PITCH):
            self._declare_row(gui, model, row, is_chosen=model is chosen)

    def end(self) -> None:
        self._listed = None  # another panel may change a credit, which no catalogue shows

    @property
    def _quota(self) -> str:
        if self._allowance is None or self._allowance.refusal:
            return self._allowance.refusal if self._allowance else ""
        _, count, size = self._allowance
        if self._session.builder.admin and count > PLENTY:
            return WHO_ELSE
        room = "" if size is None else f", of {size / 10**6:.1f} MB in all"
        return f"You may add {count:,} more{room}."

    def _refresh(self) -> None:
        async def fetch() -> tuple[list[ModelInfo], ModelAllowance]:
            return await self._session.models(), await self._session.model_allowance()

        def receive(answer: tuple[list[ModelInfo], ModelAllowance]) -> None:
            self._models, self._allowance = answer
            self._free_at = clock() + REFRESH_SECONDS
            if self._news == self._failure:
                self._news = ""

        def fail(why: str) -> None:
            self._listed, self._free_at, self._failure = None, clock() + REFRESH_SECONDS, why
            self._warn(why)

        if self._listed is not self._session.replica.catalogue and clock() >= self._free_at:
            self._listed, self._free_at = self._session.replica.catalogue, math.inf
            self._services.submit(fetch(), fail, receive)

    def _declare_row(self, gui: Gui, model: ModelInfo, row: Area, *, is_chosen: bool) -> None:
        gui.card(row, GOLD if is_chosen else CARD, partial(self._choose, model.name))
        self._declare_picture(gui, model, Area(row.x + 4, row.y + 2, row.height - 4, row.height - 4))
        line, ink = Area(row.x + row.height, row.middle[1], row.width - row.height, 20), INK if is_chosen else PAPER
        gui.line("• " * is_chosen + title_of(model.name), line, ink=ink)
        gui.line(f"Added by {_adder(model)}", line._replace(y=line.y - 20), size=9, ink=ink)

    def _declare_chosen(self, gui: Gui, model: ModelInfo, pane: Area) -> None:
        actions, settings = self._actions(model), model.settings
        gui.button_row(actions, pane, 4, size=10)
        facts = f"{settings.height:.3g} m high · {counted(settings.price, 'coin')} · {max(model.size // 1000, 1):,} kB"
        words = f"{facts}\nCredit: {plain(settings.credit) or 'none given'}"
        bottom = gui.text(words, pane.x, pane.y + ROW_HEIGHT + 4, size=10, width=pane.width).top + 4
        if (side := min(pane.top - bottom, pane.width) // 20 * 20) >= 60:
            gui.rect(stage := pane._replace(y=bottom, height=pane.top - bottom), CARD)
            self._declare_picture(gui, model, Area(stage.middle[0] - side / 2, stage.middle[1] - side / 2, side, side))

    def _declare_picture(self, gui: Gui, model: ModelInfo, area: Area) -> None:
        gui.picture(partial(self._image, self._session.replica.catalogue[model.name]), area)

    def _draw(self, kind: Kind, size: tuple[int, int]) -> Image.Image:
        return self._services.thumbnails.kind_image(kind, size[0])

    def _actions(self, model: ModelInfo) -> dict[str, Callback]:
        if self._is_confirming and model.name == self._chosen:
            # "Keep it" is where "Remove" was, so that a double click removes nothing.
            return {"Yes, remove it": partial(self._remove, model), "Keep it": partial(self._choose, model.name)}
        actions: dict[str, Callback] = {"Place": partial(self._place, model)}
        if not model.is_from_file and (self._session.builder.admin or model.adder == self._session.name):
            actions |= {"Change…": partial(self._change, model), "Remove": partial(self._ask, model)}
        return actions

    def _choose(self, name: str, news: str = "") -> None:
        self._chosen, self._is_confirming, self._news, self._is_error = name, False, news, False

    def _warn(self, why: str) -> None:
        self._is_confirming, self._news, self._is_error = False, why, True

    def _add(self) -> None:
        self.next_mode = self._chooser(self)

    def _place(self, model: ModelInfo) -> None:
        self.next_mode = self._services.take(model.name)

    def _change(self, model: ModelInfo) -> None:
        def open_form(mesh: Mesh) -> None:
            batch = Batch([Candidate(model.hash, mesh, model.settings)], [])
            self.next_mode = ModelForm(self._services, batch, self, is_change=True)

        self._choose(model.name)
        self._services.submit(self._session.meshes.fetch(model.hash), self._warn, open_form)

    def _ask(self, model: ModelInfo) -> None:
        self._warn(f"Remove “{title_of(model.name)}”? Its items turn into parcels until a model has that name again.")
        self._chosen, self._is_confirming = model.name, True

    def _remove(self, model: ModelInfo) -> None:
        def removed(placed: int) -> None:
            self._choose(
                "", f"“{title_of(model.name)}” is removed." + f" It leaves {counted(placed, 'parcel')}." * bool(placed)
            )

        self._is_confirming = False
        self._services.submit(self._session.remove_model(model.name), self._warn, removed)


def _adder(model: ModelInfo) -> str:
    return "the host" if model.is_from_file or model.adder == CONSOLE_NAME else model.adder
