"""What a player's planet and home start with. It is all free, and the same every time for one name."""

import colorsys
import math
from random import Random

from warpgarden_shared.geometry import FORWARD, UP, Vec, turned, xyz, xyzw
from warpgarden_shared.zones.player_zones import home_of, planet_of, seed_of, shifted, theme_of
from warpgarden_shared.zones.shape import Planet, Room
from warpgarden_shared.zones.zone import Edit, Item

from ..store.zones import ZoneSetup
from .landscape import Clearing, landscaped

HOME_SIZE = (14.0, 6.0, 14.0)
LAWN = 9.0  # metres around the point of arrival that are left bare and level, for the owner's own plans
SPACING = 3.6  # metres between plants

_CROPS = (("carrots", 48), ("cabbages", 62), ("strawberries", 76))  # each with its bearing
_WALLPAPERS = ("stripes", "dots", "gingham", "diamonds", "flowers", "waves")
_FLOORS = ("parquet", "herringbone", "flagstones", "mats", "tiles")
_CEILINGS = ("plain", "beams", "clouds")

# Kind, then x, height and z, then turn.
_HOME = (
    ("front_door", 0, 0, 6.9, 0),
    ("fireplace", 0, 0, -6.5, 180),
    ("rug", 0, 0, -4.2, 0),
    ("sofa", -2.4, 0, -4.2, -90),
    ("floor_lamp", -2.6, 0, -5.9, 0),
    ("bookshelf", 3.2, 0, -6.7, 180),
    ("bed", 5.8, 0, 3.5, 90),
    ("table", -5, 0, 3, 90),
    ("chair", -3.9, 0, 3, 90),
    ("wide_window", -6.92, 1.3, -1, -90),
    ("window", -3.6, 1.3, -6.92, 180),
    ("window", 6.92, 1.3, -1, 90),
    ("potted_plant", 2.2, 0, 6.3, 0),
)


def planet_and_home(name: str) -> tuple[ZoneSetup, ZoneSetup]:
    """The planet and the home. The first item of each is its end of the door between them."""
    random, planet, home = Random(seed_of(name)), planet_of(name), home_of(name)
    theme, shape = theme_of(planet), Planet(radius=float(random.randint(16, 20)))
    cottage = Clearing(shape.ground(UP * shape.radius + FORWARD * 10), 4.0)
    shape = landscaped(shape, seed_of(name), LAWN, [cottage])

    def planted(kind: str, bearing: float, metres: float, turn: float, tint: str | None = None) -> Item:
        angle = metres / shape.radius
        point = shape.adopt(UP * math.cos(angle) + turned(bearing) * FORWARD * math.sin(angle), None)
        return Item(0, kind, planet, xyz(point), xyzw(shape.upright(point) * turned(turn)), tint=tint)

    garden = [planted("cottage", 0, 9, 180, theme.accent), planted("mailbox", -24, 6.2, 180, theme.accent)]
    garden += [
        planted("lamp", 26, 6.4, 0),
        planted("path", 0, 5.9, 0),
        planted("guest_book", -42, 6.0, 138, theme.accent),
    ]
    garden += [planted(kind, bearing, 5.2, bearing) for kind, bearing in _CROPS]
    for _ in range(round(shape.radius**2 / 2.5)):
        kind = random.choice(theme.trees if random.random() < 0.45 else theme.undergrowth)
        tint = shifted("#f2879b", random.uniform(-0.3, 0.2)) if kind == "flowers" else None
        metres = math.acos(random.uniform(-1, math.cos(LAWN / shape.radius))) * shape.radius
        item = planted(kind, random.uniform(0, 360), metres, random.uniform(0, 360), tint)
        is_dry = shape.ground_altitude(Vec(*item.position)) >= 0
        if is_dry and all(
            math.dist(item.position, it.position) > SPACING + 2 * (it.kind == "cottage") for it in garden
        ):
            garden.append(item)

    furniture = (
        Item(
            0, kind, home, xyz(Vec(x, y, z)), xyzw(turned(turn)), tint=theme.accent if kind in ("sofa", "bed") else None
        )
        for kind, x, y, z, turn in _HOME
    )
    indoors = ZoneSetup(home, _decorated_home(name, theme.accent), Edit(added=tuple(furniture)))
    return ZoneSetup(planet, shape, Edit(added=tuple(garden))), indoors


def _decorated_home(name: str, accent: str) -> Room:
    """Its wallpaper is pale, and well round the wheel of hues from the furniture, which stands out against it."""
    random = Random(seed_of(home_of(name)))
    hue = colorsys.rgb_to_hsv(*bytes.fromhex(accent[1:]))[0] + random.uniform(0.25, 0.75)
    return Room(
        size=HOME_SIZE,
        wallpaper=random.choice(_WALLPAPERS),
        floor=random.choice(_FLOORS),
        ceiling=random.choice(_CEILINGS),
        wallpaper_colour=shifted("#dea6a6", hue),
    )
