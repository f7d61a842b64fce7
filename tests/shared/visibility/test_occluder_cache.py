"""Building occluders in steps, and keeping them across edits."""

from itertools import count
from random import Random

import numpy as np
import pytest
from pytest import approx

from tests.scenes import applied, at, direction, end, linked, planet, room, with_item
from warpgarden_shared.geometry import UP, Vec, xyz, xyzw
from warpgarden_shared.visibility import occluder_cache
from warpgarden_shared.visibility.line_of_sight import LineOfSight
from warpgarden_shared.visibility.occluder_cache import BOXES_PER_STEP, MAX_AREAS, OccluderCache
from warpgarden_shared.visibility.occluders import cross_sections
from warpgarden_shared.zones.zone import Edit, Item

ANGLES = np.radians(np.arange(360))


def with_lamps(zone, number, spread, feet=None):
    random, shape, feet = Random(0), zone.shape, feet or zone.shape.home
    offsets = (Vec(random.uniform(-spread, spread), 0, random.uniform(-spread, spread)) for _ in range(number))
    points = (shape.ground(feet + shape.upright(feet) * offset) for offset in offsets)
    lamps = (Item(0, "lamp", zone.name, xyz(point), xyzw(shape.upright(point))) for point in points)
    return applied(zone, Edit(added=tuple(lamps)))


def steps(number):
    """A `may_work` that allows so many steps."""
    asked = count()
    return lambda: next(asked) < number


def depths(line_of_sight, zone, may_work=lambda: True):
    body = at(zone, 0, 0, 0)
    regions = line_of_sight.regions_if_ready({}, zone, body.eye, body.frame, 10, may_work)
    return regions and regions[0].cast(ANGLES).far.tolist()


@pytest.fixture
def cuts(monkeypatch):
    """The item of each box, for each batch of boxes that is cut."""
    batches = []

    def recorded(shape, boxes, level):
        batches.append([item for *_, item in boxes if item])
        return cross_sections(shape, boxes, level)

    monkeypatch.setattr(occluder_cache, "cross_sections", recorded)
    return batches


def test_one_step_a_call_does_bounded_work_and_comes_to_the_same_result(cuts):
    lab, line_of_sight = with_lamps(room(), 400, 12), LineOfSight()
    for _ in range(100):
        before = len(cuts)
        result = depths(line_of_sight, lab, steps(1))
        assert sum(map(len, cuts[before:])) <= BOXES_PER_STEP
        if result:
            break
    assert sorted(item for batch in cuts for item in batch) == sorted(lab.items)  # each once
    assert result == depths(LineOfSight(), lab) == depths(line_of_sight, lab, steps(0))


def test_after_an_edit_only_what_changed_is_cut_and_nothing_stale_is_given_out(cuts):
    lab, line_of_sight = with_lamps(room(), 400, 8), LineOfSight()
    before = depths(line_of_sight, lab)
    moved = lab.items[1]._replace(position=(0.7, 0, 0.7))
    edited = lab.edited(Edit(removed=tuple(range(1, 200)), added=(moved,)))
    cuts.clear()
    assert depths(line_of_sight, edited, steps(0)) is None
    after = depths(line_of_sight, edited)
    assert [item for batch in cuts for item in batch] == [1]
    assert after == approx(depths(LineOfSight(), edited)) and after != before


def test_a_walker_s_next_area_cuts_only_what_the_last_one_lacked(cuts):
    lab, cache = with_lamps(room((99, 6, 99)), 1000, 45), OccluderCache()
    first = set(cache.around(lab, Vec(), 1.6, 10, lambda: True).items.tolist())
    cuts.clear()
    second = cache.around(lab, Vec(8, 0, 0), 1.6, 10, lambda: True).items.tolist()
    assert {item for batch in cuts for item in batch} == set(second) - first != set(second) - {0}
    assert sorted(second) == sorted(OccluderCache().around(lab, Vec(8, 0, 0), 1.6, 10, lambda: True).items.tolist())


def test_a_zone_that_is_edited_between_all_calls_still_gets_ready():
    lab, line_of_sight = with_lamps(room(), 1500, 12), LineOfSight()
    assert depths(line_of_sight, lab, steps(20)) is None
    for number in range(10):
        lab = with_item(lab, "pillar", (number - 5, 0, 2))
        result = depths(line_of_sight, lab, steps(20))
    assert result == approx(depths(LineOfSight(), lab))


def test_nothing_shows_beyond_a_portal_until_the_occluders_there_are_ready():
    lab, line_of_sight = room((16, 8, 16)), LineOfSight()
    atlas = linked(lab, end(lab, (0, 2, -8), (0, 0, 1), UP), end(lab, (8, 2, 0), (-1, 0, 0), UP))
    body, point = at(lab, 0, 0, -5), np.array([(6, 1, 0)])
    line_of_sight.regions(atlas, atlas["lab"], body.eye, body.frame, 10)
    for allowed, shows in ((0, False), (100, True), (0, True)):
        _, beyond, *_ = line_of_sight.regions_if_ready(atlas, atlas["lab"], body.eye, body.frame, 10, steps(allowed))
        assert beyond.sees(point, 0.3, 0, 90).tolist() == [shows]


def test_areas_that_wait_their_turn_push_out_none_that_is_ready():
    lab, cache = room(), OccluderCache()
    ready = cache.around(lab, Vec(), 1.6, 10, lambda: True)
    for number in range(MAX_AREAS + 1):
        assert cache.around(lab, Vec(), 1.6, 11 + number, steps(0)) is None
    assert cache.around(lab, Vec(), 1.6, 10, steps(0)) is ready


@pytest.mark.parametrize("number", [60, 2000], ids=["by scanning the items", "through the grid"])
@pytest.mark.parametrize("radius", [None, 6, 40])
def test_every_item_in_reach_is_found(radius, number):
    zone, feet = (planet(radius), direction(Random(3)) * radius) if radius else (room((99, 6, 99)), Vec(-11, 0, 3))
    zone, reach = with_lamps(zone, number, 20, feet), min(10, radius or 10)
    found = OccluderCache().around(zone, feet, 1.6, reach, lambda: True).items.tolist()
    in_reach = {it.id for it in zone.items.values() if np.linalg.norm(np.subtract(it.position, xyz(feet))) < reach}
    assert in_reach and in_reach <= set(found)
