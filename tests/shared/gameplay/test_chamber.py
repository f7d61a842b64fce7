"""The default world's chamber keeps its promise: only a fling reaches the ledge."""

import tomllib
from itertools import product

import pytest
from pyglm import glm

import warpgarden_assets
from tests.scenes import CATALOGUE, SPEEDS, applied, at, end, linked, shot
from warpgarden_shared.building import layout_file, layout_import
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.geometry import Vec, aim_along
from warpgarden_shared.movement.step import MoveCommand, step
from warpgarden_shared.zones.shape import Room
from warpgarden_shared.zones.zone import Zone

SIZE = tomllib.loads(warpgarden_assets.read("world.toml"))["zones"]["chamber"]["size"]
BARE = Zone("chamber", Room(size=SIZE), CATALOGUE)
FILE = layout_file.parse(warpgarden_assets.read("layouts/chamber.json").encode())
CHAMBER = applied(BARE, layout_import.load(BARE, Builder(None, True), FILE)[0])
LEDGE, TOWER = Vec(0, 7, -8), Vec(11, 7.4, 12)
ENTRY = end(CHAMBER, (0, 2, 20), (0, 0, -1), (0, 1, 0))


def lands_on(top, body, atlas, keys):
    """Whether it ever stands there, given the keys and the point to head for at each step."""
    for tick in range(120):
        toward, held = keys(body, tick)
        yaw, _ = aim_along(glm.conjugate(body.frame) * (toward - body.position))
        body = step(body, MoveCommand(yaw=yaw, **held), atlas, SPEEDS)
        if body.grounded and abs(body.position.y - top.y) < 0.01 and glm.distance(body.position, top) < 3.5:
            return True
    return False


def test_a_drop_from_the_ceiling_reaches_the_tower_and_a_fling_from_there_reaches_the_ledge():
    atlas = linked(CHAMBER, ENTRY, shot(CHAMBER, at(CHAMBER, 0, 0, 12), (10.5, 10, 12)))
    walk_in = at(atlas["chamber"], 0, 0, 18)
    assert lands_on(TOWER, walk_in, atlas, lambda body, _: (Vec(0, 0, 30), {"forward": float(not body.warps)}))

    on_tower = at(CHAMBER, 11, 7.4, 9.8)
    atlas = linked(CHAMBER, shot(CHAMBER, on_tower, (11, 0, 7.5)), shot(CHAMBER, on_tower, (3.8, 0, -8)))

    def fling(body, _):
        if not body.warps:
            return Vec(11, 0, 0), {"forward": 0.5 * body.grounded}
        return LEDGE, {"forward": float(body.position.y > 4)}

    assert lands_on(LEDGE, on_tower, atlas, fling)


@pytest.mark.parametrize(
    ("position", "normal", "up"),
    [
        ((13, 8, -8), (-1, 0, 0), (0, 1, 0)),
        ((0, 8, -20), (0, 0, 1), (0, 1, 0)),
        ((7, 10, -8), (0, -1, 0), (0, 0, 1)),
        ((0, 10, -1), (0, -1, 0), (1, 0, 0)),
    ],
)
def test_no_leap_or_drop_out_of_the_nearest_portals_reaches_the_ledge(position, normal, up):
    atlas = linked(CHAMBER, ENTRY, end(CHAMBER, position, normal, up))
    for run, jump_at in product([False, True], range(6, 26)):

        def leap(body, tick, run=run, jump_at=jump_at):
            return LEDGE if body.warps else Vec(0, 0, 30), {"forward": 1, "run": run, "jump": tick == jump_at}

        assert not lands_on(LEDGE, at(atlas["chamber"], 0, 0, 15 if run else 17.5), atlas, leap)
