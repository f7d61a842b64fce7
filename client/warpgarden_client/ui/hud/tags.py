"""Name tags and speech bubbles over players, also through one portal, and the signs that say where gates lead."""

from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import islice
from operator import itemgetter

from pyglm import glm

from warpgarden_shared.geometry import UP, Vec
from warpgarden_shared.movement.collision import HEIGHT
from warpgarden_shared.movement.raycast import Trace, trace
from warpgarden_shared.zones.catalogue import RIPE_STAGE
from warpgarden_shared.zones.portals import HALF_HEIGHT, Portal

from ...render.avatars.costumes import stature
from ...render.cameras.map_camera import MapCamera
from ...render.map.markers import Marker
from ...render.scene import Scene, SceneAvatar
from ...render.view_tree import RenderView
from ...session.world.gardens import CropLooks
from ..canvas import Area
from ..gui import Gui
from ..theme import GOLD
from .tag_stack import Tag, TagStack

FADE_METRES = (16.0, 40.0)  # a name fades out between these distances
FADE_STEPS = 6  # few, since each opacity needs a new label
SIGN_RANGE_METRES = 25.0
MAX_TAGS = 12  # the speakers, then the nearest; more could not be read
MAX_BADGES, WATER = 40, (90, 180, 255, 255)
_HEAD = UP * (HEIGHT / 2 - 0.1)  # from an avatar's centre

Speech = Mapping[str, str]  # what each player has just said
TitleOf = Callable[[str], str]  # takes a zone's name


def declare_tags(
    gui: Gui, scene: Scene, root: RenderView, speech: Speech, title_of: TitleOf, minimap: Area | None = None
) -> set[str]:
    """Return the names that are shown as talking."""
    stack, signs = TagStack(gui, minimap), list[Tag]()
    for opening in root.portals:
        portal, lintel = opening.portal, opening.point(Vec(0, HALF_HEIGHT - 0.7, 0.05))
        is_near = glm.distance(root.camera.eye, lintel) < SIGN_RANGE_METRES
        place = root.camera.project(lintel, gui.size) if portal.slot is None and is_near else None
        if place and _in_sight(scene, root, root, lintel):
            signs.append(Tag(_sign(portal, title_of), "", *place))
    tags = []
    for distance, avatar, view, head, place in islice(_heads_on_screen(scene, root, speech, gui.size), MAX_TAGS):
        is_lit = avatar.name in scene.voices and not avatar.own
        opacity = 1.0 if is_lit else round((1 - glm.smoothstep(*FADE_METRES, distance)) * FADE_STEPS) / FADE_STEPS
        if opacity and _in_sight(scene, root, view, head):
            tags.append(Tag("" if avatar.own else avatar.name, speech.get(avatar.name, ""), *place, opacity, is_lit))
    stack.declare([*signs, *tags])
    return stack.lit


def declare_map_tags(
    gui: Gui, camera: MapCamera, markers: list[Marker], speech: Speech, title_of: TitleOf, talking: Collection[str]
) -> set[str]:
    """Return the names that are shown as talking."""
    stack, tags, speakers = TagStack(gui), [], {*speech, *talking}
    rise = max(0.6 * gui.size[1] / camera.span, 8)
    for it in sorted((it for it in markers if it.name), key=lambda it: (it.name not in speakers, it.metres))[:MAX_TAGS]:
        x, y = camera.pixel(it.angle, it.metres, gui.size)
        tags.append(Tag(it.name, speech.get(it.name, ""), x, y + rise, is_lit=it.name in talking))
    for opening in camera.region.zone.openings:
        angle, metres = camera.region.projection.polar_of(opening.pose.position - opening.normal * 0.5)
        if opening.portal.slot is None and max(metres, camera.span / 2) < SIGN_RANGE_METRES:
            x, y = camera.pixel(angle, metres, gui.size)
            tags.append(Tag(_sign(opening.portal, title_of), "", x, y + rise))
    stack.declare(tags)
    return stack.lit


def declare_map_badges(gui: Gui, camera: MapCamera, looks: CropLooks) -> None:
    """The nearest crops that are ripe or thirsty, since the map has no room over them for their own badges."""
    zone, projection = camera.region.zone, camera.region.projection
    wanting = (
        (projection.polar_of(Vec(*zone.items[id].position)), look.stage == RIPE_STAGE)
        for id, look in looks.items()
        if look.stage == RIPE_STAGE or not look.is_wet
    )
    for (angle, metres), is_ripe in sorted(wanting, key=lambda it: it[0][1])[:MAX_BADGES]:
        if max(metres, camera.span / 2) < SIGN_RANGE_METRES:
            sign, ink = ("★", GOLD) if is_ripe else ("●", WATER)
            gui.text(sign, *camera.pixel(angle, metres, gui.size), anchor_x=0.5, anchor_y=0.5, size=12, ink=ink)


def _heads_on_screen(
    scene: Scene, root: RenderView, speech: Speech, size: tuple[int, int]
) -> Iterator[tuple[float, SceneAvatar, RenderView, Vec, tuple[float, float]]]:
    """The speakers, then the nearest. Each is projected only when it is asked for, since a crowd has many."""
    near = []
    for view in (root, *filter(None, root.portals.values())):
        eye, zone, ((left, _), (right, _), *_) = view.camera.eye, view.zone.name, view.frustum
        for avatar in scene.avatars:
            name, (where, (centre, rotation), _, _), own = avatar[:3]
            offset = centre - eye
            is_ahead = glm.dot(offset, left) > -HEIGHT and glm.dot(offset, right) > -HEIGHT
            if is_ahead and where == zone and not (own and (view.via or name not in speech)):
                head = centre + rotation * (_HEAD + UP * (stature(scene, avatar) - HEIGHT) if avatar.worn else _HEAD)
                if 1 < (distance := glm.distance(head, eye)) < FADE_METRES[1]:
                    near.append((name not in speech and name not in scene.voices, distance, avatar, view, head))
    for _, distance, avatar, view, head in sorted(near, key=itemgetter(0, 1)):
        place = view.camera.project(head + avatar.motion.pose.rotation * UP * 0.3, size)
        if place and place[1] > 0 and view.rect.left < 2 * place[0] / size[0] - 1 < view.rect.right:
            yield distance, avatar, view, head, place


def _sign(gate: Portal, title_of: TitleOf) -> str:
    return f"to {title_of(gate.leads_to)}" if gate.leads_to else "closed"


def _in_sight(scene: Scene, root: RenderView, view: RenderView, point: Vec) -> bool:
    offset = root.camera.rotation * (glm.conjugate(view.camera.rotation) * (point - view.camera.eye))
    atlas = scene.cutaway.applied(scene.atlas)
    line = trace(atlas, Trace(atlas[root.zone.name], root.camera.eye), offset)
    return line.hit is None and [opening for opening, _ in line.passed] == [*filter(None, [view.via])]
