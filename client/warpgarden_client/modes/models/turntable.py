"""The picture of a model that turns beside the player's avatar, as some settings would make it."""

import math
from functools import lru_cache, partial

from PIL import Image

from warpgarden_shared.errors import Refused
from warpgarden_shared.models.kinds import ModelSettings, kind_of
from warpgarden_shared.models.mesh import Mesh
from warpgarden_shared.zones.catalogue import Kind

from ...session.model_drafts import Candidate
from ...session.session import clock
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.theme import CARD, MUTED
from ..background import Background
from .services import ModelServices

FIRST_YAW, DEGREES_PER_SECOND, STEP_DEGREES = -20.0, 40.0, 3


class Turntable:
    def __init__(self, services: ModelServices) -> None:
        self._services = services
        self._fitted = Background(services.submit, self._fit)
        self._meshes: dict[str, Mesh] = {}
        self._image = lru_cache(1)(self._draw)
        self._shown, self._since = ("", 0.0), clock()

    def declare(self, gui: Gui, model: Candidate, area: Area) -> None:
        gui.rect(area, CARD, under=True)
        self._meshes[model.hash] = model.mesh
        shape = model.settings._replace(name="model", price=0, credit="")  # so that typing does not fit it again
        kind = self._fitted.latest((model.hash, shape))
        if not isinstance(kind, Kind) or not kind.mesh:
            words = kind if isinstance(kind, str) else "Fitting its boxes…"
            gui.text(words, *area.middle, anchor_x=0.5, anchor_y=0.5, width=area.width, ink=MUTED)
            return
        if self._shown != (shown := (kind.mesh.hash, kind.mesh.turn)):
            self._shown, self._since = shown, clock()
        gui.picture(partial(self._image, kind, self._yaw, self._services.thumbnails.has_mesh(kind)), area)

    @property
    def _yaw(self) -> float:
        """It starts at the front, and lingers as that comes round."""
        if self._services.preferences.settings.reduced_motion:
            return FIRST_YAW
        turned = (clock() - self._since) * DEGREES_PER_SECOND
        return FIRST_YAW + (turned - 35 * math.sin(math.radians(turned))) // STEP_DEGREES * STEP_DEGREES

    def _fit(self, question: tuple[str, ModelSettings]) -> Kind | str:
        hash, settings = question
        try:
            return kind_of(hash, self._meshes[hash], settings)
        except Refused as refusal:
            return refusal.message

    def _draw(self, kind: Kind, yaw: float, has_mesh: bool, size: tuple[int, int]) -> Image.Image:
        """`has_mesh` only tells the cache that the stand-in is out of date."""
        return self._services.thumbnails.fitting_image(kind, self._services.session.replica.outfit, yaw, size)
