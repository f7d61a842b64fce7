"""A scene as the player is shown it: in 3D with its minimap, or from above; and with names over it."""

from .render.overhead import PlanCamera
from .render.renderer import Renderer
from .render.scene import Scene
from .ui.board import Board
from .ui.tags import Speech, declare_tags, declare_tags_in_plan
from .ui.theme import MARGIN

MINIMAP_SHARE = 0.24  # of the window's shorter side
MINIMAP_SPAN = 24.0  # metres


def draw_scene(renderer: Renderer, board: Board, scene: Scene, speech: Speech, seconds: float = 0.0) -> None:
    if scene.plan:
        declare_tags_in_plan(board, scene.plan, renderer.draw_plan(scene, scene.plan, (0, 0, *board.pixels)), speech)
    else:
        declare_tags(board, scene, renderer.draw(scene, board.pixels, seconds), speech)
    board.raise_layer()


def draw_minimap(renderer: Renderer, board: Board, scene: Scene, floor: int) -> None:
    if scene.cone and not scene.plan:
        side = round(min(board.pixels) * MINIMAP_SHARE)
        area = (round(board.pixels[0] - side - MARGIN * board.scale), round((floor + MARGIN) * board.scale), side, side)
        camera = PlanCamera(scene.cone.fans[0].outlook, scene.cone.yaw, MINIMAP_SPAN)
        renderer.draw_plan(scene, camera, area, inset=True)
