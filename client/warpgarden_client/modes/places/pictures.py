"""The looks of places, which are fetched a few at a time, and their pictures, which are drawn one in a frame."""

import math
from dataclasses import dataclass, field
from functools import partial

from PIL import Image

from warpgarden_shared.gameplay.places import PlaceLook
from warpgarden_shared.zones.player_zones import theme_of
from warpgarden_shared.zones.shape import Planet

from ...render.meshes.interior import interior
from ...render.meshes.planet.terrain import whole_planet_mesh
from ...render.thumbnails import Thumbnails
from ...session.session import Session, clock
from ...ui.canvas import Area
from ...ui.gui import Gui
from ..mode import Submit

FRESH_SECONDS, RETRY_SECONDS = 180.0, 15.0
KEPT_LOOKS = 64
FETCHED_AT_ONCE = 4
DRAWN_SIZE = (400, 300)  # pixels; smaller pictures are made from that one
PLANET_SHOWN = 0.68  # of a planet's height, in a wide picture: it rises from the lower edge


@dataclass
class _Known:
    look: PlaceLook | None = None  # None for a place that is closed
    fetched_at: float = -math.inf
    drawn: Image.Image | None = None
    sized: dict[tuple[int, int], Image.Image] = field(default_factory=dict)


class PlacePictures:
    def __init__(self, session: Session, submit: Submit, thumbnails: Thumbnails) -> None:
        self._session, self._submit, self._thumbnails = session, submit, thumbnails
        self._known: dict[str, _Known] = {}  # the least recently wanted first
        self._fetching: set[str] = set()
        self._has_drawn = False

    def begin_frame(self) -> None:
        self._has_drawn = False

    def expire(self, zone: str) -> None:
        """Its old look is shown until the new one has come."""
        if zone in self._known:
            self._known[zone].fetched_at = -math.inf

    def look(self, zone: str) -> PlaceLook | None:
        """What is known so far. It stays the same object until the place changes."""
        self._known[zone] = known = self._known.pop(zone, None) or _Known()
        if len(self._known) > KEPT_LOOKS:
            del self._known[next(iter(self._known))]
        is_due = zone not in self._fetching and clock() > known.fetched_at + FRESH_SECONDS
        if is_due and len(self._fetching) < FETCHED_AT_ONCE:
            self._fetching.add(zone)
            receive = partial(self._receive, zone, known)
            self._submit(self._session.call("look_at_place", zone), lambda why: receive(None), receive)
        return known.look

    def declare(self, gui: Gui, zone: str, area: Area) -> bool:
        """Returns whether there is a picture yet."""
        look, known = self.look(zone), self._known[zone]
        if look and known.drawn is None and not self._has_drawn:
            known.drawn, self._has_drawn = self._draw(zone, look), True
        if look and known.drawn:
            gui.picture(partial(_sized, known), area)
        return known.drawn is not None

    def _receive(self, zone: str, known: _Known, look: PlaceLook | None) -> None:
        self._fetching.remove(zone)
        known.fetched_at = clock() - (FRESH_SECONDS - RETRY_SECONDS) * (look is None)
        if look != known.look:
            known.look, known.drawn, known.sized = look, None, {}

    def _draw(self, zone: str, look: PlaceLook) -> Image.Image:
        shape, theme = look.shape, theme_of(zone, look.shape)
        if isinstance(shape, Planet):
            ground = whole_planet_mesh(shape, theme)
        else:  # a room's faces have no backs, so from outside it is a doll's house
            ground = interior(shape, theme.accent)
            ground[:, 9:] = 0
        image = self._thumbnails.place_image(self._session.replica.catalogue, look.items, DRAWN_SIZE, ground)
        return image.crop(image.getbbox())


def _sized(known: _Known, size: tuple[int, int]) -> Image.Image:
    if size not in known.sized:
        assert known.drawn and known.look
        image, (width, height) = known.drawn, size
        rises = isinstance(known.look.shape, Planet) and width > 1.3 * height
        if rises:
            image = image.crop((0, 0, image.width, math.ceil(image.height * PLANET_SHOWN)))
        scale = 0.95 * min(width / image.width, height / image.height)
        image = image.resize(
            (math.ceil(image.width * scale), math.ceil(image.height * scale)), Image.Resampling.LANCZOS
        )
        known.sized[size] = picture = Image.new("RGBA", size)
        picture.paste(image, ((width - image.width) // 2, (height - image.height) // (1 if rises else 2)))
    return known.sized[size]
