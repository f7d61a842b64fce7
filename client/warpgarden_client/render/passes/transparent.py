"""Draws what is transparent: highlights, a builder's ghost, faded avatars, and what is being cut away."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from pyglet import gl

from ..actors import Actor
from ..gl.gpu import blending
from ..gl.program import Program
from ..scene import Scene
from ..view_tree import RenderView
from ..zone.foundations import foundation_pieces
from ..zone.item_states import placed_pieces
from ..zone_batch import ZoneBatch
from .outline import draw_outline
from .solids import Solids

ALLOWED_OVERLAY = (1.3, 1.3, 1.3, 0.8)
BLOCKED_OVERLAY = (1.2, 0.03, 0.03, 0.92)
ALLOWED_OUTLINE, BLOCKED_OUTLINE = (0.01, 0.05, 0.2, 1.0), (0.25, 0.0, 0.0, 1.0)  # dark, for snow and sand
MAX_OUTLINED_ITEMS = 400  # an outline draws them five times more
HOVERED_OVERLAY = (1.6, 1.4, 0.5, 1.0)
SELECTED_OVERLAY = (0.3, 1.1, 1.8, 1.0)


def draw_faded_actor(solids: Solids, program: Program, actor: Actor, opacity: float) -> None:
    def draw() -> None:
        if actor.avatar_instance:
            solids.avatars.draw([actor.avatar_instance])
        if actor.wearer:
            solids.costumes.draw([actor.wearer], fine=True)

    _draw_nearest_faces(program, draw, opacity)
    if actor.wearer:
        solids.costumes.draw_blended([actor.wearer], fine=True)


def draw_fading_items(batch: ZoneBatch, program: Program, view: RenderView) -> None:
    by_opacity: defaultdict[float, list[int]] = defaultdict(list)
    for item, opacity in view.cutaway.opacities.items():
        if opacity:
            by_opacity[opacity].append(item)
    for opacity, items in by_opacity.items():
        _draw_nearest_faces(program, partial(batch.draw_some, view, items), opacity)


def draw_build_overlays(solids: Solids, program: Program, scene: Scene, view: RenderView) -> None:
    zone = view.zone
    gl.glEnable(gl.GL_POLYGON_OFFSET_FILL)  # so that it wins against a neighbour's part in the same place
    gl.glPolygonOffset(-1, -4)
    for items, overlay in ((scene.selected, SELECTED_OVERLAY), (filter(None, [scene.hovered]), HOVERED_OVERLAY)):
        program.use(overlay=overlay, opacity=0.45)
        with blending():
            solids.draw_items(zone, items)
    if (ghost := scene.ghost) and ghost.zone == zone.name:
        pieces = placed_pieces(zone.catalogue, ghost.items)
        if len(ghost.items) <= MAX_OUTLINED_ITEMS:
            program.use(overlay=ALLOWED_OUTLINE if ghost.allowed else BLOCKED_OUTLINE, opacity=1.0)
            draw_outline(partial(solids.draw_pieces, pieces), view.depth)
        draw = partial(solids.draw_pieces, pieces + foundation_pieces(zone, ghost.items))
        # Faintly where something hides it, since a blocked ghost is often inside what blocks it.
        gl.glDepthFunc(gl.GL_GREATER)
        program.use(overlay=ALLOWED_OVERLAY if ghost.allowed else BLOCKED_OVERLAY, opacity=0.18)
        with blending():
            draw()
        gl.glDepthFunc(gl.GL_LEQUAL)
        _draw_nearest_faces(program, draw, 0.68)
    gl.glDisable(gl.GL_POLYGON_OFFSET_FILL)


def _draw_nearest_faces(program: Program, draw: Callable[[], None], opacity: float) -> None:
    with blending(writes_depth=True):
        for share in (0, opacity):  # a depth pre-pass, so that only the nearest faces blend
            program.use(opacity=share)
            draw()
