"""The import panel: the settings of a new model, of a pack, or of a model that the world has."""

from functools import partial
from typing import Any

from warpgarden_shared.models.kinds import MAX_CREDIT_LENGTH, MODEL_BEHAVIOURS, height_range, kind_name
from warpgarden_shared.text import counted

from ...session.model_drafts import Batch, Candidate, add_all, rescaled
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.slider import LABEL_WIDTH, declare_slider
from ...ui.text_input import TextInput
from ...ui.theme import ALARM, CARD, GOLD, INK, MARGIN, MUTED
from ..mode import Mode
from ..panel import Panel
from .outcome import OutcomePanel
from .progress import ProgressPanel
from .services import ModelServices, title_of
from .turntable import Turntable

MAX_NAME_LENGTH, PITCH, GAP, BUTTON_HEIGHT = 40, 40, 4, 38
_CENTIMETRES = (0.1, 0.5, *range(1, 10), *range(10, 100, 5), *range(100, 400, 10), *range(400, 1601, 50))
HEIGHTS = tuple(it / 100 for it in _CENTIMETRES)
PRICES = (0, 1, 2, 3, *range(5, 50, 5), *range(50, 100, 10), *range(100, 500, 50), *range(500, 1001, 100))
FACINGS = {0: "As it came", 90: "Turned left", 180: "Turned round", 270: "Turned right"}
LEGEND = "It should face the way that you do."
DOTS = {"seat": " Players sit at the dots.", "lamp": " It shines from the dot."}


