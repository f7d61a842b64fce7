"""The pictures of courses. Each is fetched and drawn when it is first shown."""

from functools import cache

from PIL import Image

from warpgarden_shared.geometry import NO_TURN, UP, ZERO, xyz, xyzw
from warpgarden_shared.protocol.results import CoursePreview
from warpgarden_shared.zones.catalogue import PLACEHOLDER, Catalogue, Kind, Part
from warpgarden_shared.zones.player_zones import MEADOW
from warpgarden_shared.zones.shape import AnyShape, Planet
from warpgarden_shared.zones.zone import Item

from ..render.thumbnails import Thumbnails
from ..session.session import Session
from ..ui.canvas import Area
from ..ui.gui import Gui
from ..ui.theme import Colour
from .mode import Submit

BACKGROUND: Colour = (150, 190, 222, 255)
FLOOR_COLOUR = "#e6dcc8"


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
        catalogue, ground = self._session.replica.catalogue, _ground(preview.shape)
        # What covers a ceiling would hide the rest.
        items = [it for it in preview.items if not (catalogue[it.kind].covers and (it.pose.rotation * UP).y < -0.5)]
        items.append(Item(0, ground.name, zone, xyz(ZERO), xyzw(NO_TURN)))
        return self._thumbnails.items_image(Catalogue([*catalogue, ground]), items, size)


def _ground(shape: AnyShape) -> Kind:
    """A room's floor or a planet, as a kind. It skips validation, since no real kind may be so large."""
    if isinstance(shape, Planet):
        part = Part.model_construct(shape="ball", at=(0, 0, 0), size=(2 * shape.radius,) * 3, colour=MEADOW.ground[0])
    else:
        part = Part.model_construct(at=(0, -0.25, 0), size=(shape.size[0], 0.5, shape.size[2]), colour=FLOOR_COLOUR)
    return Kind.model_construct(name=f"ground: {shape}", solids=PLACEHOLDER.solids, parts=(part,))
