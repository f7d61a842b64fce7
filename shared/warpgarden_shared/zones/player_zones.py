"""A player's own place: a planet, a home and rooms, whose looks follow from their name until they choose."""

import colorsys
import hashlib
from typing import NamedTuple

from ..text import name_key
from .shape import Planet, Shape

PLANET, HOME, ROOM = "planet", "home", "room"


class Theme(NamedTuple):
    ground: tuple[str, str, str]  # where it is lush, dry and bare
    trees: tuple[str, ...]
    undergrowth: tuple[str, ...]
    accent: str = "#8fbfb0"  # of the cottage's roof, and the home's panelling


MEADOW = Theme(("#68b85a", "#a3d168", "#e3d49a"), ("tree", "birch"), ("flowers", "flowers", "bush", "sunflower"))
THEMES = {
    "meadow": MEADOW,
    "blossom": Theme(
        ("#8fcf8a", "#c9e09a", "#f6cfdc"), ("cherry_tree", "cherry_tree", "birch"), ("flowers", "bush", "rock")
    ),
    "autumn": Theme(("#c9b24e", "#e0a04f", "#c77b45"), ("birch", "tree"), ("pumpkin", "mushroom", "log", "stump")),
    "desert": Theme(("#e8cf92", "#f2dfae", "#8fcf8a"), ("palm",), ("cactus", "rock", "flowers")),
    "forest": Theme(("#3f9668", "#68ab66", "#a08a62"), ("pine", "pine", "birch"), ("mushroom", "stump", "bush", "log")),
    "snow": Theme(("#dcebf2", "#f4f7f5", "#a9cbb7"), ("pine",), ("rock", "stump", "bush")),
    "lavender": Theme(("#9d93d6", "#bfaee0", "#8fcfae"), ("birch", "cherry_tree"), ("flowers", "mushroom", "rock")),
}


def planet_of(name: str) -> str:
    return f"{PLANET}:{name}"


def home_of(name: str) -> str:
    return f"{HOME}:{name}"


def room_of(owner: str, name: str) -> str:
    return f"{ROOM}:{owner}/{name}"


def room_name(zone: str) -> str | None:
    """What its owner calls a zone, if it is one of their rooms."""
    place, _, rest = zone.partition(":")
    return rest.partition("/")[2] if place == ROOM and rest else None


def owner_of(zone: str) -> str | None:
    """Whose place a zone is. No name of a player, a room or a zone of world.toml has a colon or a slash."""
    place, _, rest = zone.partition(":")
    return rest.partition("/")[0] if place in (PLANET, HOME, ROOM) and rest else None


def seed_of(name: str) -> int:
    return int.from_bytes(hashlib.sha256(name_key(name).encode()).digest()[:8])


def theme_name(zone: str, shape: Shape | None = None) -> str:
    """The one that was chosen for a planet, or else the one that follows from its owner's name."""
    if isinstance(shape, Planet) and shape.theme in THEMES:
        return shape.theme
    owner = owner_of(zone)
    return list(THEMES)[0 if owner is None else seed_of(owner) // 997 % len(THEMES)]


def theme_of(zone: str, shape: Shape | None = None) -> Theme:
    """In hues of its owner's own."""
    theme = THEMES[theme_name(zone, shape)]
    if (owner := owner_of(zone)) is None:
        return theme
    choice, number = divmod(seed_of(owner), 997)
    lush, dry, bare = (shifted(colour, (number / 997 - 0.5) * 0.1) for colour in theme.ground)
    return theme._replace(ground=(lush, dry, bare), accent=shifted("#d9806f", choice % 97 / 97))


def shifted(colour: str, turns: float) -> str:
    """A colour, some way round the wheel of hues."""
    hue, saturation, value = colorsys.rgb_to_hsv(*bytes.fromhex(colour[1:]))
    return "#" + bytes(map(round, colorsys.hsv_to_rgb((hue + turns) % 1, saturation, value))).hex()