class ModelForm(Panel):
    """A pack's models share their scale, facing, price and credit. Each has its own name and use."""

    starts_focused = True

    def __init__(self, services: ModelServices, batch: Batch, back: Mode, *, is_change: bool = False) -> None:
        super().__init__(back)
        self._services, self._is_change = services, is_change
        self._models, self._failures = list(batch.models), batch.failures
        self._is_pack = len(batch.models) + len(batch.failures) > 1
        self._name, self._credit = TextInput(MAX_NAME_LENGTH), TextInput(MAX_CREDIT_LENGTH)
        self._turntable = Turntable(services)
        self._error, self._is_busy = "", False
        self._added: Candidate | None = None
        self._show(0)

    @property
    def key_hints(self) -> str:
        return "Arrows choose · {menu} back"

    @property
    def text_input(self) -> TextInput | None:
        return next((it for it in (self._name, self._credit) if it.is_open), None)

    def end_text_input(self, *, confirmed: bool) -> None:
        if confirmed:
            self._keep_text()
        self._show_text()

    def declare(self, gui: Gui) -> None:
        if self._added and self._added.is_in(self._services.session.replica.zone.catalogue):
            self.next_mode = self._services.take(self._added.settings.name)
        title = "Change a model" if self._is_change else "Add a pack" if self._is_pack else "Add a model"
        inside = self.dialog.frame(gui, title, 820, 440 + PITCH * self._is_pack, self.leave, icon="cube")
        width = min(max(inside.width * 0.46, 280), inside.width)
        right = inside._replace(x=inside.right - width, width=width)
        left = inside._replace(width=inside.width - width - MARGIN)
        gui.card(button := right._replace(height=BUTTON_HEIGHT), GOLD, self._confirm)
        gui.line(self._verb, button, anchor_x=0.5, size=13, ink=INK)
        self._declare_settings(gui, right._replace(y=button.top + GAP, height=right.height - BUTTON_HEIGHT - GAP))
        self._turntable.declare(gui, self._model, left)
        gui.raise_layer()
        gui.text(self._legend, left.x, left.top, anchor_y=1, size=9, width=left.width, ink=MUTED)
        unread = f"{counted(len(self._failures), 'other')} cannot be added. You are told why next."
        warning = self._error or unread * bool(self._failures)
        gui.text(warning, left.x, left.y, size=10, width=left.width, background=ALARM)

    @property
    def _model(self) -> Candidate:
        return self._models[self._at]

    @property
    def _legend(self) -> str:
        settings, zone = self._model.settings, self._services.session.replica.zone
        is_known = self._model.is_in(zone.catalogue)
        if self._is_pack and is_known:
            return "The world has this one already, and it stays as it is."
        legend = LEGEND + " The yellow boxes are what is solid." * settings.solid + DOTS.get(settings.behaviour, "")
        if is_known:
            return legend + " The world has this one already, so this changes its settings." * (not self._is_change)
        if settings.name not in zone.catalogue and any(it.kind == settings.name for it in zone.items.values()):
            return legend + " Under this name, it takes the place of the parcels here."
        return legend + " Its name cannot be changed later."

    @property
    def _verb(self) -> str:
        if self._is_busy:
            return "One moment…"
        return "Save" if self._is_change else f"Add {counted(len(self._models), 'model')}" if self._is_pack else "Add"

    def _declare_settings(self, gui: Gui, area: Area) -> None:
        settings, count = self._model.settings, 7 + self._is_pack
        pitch = min(area.height / count, PITCH + 6)
        rows = (area._replace(y=area.top - (it + 1) * pitch + GAP, height=pitch - GAP) for it in range(count))
        if self._is_pack:
            gui.stepper("Model", f"{self._at + 1} of {len(self._models)}", next(rows), self._step_model, wide=True)
        if self._is_change:  # its items know it by its name
            gui.line(title_of(settings.name), next(rows), size=13)
        else:
            self._declare_field(gui, next(rows), "Name", self._name, "What it is called")
        lowest, highest = height_range(self._model.mesh)
        others = (it for it in HEIGHTS if lowest <= it <= highest and abs(it / settings.height - 1) > 0.01)
        heights, prices = sorted({settings.height, *others}), sorted({settings.price, *PRICES})

        def resize(place: int) -> None:
            self._models = rescaled(self._models, heights[place] / self._model.settings.height)

        def reprice(place: int) -> None:
            self._set_all(price=prices[place])

        height, price = f"{settings.height:.3g} m", f"{settings.price:,}¢"
        declare_slider(gui, next(rows), "Height", height, heights.index(settings.height), len(heights), resize)
        gui.stepper(
            "Facing", FACINGS.get(round(settings.turn), f"{settings.turn:g}°"), next(rows), self._turn, wide=True
        )
        gui.stepper("Solid", "Yes" if settings.solid else "No", next(rows), self._toggle_solid, wide=True)
        use = "Decoration" if settings.behaviour in ("", "none") else title_of(settings.behaviour).capitalize()
        gui.stepper("Use", use, next(rows), self._step_use, wide=True)
        declare_slider(gui, next(rows), "Price", price, prices.index(settings.price), len(prices), reprice)
        self._declare_field(gui, next(rows), "Credit", self._credit, "Who made it")

    def _declare_field(self, gui: Gui, row: Area, label: str, box: TextInput, hint: str) -> None:
        def open_box() -> None:
            if not box.is_open:
                self.end_text_input(confirmed=True)
                box.open()

        gui.rect(row, CARD, under=True)
        gui.line(label, row)
        gui.field(box, row._replace(x=row.x + LABEL_WIDTH, width=row.width - LABEL_WIDTH), hint, open_box)

    def _show(self, at: int) -> None:
        self._at = at % len(self._models)
        self._show_text()

    def _show_text(self) -> None:
        for box, text in ((self._name, self._model.settings.name), (self._credit, self._model.settings.credit)):
            box.close()
            box.set_text(text)
            box.move_to(0 if box is self._credit else len(text))

    def _keep_text(self) -> None:
        if self._name.is_open and self._name.text.strip():
            self._set(name=kind_name(self._name.text))
        if self._credit.is_open:
            self._set_all(credit=self._credit.text.strip())

    def _set(self, **settings: Any) -> None:
        self._models[self._at] = self._model._replace(settings=self._model.settings._replace(**settings))

    def _set_all(self, **settings: Any) -> None:
        self._models = [it._replace(settings=it.settings._replace(**settings)) for it in self._models]

    def _step_model(self, by: int) -> None:
        self._keep_text()
        self._show(self._at + by)

    def _turn(self, by: int) -> None:
        self._set_all(turn=float((round(self._model.settings.turn / 90) + by) * 90 % 360))

    def _toggle_solid(self, by: int) -> None:
        self._set(solid=not self._model.settings.solid)

    def _step_use(self, by: int) -> None:
        now = self._model.settings.behaviour
        at = MODEL_BEHAVIOURS.index(now) if now in MODEL_BEHAVIOURS else 0
        self._set(behaviour=MODEL_BEHAVIOURS[(at + by) % len(MODEL_BEHAVIOURS)])

    def _confirm(self) -> None:
        self.end_text_input(confirmed=True)
        services, model = self._services, self._model

        def done(_: object) -> None:
            if self._is_change:
                self.leave()
            else:
                self._added = model

        def fail(why: str) -> None:
            self._error, self._is_busy = why, False

        if self._is_pack:
            work = partial(add_all, services.session, Batch(self._models, self._failures))
            outcome = partial(OutcomePanel, services, back=self._back)
            self.next_mode = ProgressPanel(services.submit, "Add a pack", work, outcome, self._back)
        elif not self._is_busy:
            self._error, self._is_busy = "", True
            replace = model.is_in(services.session.replica.catalogue)
            services.submit(services.session.add_mesh(model.hash, model.settings, replace=replace), fail, done)
