"""Cross-sections whose shapes are known from geometry."""

import math

import numpy as np
import pytest
from pyglm import glm
from pytest import approx

from warpgarden_shared.geometry import NO_TURN, UP, Box, Vec, smallest_rotation
from warpgarden_shared.visibility.occluders import PADDING, box_row, cross_sections
from warpgarden_shared.zones.shape import Room

ON_A_CORNER = smallest_rotation(glm.normalize(Vec(1)), UP)


@pytest.mark.parametrize(
    ("rotation", "rise", "area"),
    [
        (NO_TURN, 0.5, 4),
        (ON_A_CORNER, 0, 3 * math.sqrt(3)),
        (ON_A_CORNER, 1 / math.sqrt(3), 2 * math.sqrt(3)),
        (ON_A_CORNER, math.sqrt(3), 0),
        (NO_TURN, 1.5, 0),
    ],
    ids=["a square", "a hexagon", "a triangle through three corners", "touching one corner", "over it"],
)
def test_a_cube_is_cut_into_an_anticlockwise_polygon_with_planes_that_face_out(rotation, rise, area):
    cut = cross_sections(Room(), [box_row(Box(Vec(3, 2, -1), Vec(1 - PADDING), rotation))], 2 + rise)
    assert np.cross(cut.corners, cut.corners[cut.next_edges])[:, 1].sum() / 2 == approx(area)
    assert (cut.planes @ (3, 0, -1, 1) < 0).all()
