"""The pictures of courses. Each is fetched and drawn when it is first shown."""

from functools import cache, reduce

from PIL import Image
from pyglm import glm

from warpgarden_shared.geometry import NO_TURN, UP, ZERO, Vec, xyz, xyzw
from warpgarden_shared.protocol.results import CoursePreview
from warpgarden_shared.zones.catalogue import PLACEHOLDER, Catalogue, Kind, Part
from warpgarden_shared.zones.player_zones import theme_of
from warpgarden_shared.zones.shape import Planet
from warpgarden_shared.zones.zone import Item

from ...render.meshes.planet.terrain import whole_planet_mesh
from ...render.thumbnails import Thumbnails
from ...session.session import Session
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.theme import Colour
from ..mode import Submit

BACKGROUND: Colour = (150, 190, 222, 255)
FLOOR_COLOUR = "#b98d68"
FLOOR_MARGIN_METRES = 3.0
VIEW = Vec(-0.4, -0.6, 0.7)  # roughly the way that a thumbnail's camera looks


class CoursePictures:
    def __init__(self, session: Session, submit: Submit, thumbnails: Thumbnails) -> None:
        self._session, self._submit, self._thumbnails = session, submit, thumbnails
        self._previews: dict[str, CoursePreview | None] = {}
        self._image = cache(self._draw)

    def declare(self, gui: Gui, zone: str, area: Area) -> None:
        gui.rect(area, BACKGROUND, radius=6)
        if zone not in self._previews:
            self._previews[zone] = None
            fetch = self._session.call("course_preview", zone)
            self._submit(fetch, lambda why: None, lambda preview: self._previews.update({zone: preview}))
        if self._previews[zone]:
            gui.picture(lambda size: self._image(zone, size), area)

    def _draw(self, zone: str, size: tuple[int, int]) -> Image.Image:
        preview = self._previews[zone]
        assert preview
        catalogue, shape = self._session.replica.catalogue, preview.shape
        # Panels that are seen from behind, on the ceiling and the near walls, would hide the rest.
        items = [it for it in preview.items if not (catalogue[it.kind].covers and _faces_away(it))]
        if isinstance(shape, Planet):
            mesh = whole_planet_mesh(shape, theme_of(zone, shape))
            return self._thumbnails.items_image(catalogue, items, size, mesh)
        ground = _floor(preview)
        items.append(Item(0, ground.name, zone, xyz(ZERO), xyzw(NO_TURN)))
        return self._thumbnails.items_image(Catalogue([*catalogue, ground]), items, size)


def _faces_away(item: Item) -> bool:
    return glm.dot(item.pose.rotation * UP, VIEW) > 0


def _floor(preview: CoursePreview) -> Kind:
    """The part of a room's floor that is built on. It skips validation: no real kind may be so large."""
    shape, items = preview
    points = [item.pose.position for item in items] or [shape.home]
    low = shape.confine(reduce(glm.min, points) - FLOOR_MARGIN_METRES)
    high = shape.confine(reduce(glm.max, points) + FLOOR_MARGIN_METRES)
    middle, size = (low + high) / 2, high - low
    part = Part.model_construct(at=(middle.x, -0.25, middle.z), size=(size.x, 0.5, size.z), colour=FLOOR_COLOUR)
    return Kind.model_construct(name=f"ground: {part.at} {part.size}", solids=PLACEHOLDER.solids, parts=(part,))
