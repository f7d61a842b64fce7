"""Names and speech over heads, also of those who are seen through one portal; and over gates, where they lead."""

from collections.abc import Mapping

from pyglm import glm

from warpgarden_shared.geometry import UP, Vec
from warpgarden_shared.movement.collision import HEIGHT
from warpgarden_shared.movement.raycast import Trace, trace
from warpgarden_shared.zones.portals import HALF_HEIGHT, Portal

from ..render.map.markers import Sighting
from ..render.map_camera import PlanCamera
from ..render.scene import Figure, Scene
from ..render.view_tree import View
from .board import Board
from .canvas import Area
from .theme import INK, PAPER, SHADE, faded

FADING = (16.0, 40.0)  # metres between which a name fades out
FADING_STEPS = 6  # since each takes a new label
SIGN_DISTANCE = 25.0
MAX_TAGS = 12  # the nearest; more could not be read
BUBBLE_WIDTH = 240

Speech = Mapping[str, str]  # what each player has just said


def declare_tags(board: Board, scene: Scene, root: View, speech: Speech) -> None:
    taken: list[Area] = []
    for opening in root.portals:
        portal, lintel = opening.portal, opening.point(Vec(0, HALF_HEIGHT - 0.7, 0.05))
        is_near = glm.distance(root.camera.eye, lintel) < SIGN_DISTANCE
        place = root.camera.project(lintel, board.size) if portal.slot is None and is_near else None
        if place and _in_sight(scene, root, root, lintel):
            taken.append(board.remark(_sign(portal), *place, across=0.5, over=taken))
    heads: list[tuple[float, Figure, View, Vec, tuple[float, float]]] = []
    for view in (root, *filter(None, root.portals.values())):
        for figure in scene.figures:
            zone, (centre, rotation), _, _ = figure.motion
            if zone != view.zone.name or (figure.own and (view.via or figure.name not in speech)):
                continue
            head = centre + rotation * UP * (HEIGHT / 2 - 0.1)
            distance = glm.distance(head, view.camera.eye)
            place = view.camera.project(head + rotation * UP * 0.3, board.size) if 1 < distance < FADING[1] else None
            if place and place[1] > 0 and view.rect.left < 2 * place[0] / board.size[0] - 1 < view.rect.right:
                heads.append((distance, figure, view, head, place))
    for distance, figure, view, head, place in sorted(heads, key=lambda it: it[0])[:MAX_TAGS]:
        opacity = round((1 - glm.smoothstep(*FADING, distance)) * FADING_STEPS) / FADING_STEPS
        if opacity and _in_sight(scene, root, view, head):
            _declare_tag(board, taken, "" if figure.own else figure.name, speech.get(figure.name, ""), *place, opacity)


def declare_tags_in_plan(board: Board, camera: PlanCamera, seen: list[Sighting], speech: Speech) -> None:
    taken: list[Area] = []
    rise = max(0.6 * board.size[1] / camera.span, 8)
    for it in sorted((it for it in seen if it.name), key=lambda it: it.metres)[:MAX_TAGS]:
        x, y = camera.pixel(it.angle, it.metres, board.size)
        _declare_tag(board, taken, it.name, speech.get(it.name, ""), x, y + rise, 1)
    for opening in camera.region.zone.openings:
        angle, metres = camera.region.projection.polar_of(opening.pose.position - opening.normal * 0.5)
        if opening.portal.slot is None and max(metres, camera.span / 2) < SIGN_DISTANCE:
            x, y = camera.pixel(angle, metres, board.size)
            board.remark(_sign(opening.portal), x, y + rise, across=0.5, over=taken)


def _declare_tag(board: Board, taken: list[Area], name: str, said: str, x: float, y: float, opacity: float) -> None:
    ink, paper = faded(INK, opacity), faded(PAPER, opacity)
    tag = board.text(name, x, y, across=0.5, ink=paper, plate=faded(SHADE, opacity), over=taken)
    taken += (tag, board.text(said, x, tag.top + 4, across=0.5, width=BUBBLE_WIDTH, ink=ink, plate=paper, over=taken))


def _sign(gate: Portal) -> str:
    return f"to {gate.leads_to}" if gate.leads_to else "closed"


def _in_sight(scene: Scene, root: View, view: View, point: Vec) -> bool:
    offset = root.camera.rotation * (glm.conjugate(view.camera.rotation) * (point - view.camera.eye))
    line = trace(scene.atlas, Trace(root.zone, root.camera.eye), offset)
    return line.hit is None and [opening for opening, _ in line.passed] == [*filter(None, [view.via])]
