"""What several courses have: a room's lining, a start, a balcony and a summerhouse."""

from collections.abc import Collection, Iterable
from itertools import product

from warpgarden_shared.building.pieces import STOREY
from warpgarden_shared.building.rooms import checked_shape
from warpgarden_shared.geometry import XYZ
from warpgarden_shared.zones.shape import Room
from warpgarden_shared.zones.zone import Item

from .site import Site

TILE = 4  # metres along a side of a panel, a hazard or a platform
PANEL = 0.06  # metres thick
PILLAR, PLATFORM = 3.3, 0.4  # metres high
COLUMNS = (-4, 0, 4)  # the middles of the tiles across a course's room


def room(width: float, height: float, depth: float) -> Site:
    return Site(checked_shape((width, height, depth)))


def room_for_lining(height: float, depth: float) -> Site:
    """It is as much larger as its panels are thick, so that whole tiles fit between them."""
    return room(len(COLUMNS) * TILE + 2 * PANEL, height, depth + 2 * PANEL)


def middles(length: float) -> list[float]:
    """Those of as many tiles as fit along a length whose own middle is 0."""
    tiles = int(length // TILE)
    return [(number - (tiles - 1) / 2) * TILE for number in range(tiles)]


def line(site: Site, *, beyond: float | None = None, light: Collection[XYZ] = (), tint: str | None = None) -> None:
    """Cover the walls and the ceiling with dark panels, or only `beyond` some z. Those nearest `light` are light."""
    assert isinstance(site.zone.shape, Room)
    width, height, depth = site.zone.shape.size
    levels = [height / 2 + y for y in middles(height)]
    places = [
        *product((-width / 2, width / 2), levels, middles(depth)),
        *product(COLUMNS, levels, (-depth / 2, depth / 2)),
        *product(COLUMNS, [height], middles(depth)),
    ]
    for x, y, z in places:
        if any(max(abs(x - it[0]), abs(y - it[1]), abs(z - it[2])) < 1 for it in light):
            site.put("panel", x, z, y=y)
        elif beyond is None or z < beyond:
            site.put("dark_panel", x, z, y=y, tint=tint)


def pave(site: Site, plan: str, tint: str | None = None) -> None:
    """Lay the floor from a plan, with the far end first: `#` is dark, `o` light, `~` a hazard and `.` bare."""
    rows = plan.split()
    for z, row in zip(middles(TILE * len(rows)), rows, strict=True):
        for x, mark in zip(COLUMNS, row, strict=True):
            if kind := {"#": "dark_panel", "o": "panel", "~": "hazard", ".": None}[mark]:
                site.put(kind, x, z, y=0, tint=tint if mark == "#" else None)


def start(site: Site, text: str) -> None:
    """The start, with its sign ahead and to the right."""
    site.put("start", 0, 0)
    site.put("sign", 2.9, -3.9, 150, text=text)


def pairs(site: Site, kind: str, x: float, rows: Iterable[float], tint: str | None = None) -> list[Item]:
    """One on each side, in each row."""
    return [site.put(kind, side * x, z, tint=tint) for z in rows for side in (-1, 1)]


def balcony(site: Site, z: float, columns: Iterable[float] = COLUMNS, *, pillars: int = 1) -> float:
    """A row of platforms on pillars. Returns the height of its top."""
    for x in columns:
        for level in range(pillars):
            site.put("pillar", x, z, y=level * PILLAR + 0.1)
        platform = site.put("platform", x, z, y=pillars * PILLAR + 0.1)
    return site.zone.shape.height(platform.pose.position) + PLATFORM


def railings(site: Site, z: float, places: Iterable[float] = (-5, -3, 3, 5)) -> None:
    for x in places:
        site.put("railing", x, z)


def summerhouse(site: Site, tint: str, needs: str = "any") -> Item:
    """A house around the finish, none of which takes a portal. Returns its door, which is at z = -1."""
    site.put("floor", 0, 0, y=0)
    for x, z in ((0, 2), (-2, 0), (2, 0), (-2, 2), (2, 2)):
        site.put("floor", x, z, y=0, snap=True)
    site.put("finish", 0, 1.2)
    site.put("scoreboard", 0, 2.6)
    site.put("floor_lamp", -2.2, 2.3)
    site.put("potted_plant", -2.2, -0.3)
    for x, front in ((-2, "window_wall"), (0, "doorway"), (2, "window_wall")):
        site.put(front, x, -1, y=0.2, snap=True)
        site.put("house_wall", x, 3, 180, y=0.2, snap=True)
    for x, (z, slope) in product((-3, 3), ((2, 90), (0, -90))):
        site.put("house_wall" if z else "window_wall", x, z, 90 if x < 0 else -90, y=0.2, snap=True)
        site.put("gable", x, z, slope, y=STOREY, snap=True)
    for x, (z, slope) in product((-2, 0, 2), ((2, 0), (0, 180))):
        site.put("roof", x, z, slope, y=STOREY, snap=True, tint=tint)
    return site.put("door", 0, -1, y=0.2, snap=True, needs=needs)
