"""A scene as the player is shown it: in 3D with its minimap, or from above; and with names over it."""

from ..render.renderer import Renderer
from ..render.scene import Scene
from ..ui.board import Board
from ..ui.tags import Speech, declare_tags, declare_tags_in_plan
from ..ui.theme import MARGIN

MINIMAP_SHARE = 0.24  # of the window's shorter side
MINIMAP_SPAN = 24.0  # metres


def draw_scene(renderer: Renderer, board: Board, scene: Scene, speech: Speech, seconds: float = 0.0) -> None:
    if scene.plan:
        declare_tags_in_plan(board, scene.plan, renderer.draw_plan(scene, scene.plan, board.pixels), speech)
    else:
        declare_tags(board, scene, renderer.draw(scene, board.pixels, seconds), speech)
    board.raise_layer()


def draw_minimap(renderer: Renderer, board: Board, scene: Scene, floor: int, *, anew: bool) -> None:
    if not scene.plan:
        side = round(min(board.pixels) * MINIMAP_SHARE)
        left, bottom = round(board.pixels[0] - side - MARGIN * board.scale), round((floor + MARGIN) * board.scale)
        renderer.draw_minimap(scene, MINIMAP_SPAN, (left, bottom, side, side), anew=anew)
