from random import Random

import pytest
from pyglm import glm
from pytest import approx

from tests.scenes import CATALOGUE, direction, planet, room, with_item
from warpgarden_shared.core.rows import pack_player
from warpgarden_shared.geometry import FORWARD, UP, Pose, Vec, turned, xyz
from warpgarden_shared.movement.body import Body
from warpgarden_shared.movement.collision import free_spot
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.notifications import Own
from warpgarden_shared.protocol.snapshot import unpack_players
from warpgarden_shared.zones.zone import Edit


@pytest.mark.parametrize(
    ("up", "forward"),
    [((0, 1, 0), (0, 0, -1)), ((1, 0, 0), (0, 0, -1)), ((0, 0, -1), (0, -1, 0)), ((0, -1, 0), (0, 0, 1))],
)
def test_turn_zero_on_a_planet_is_minus_z_carried_the_short_way(up, forward):
    rotation = planet().shape.upright(Vec(*up) * 20)
    assert xyz(rotation * UP) == approx(up)
    assert xyz(rotation * FORWARD) == approx(forward)


def test_rays_find_what_a_march_through_every_box_finds():
    random, zone = Random(2), planet(10)
    for _ in range(60):
        zone = with_item(zone, random.choice(["wall", "crate", "tree"]), direction(random) * 10)
    boxes = [box for item in zone.items.values() for box in zone.boxes(item)]

    def clearance(point):
        return min(glm.length(point) - 10, *(glm.distance(box.closest(point), point) for box in boxes))

    for _ in range(40):
        origin = direction(random) * 18
        heading = glm.normalize(direction(random) * 12 - origin)
        marched = 0
        while marched < 40 and (gap := clearance(origin + heading * marched)) > 1e-5:
            marched += gap
        hit = zone.ray(origin, heading, 40)
        assert hit.distance == approx(marched, abs=0.01) if marched < 40 else hit is None


def test_an_edit_leaves_the_zone_that_it_was_made_from_alone():
    before = with_item(room(), "crate", (0, 0, -5))
    after = before.edited(Edit(removed=(1,)))
    assert before.ray(UP * 0.5, FORWARD, 30)[::2] == (4.5, 1)
    assert after.ray(UP * 0.5, FORWARD, 30)[::2] == (20, None)


def test_a_buried_spot_is_swapped_for_a_free_one_nearby():
    spot = free_spot(with_item(room(), "table", (0, 0, 0)), Vec())
    assert abs(spot.x) >= 1.15 or abs(spot.z) >= 0.85
    assert spot.y == 0 and glm.length(spot) <= 2


@pytest.mark.parametrize("radius", [10, 200])
def test_a_row_takes_eleven_bytes_and_keeps_the_pose_even_at_the_south_pole(radius):
    random, shape = Random(3), planet(radius).shape
    for spread in [0.001, 0.02, radius / 20, radius / 6, radius / 4, 1000] * 30:
        position = glm.normalize(direction(random) * spread - UP * radius) * radius
        pose = Pose(position, shape.upright(position) * turned(random.uniform(0, 360)))
        facing = random.uniform(-180, 180)
        body = Body(
            "moon", position - pose.rotation * UP * 0.9, Vec(), pose.rotation * turned(-facing), facing, True, warps=15
        )
        packed = pack_player(65535, body.state, 300, 17, False, shape.surface)
        (row,) = unpack_players(packed, shape)
        assert len(packed) == 11
        assert row._replace(pose=None) == (65535, None, 300 - 256, 7, 1, True, False, False)
        assert glm.distance(row.pose.position, position) < 0.015
        assert glm.distance(row.pose.rotation * FORWARD, pose.rotation * FORWARD) < 0.015


def test_bodies_and_items_cross_the_wire_with_every_digit():
    body = Body("moon", Vec(0.1, 200.2, 0.3), Vec(0.4, 0.5, 0.6), turned(1), 0.7, True, turned(2), 3)
    assert codec.as_notification(codec.decode(codec.notification(Own(1, 0, body)))).body == body
    assert xyz(with_item(room(), "chair", (0.1, 0, 0.3)).items[1].pose.position) == (0.1, 0, 0.3)


def test_the_catalogue_keeps_its_numbers_and_promised_sizes():
    numbered = ["chair", "table", "tree", "lamp", "crate", "wall", "pine", "bush", "rock", "platform", "pillar"]
    assert [CATALOGUE.numbered(index).name for index in range(len(numbered))] == numbered
    assert [solid.size for solid in CATALOGUE["crate"].solids] == [(1, 1, 1)]
    assert [solid.size for solid in CATALOGUE["wall"].solids] == [(4, 5, 0.4)]
