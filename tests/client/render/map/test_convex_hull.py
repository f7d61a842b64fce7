import numpy as np
import pytest

from warpgarden_client.render.map.convex_hull import convex_hull


def test_points_inside_on_a_side_or_repeated_are_left_out():
    points = np.array([(2, 1), (4, 0), (0, 0), (2, 0), (0, 3), (4, 0), (4, 3), (0, 1), (2, 5)], float)
    corners, area = convex_hull(points)
    assert (corners.tolist(), area) == ([[0, 0], [0, 3], [2, 5], [4, 3], [4, 0]], 4 * 3 + 4 * 2 / 2)


@pytest.mark.parametrize("points", [[(1, 1)], [(0, 0), (1, 1), (2, 2)]])
def test_a_point_or_a_line_has_no_area(points):
    assert convex_hull(np.array(points, float))[1] == 0
