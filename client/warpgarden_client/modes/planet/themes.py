"""The themes as pictures to choose from. Each is a tiny planet with that theme's colours and plants."""

from collections.abc import Callable
from functools import cache, partial

from PIL import Image

from warpgarden_shared.geometry import NO_TURN, UP, ZERO, Vec, aimed, rolled, xyz, xyzw
from warpgarden_shared.zones.catalogue import PLACEHOLDER, Catalogue, Kind, Part
from warpgarden_shared.zones.player_zones import THEMES, Theme, theme_of
from warpgarden_shared.zones.shape import Planet
from warpgarden_shared.zones.zone import Item, Zone

from ...render.thumbnails import Thumbnails
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.stepping import next_choice
from ...ui.theme import GOLD, INK, Colour

GAP, LABEL_HEIGHT = 4, 20
SKY: Colour = (176, 208, 232, 255)
RADIUS = 3.2  # metres
FACING = 149  # the yaw of a thumbnail's camera
# Degrees to the side, and toward the camera.
TREES = ((0, -5), (42, 0), (-44, 5))
UNDERGROWTH = ((20, 35), (-24, 38), (72, 15), (-76, 20), (-5, 65), (55, 60))
PATCHES = ((40, 75), (-50, 55))


class ThemeTiles:
    def __init__(self, thumbnails: Thumbnails) -> None:
        self._thumbnails, self._image = thumbnails, cache(self._draw)
        self._drawn: set[tuple[Theme, Catalogue]] = set()

    def declare(
        self, gui: Gui, area: Area, columns: int, zone: Zone, chosen: str, choose: Callable[[str], None]
    ) -> None:
        """To the arrows and a gamepad they are one widget, which left and right go through."""
        names, rows = list(THEMES), -(-len(THEMES) // columns)
        width, height = (area.width + GAP) / columns - GAP, (area.height + GAP) / rows - GAP
        drawn = len(self._drawn)
        with gui.row_of_choices(area, lambda step: choose(next_choice(names, chosen, step))):
            for number, name in enumerate(names):
                row, column = divmod(number, columns)
                tile = Area(area.x + column * (width + GAP), area.top - height - row * (height + GAP), width, height)
                gui.card(tile, GOLD if name == chosen else SKY, partial(choose, name), under=True)
                label, place = "• " * (name == chosen) + name.capitalize(), tile._replace(height=LABEL_HEIGHT)
                gui.line(label, place.grown(5), anchor_x=0.5, size=9 if width > 64 else 7, ink=INK)
                key = (theme_of(zone.name, Planet(theme=name)), zone.catalogue)
                if key in self._drawn or len(self._drawn) == drawn:  # one new picture a frame
                    self._drawn.add(key)
                    side = min(width, height - LABEL_HEIGHT) - 2
                    gui.picture(partial(self._image, *key), Area(tile.middle[0] - side / 2, place.top - 1, side, side))

    def _draw(self, theme: Theme, catalogue: Catalogue, size: tuple[int, int]) -> Image.Image:
        ball = _ball(theme)
        items = [Item(0, ball.name, "", xyz(ZERO), xyzw(NO_TURN))]
        for kinds, places in ((theme.trees, TREES), (theme.undergrowth, UNDERGROWTH)):
            for number, place in enumerate(places):
                up, kind = _direction(*place), kinds[-number % len(kinds)]
                items.append(Item(0, kind, "", xyz(up * RADIUS * 0.95), xyzw(Planet().upright(up))))
        return self._thumbnails.items_image(Catalogue([*catalogue, ball]), items, size)


def _direction(aside: float, forward: float) -> Vec:
    return aimed(FACING, forward) * rolled(aside) * UP


def _ball(theme: Theme) -> Kind:
    """It skips validation, since no real kind may have such a name."""
    lush, *others = theme.ground
    parts = [Part.model_construct(shape="ball", at=(0, 0, 0), size=(2 * RADIUS,) * 3, colour=lush)]
    for colour, place in zip(others, PATCHES, strict=True):
        at = xyz(_direction(*place) * RADIUS * 0.26)
        parts.append(Part.model_construct(shape="ball", at=at, size=(1.56 * RADIUS,) * 3, colour=colour))
    return Kind.model_construct(name=f"planet: {theme.ground}", solids=PLACEHOLDER.solids, parts=tuple(parts))
