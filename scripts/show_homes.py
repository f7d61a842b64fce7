"""A planet and a home at their best, for the manual's pictures. They are built as any script could build them."""

from pyglm import glm

from warpgarden_client import Session
from warpgarden_shared.geometry import XYZ, Vec, xyz

RADIUS = 26
HOUSE = (-7.5, -9.0)
POND = (5.0, -1.5)
PORTAL_WALL = (0.2, -4.4)
CROPS = {"cabbages": 1.2, "carrots": 2.5, "radishes": 3.8}  # and how far south each row is


def spot(owner: Session, x: float, z: float, height: float = 0) -> XYZ:
    """The point so high over the ground, east and south of where players arrive."""
    shape, toward = owner.replica.zone.shape, Vec(x, RADIUS, z)
    return xyz(shape.ground(toward) + shape.up(toward) * height)


async def landscape(owner: Session) -> None:
    await owner.command(f"/visit {owner.name}")
    await owner.set_planet(theme="meadow", radius=RADIUS, water=-0.4)
    zone = owner.replica.zone
    near = (it for it in zone.items.values() if it.position[1] > 0.8 * RADIUS)
    await owner.remove([it.id for it in near if not zone.catalogue[it.kind].fixture])
    await owner.sculpt(spot(owner, 0, 0), "flatten", 18, altitude=0)
    (cottage,) = (it for it in owner.replica.zone.items.values() if it.kind == "cottage")
    await owner.move(cottage.id, spot(owner, 6, -11, 1), -20)
    for x, z, radius, metres in ((13, -11, 8, 3.5), (-19, -5, 8, 3), (*POND, 4.6, -2.2), (7.5, 1.5, 4.2, -1.6)):
        await owner.sculpt(spot(owner, x, z), "raise" if metres > 0 else "lower", radius, abs(metres))
    await _house(owner)
    await owner.fill("dock", spot(owner, 1.6, -0.6), spot(owner, 4.4, -0.6))
    await owner.fill("path", spot(owner, -0.6, 1.8), spot(owner, -0.6, 8))
    for crop, z in CROPS.items():
        await owner.fill(crop, spot(owner, -6.6, z), spot(owner, -2.8, z), snap=False)
    await owner.fill("fence", spot(owner, -8.4, -0.2), spot(owner, -8.4, 6))
    for kind, x, z, turn in (
        *(("windmill", 13, -11, 150), ("cherry_tree", 11.5, -6, 0), ("tree", -14, -2, 0), ("pine", -19, -7, 0)),
        *(("birch", 14, -2, 0), ("cherry_tree", -12, 3, 0), ("pine", 19, -7, 0), ("scarecrow", -7.6, 0.2, 200)),
        *(("rowing_boat", 7.4, -0.5, 30), ("lily_pads", 6, 2, 0), ("lily_pads", 6, -3, 70), ("rubber_duck", 7, 3, 140)),
        *(("reeds", 9.6, -1.6, 0), ("reeds", 4, 3.4, 0), ("lamp", -2.4, -1.6, 0), ("wall", *PORTAL_WALL, 0)),
        *(("sunflower", -3.4, -0.4, 180), ("sunflower", -4.6, -0.6, 170), ("sunflower", -5.8, -0.4, 190)),
        *(("flowers", 1.4, 2.4, 0), ("flowers", 2.2, 3.6, 50), ("flowers", 1.3, 4.6, 90), ("bush", 11, -4.6, 0)),
    ):  # fmt: skip
        await owner.place(kind, spot(owner, x, z, 2), turn)


async def _house(owner: Session) -> None:
    x, z = HOUSE
    ids = await owner.fill("floor", spot(owner, x - 2.3, z - 2.3), spot(owner, x + 2.1, z + 2.3))
    floors = [owner.replica.zone.items[id].pose for id in ids]
    middle, frame = sum((it.position for it in floors), Vec()) / len(floors), floors[0].rotation
    half = glm.abs(glm.conjugate(frame) * (floors[0].position - middle)) + 0.8

    def at(x: float, y: float, z: float) -> XYZ:
        return xyz(middle + frame * Vec(x, y, z))

    for kind, y in (("house_wall", 0.2), ("floor", 0.2), ("window_wall", 3.4), ("roof", 3.4)):
        await owner.fill(kind, at(-half.x, y, -half.z), at(half.x, y, half.z))
    east, south = half.x + 0.3, half.z + 0.3
    for kind, x, z in (("doorway", 0, south), ("window_wall", -2, south), ("window_wall", 2, south)):
        await owner.place(kind, at(x, 1, z), snap=True, fit=True)
    await owner.place("window_wall", at(east, 1, 0), snap=True, fit=True)


async def furnish(owner: Session) -> None:
    await owner.command("/home")
    await owner.decorate(wallpaper="flowers", wallpaper_colour="#f6d9b8", floor="herringbone", ceiling="beams")
    for kind, x, y, z, turn in (
        *(("coffee_table", -0.4, 0, -4, 90), ("teapot", -0.4, 1, -4, 0), ("armchair", 1.9, 0, -4.6, 100)),
        *(("picture", 0, 2.9, -6.95, 180), ("portrait", -1.9, 2.3, -6.95, 180), ("cuckoo_clock", 1.7, 2.3, -6.95, 180)),
        *(("potted_plant", 4.6, 0, -6.4, 0), ("teddy_bear", 1.3, 0, -5.9, 160)),
        *(("fridge", 5.6, 0, -6.5, 180), ("stove", 6.5, 0, -5.2, 90), ("kitchen_sink", 6.5, 0, -4.1, 90)),
        *(("counter", 6.5, 0, -3, 90), ("pan_rack", 6.95, 1.9, -5.2, 90), ("wall_cupboard", 6.95, 2, -3.6, 90)),
        *(("round_rug", 3.4, 0, -2.2, 0), ("round_table", 3.4, 0, -2.2, 0), ("cake", 3.4, 1.5, -2.2, 0)),
        *(("chair", 4.5, 0, -2.2, 90), ("chair", 3.4, 0, -3.3, 180), ("beanbag", -1.6, 0, -2.3, 0)),
    ):  # fmt: skip
        await owner.place(kind, (x, y, z), turn)
