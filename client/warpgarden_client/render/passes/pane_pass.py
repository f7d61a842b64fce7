"""Draws the panes of windows: clear glass, and the sky in those that hang on a room's wall."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache

from pyglet import gl
from pyglm import glm

from warpgarden_shared.zones.climate import Sky
from warpgarden_shared.zones.player_zones import owner_of, planet_of

from ..gl.gpu import blending
from ..gl.program import Program
from ..scene import Scene
from ..zone.item_states import PlacedPiece
from .lighting import LitView
from .solids import Solids

OUTSIDE_CURVATURE = 1 / 20  # a room's windows show the sky as it is seen from such a planet


class PanePass:
    def __init__(self, solids: Solids) -> None:
        self._solids = solids
        self._program = cache(lambda has_weather: Program("pane", WEATHER=has_weather))

    def draw_glass(self, panes: Sequence[PlacedPiece], darkness: float) -> None:
        self._program(False).use(darkness=darkness)
        with blending(additive=True):
            self._solids.draw_pieces(panes)

    @contextmanager
    def opened(self, panes: Sequence[PlacedPiece], lit: LitView, sky: Sky) -> Iterator[None]:
        """Confine drawing to what shows of some panes, as if nothing were behind them. Then put their glass over it."""
        depth, fall = lit.view.depth, tuple(glm.smoothstep(0.35, 1.0, it) for it in (sky.rain, sky.snow))
        self._program(False).use()
        gl.glEnable(gl.GL_STENCIL_TEST)
        gl.glColorMask(0, 0, 0, 0)
        self._draw_where(panes, depth, gl.GL_INCR)
        gl.glDepthFunc(gl.GL_ALWAYS)
        gl.glDepthRange(1, 1)
        self._draw_where(panes, depth + 1, gl.GL_KEEP)
        gl.glDepthRange(0, 1)
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glColorMask(1, 1, 1, 1)
        yield
        self._program(any(fall)).use(darkness=sky.night, fall=fall, time=lit.time)
        with blending(additive=True, writes_depth=True):
            self._draw_where(panes, depth + 1, gl.GL_DECR)
        gl.glStencilFunc(gl.GL_EQUAL, depth, 0xFF)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_KEEP)
        if not lit.view.via:
            gl.glDisable(gl.GL_STENCIL_TEST)

    def _draw_where(self, panes: Sequence[PlacedPiece], level: int, change: int) -> None:
        gl.glStencilFunc(gl.GL_EQUAL, level, 0xFF)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, change)
        self._solids.draw_pieces(panes)


def sky_outside(scene: Scene, lit: LitView) -> Sky:
    """The sky in a room's windows: its owner's planet's, if the scene has that. A dark zone keeps its night."""
    zone = lit.view.zone
    if zone.cone or (owner := owner_of(zone.name)) is None:
        return lit.sky
    return scene.skies.get(planet_of(owner), lit.sky)
