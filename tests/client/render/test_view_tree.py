import math

import numpy as np
import pytest
from pytest import approx

from tests.client.pictures import looking
from tests.scenes import end, linked, planet, room
from warpgarden_client.render.view_tree import MAX_VIEWS, build_view_tree
from warpgarden_shared.geometry import xyz

LAB = room((40, 12, 10))


def corridor(zones, x):
    return linked(zones, end(LAB, (x, 2, -5), (0, 0, 1), (0, 1, 0)), end(LAB, (x, 2, 5), (0, 0, -1), (0, 1, 0)))


def views(root):
    for view in filter(None, root.portals.values()):
        yield view
        yield from views(view)


@pytest.mark.parametrize("depth", [1, 3, 7])
def test_a_corridor_recurses_to_the_depth_and_each_level_is_as_small_as_perspective_makes_it(depth):
    chain = list(views(build_view_tree(corridor(LAB, 0), looking("lab", (0, 2, 0), (0, 2, -5)), 2, depth)))
    assert [view.depth for view in chain] == list(range(1, depth + 1))
    for view in chain:
        half_height = 2 / (10 * view.depth - 5) / math.tan(math.radians(30))
        assert view.rect == approx((-half_height / 4, -half_height, half_height / 4, half_height))
        assert xyz(view.camera.eye) == approx((0, 2, 10 * view.depth), abs=1e-9)
    assert list(chain[-1].portals.values()) == [None]


def test_portals_behind_the_camera_or_under_the_horizon_cost_no_view():
    assert not build_view_tree(corridor(LAB, 0), looking("lab", (3, 2, 0), (20, 2, 0)), 2, 7).portals
    moon = planet()
    atlas = linked(
        moon, end(moon, (0, -22, 0), (0, 0, 1), (0, -1, 0), 1), end(moon, (0, -20, 0), (0, -1, 0), (1, 0, 0))
    )
    assert not build_view_tree(atlas, looking("moon", (0, 25, 3), (0, -22, 0)), 2, 7).portals


def test_many_pairs_share_a_budget_that_goes_to_the_largest_first():
    atlas = LAB
    for x in np.arange(-18, 19, 2.0):
        atlas = corridor(atlas, float(x))
    root = build_view_tree(atlas, looking("lab", (0, 2, 4), (0, 2, -5)), 2, 7)
    planned = list(views(root))
    left_out = [view.rect_of(it).area for view in [root, *planned] for it, beyond in view.portals.items() if not beyond]
    assert len(planned) == MAX_VIEWS and left_out
    assert max(left_out) <= min(view.rect.area for view in planned) + 1e-12
