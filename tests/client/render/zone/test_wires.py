from dataclasses import replace
from itertools import pairwise

import numpy as np
from pyglm import glm
from pytest import approx

from tests.client import maps
from tests.client.mechanisms import flipped, having, item
from tests.client.pictures import differing, looking
from tests.hills import ahead, shaped, zone_of
from tests.scenes import applied, at, planet, room
from warpgarden_client.render.budget import Budget
from warpgarden_client.render.gl.instances import INSTANCE_BYTES
from warpgarden_client.render.scene import PendingWire, Scene
from warpgarden_client.render.zone.wires import ARC_STRETCHES, MAX_DRAWN, Wires, trail_points
from warpgarden_shared.geometry import Vec
from warpgarden_shared.zones.zone import Edit

LEVER = having(room(), "lever", (-9, 0, 0))
UNWIRED, WIRED = (having(LEVER, "relay", (9, 0, 0), wires) for wires in ((), (1,)))
MIDDLE = looking("lab", (0, 3, 2.5), (0, 1, 0))  # it shows neither end


def gold(picture):
    return ((picture[..., 0] > 230) & (picture[..., 1] > 180) & (picture[..., 2] < 130)).sum()


def test_a_trail_shows_and_lights_while_its_source_is_on(draw):
    bare, off, on = (draw(Scene({"lab": it}, MIDDLE)) for it in (UNWIRED, WIRED, flipped(WIRED, 1)))
    assert differing(bare, off) > 0.002 and gold(off) == 0 < gold(on)
    assert differing(bare, draw(Scene({"lab": WIRED.edited(Edit(removed=(1,)))}, MIDDLE))) == 0


def test_a_builder_sees_arcs_and_the_wire_that_is_being_drawn(draw):
    level = looking("lab", (0, 2.8, 4), (0, 3.5, 0))
    bare, wired = Scene({"lab": UNWIRED}, level), Scene({"lab": WIRED}, level)
    assert differing(draw(bare), draw(wired)) == 0 < differing(draw(bare), draw(replace(wired, show_wires=True)))
    for allowed, channel in ((True, 1), (False, 0)):
        picture = draw(replace(bare, pending_wire=PendingWire("lab", LEVER.items[1], Vec(9, 0, 0), allowed)))
        assert picture[abs(picture - draw(bare)).max(axis=2) > 60].mean(axis=0).argmax() == channel


def test_the_map_shows_wires(from_above):
    bare, wired = (from_above(maps.scene_of(it, at(it, 0, 0, 5))) for it in (UNWIRED, WIRED))
    rows, columns = (abs(bare - wired).max(axis=2) > 16).nonzero()
    assert (rows.mean(), columns.min(), columns.max()) == approx((70, 30, 210), abs=5)


def test_a_trail_follows_round_ground_even_to_the_far_side():
    for end in (Vec(20, 0, 0), Vec(0, -20, 0)):
        points = trail_points(planet(), Vec(0, 20, 0), end)
        assert glm.distance(points[-1], end) < 0.05
        assert all(20 < glm.length(a + b) / 2 < 20.05 for a, b in pairwise(points))


def test_a_trail_climbs_over_a_floor_and_passes_under_a_wall():
    zone = having(having(room(), "floor", (0, 0, 0)), "wall", (0, 0, 4))
    points = np.array([it.to_tuple() for it in trail_points(zone, Vec(0, 0, -5), Vec(0, 0, 7))])
    assert points[points[:, 1] > 0.1] == approx(np.array([(0, 0.22, -1), (0, 0.22, 1)]), abs=0.08)


def test_of_a_thousand_wires_only_the_nearest_are_made_and_only_as_time_allows():
    zone = applied(LEVER, Edit(added=tuple(item(LEVER, "relay", (it % 30, 0, it // 30), (1,)) for it in range(1000))))
    wires, budget = Wires(zone), Budget()

    def count():
        off, on = wires.ribbons(zone, np.ones(1000, bool), Vec(), budget, arcs=True)
        return len(off + on) / INSTANCE_BYTES / ARC_STRETCHES

    budget.begin_frame(0.01)
    assert 0 < count() < MAX_DRAWN
    budget.begin_frame(0)
    assert count() == MAX_DRAWN


def test_a_trail_goes_over_a_hill():
    planet = shaped((ahead(5), "raise", 4, 2))
    points = trail_points(zone_of(planet), ahead(0), ahead(10))
    assert all(0 < planet.height(it) < 0.1 for it in points) and max(map(planet.altitude, points)) > 1.9
