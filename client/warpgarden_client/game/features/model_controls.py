"""Models on the game screen: the ways into their panels, from a dropped file, the menu or the palette."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ...modes.mode import Mode
from ...modes.models.chooser import FileChooser
from ...modes.models.form import ModelForm
from ...modes.models.listing import ModelsPanel
from ...modes.models.outcome import OutcomePanel
from ...modes.models.progress import ProgressPanel
from ...modes.models.services import ModelServices
from ...session.model_drafts import Batch, import_files
from ...session.models.model_files import is_model


class ModelControls:
    def __init__(self, services: ModelServices, back: Callable[[], Mode], switch: Callable[[Mode], None]) -> None:
        """`back` gives the mode that a panel which opens now would return to."""
        self._services, self._back, self._switch = services, back, switch

    def open_panel(self, chosen: str = "") -> None:
        self._switch(ModelsPanel(self._services, self._chooser, self._back(), chosen))

    def choose_file(self) -> None:
        self._switch(self._chooser(self._back()))

    def add(self, paths: Sequence[Path]) -> None:
        """Textures that are dropped with their model are left for it to find."""
        self._switch(self._importing([it for it in paths if is_model(it)] or paths, self._back()))

    def _chooser(self, back: Mode) -> Mode:
        return FileChooser(self._services, lambda path, chooser: self._importing([path], chooser), back)

    def _importing(self, paths: Sequence[Path], back: Mode) -> Mode:
        def show(batch: Batch) -> Mode:
            return (ModelForm if batch.models else OutcomePanel)(self._services, batch, back)

        work = partial(import_files, self._services.session, paths)
        return ProgressPanel(self._services.submit, "Add a model", work, show, back)
