import math
from itertools import product

import numpy as np
import pytest
from pytest import approx

from tests.models import box_mesh
from tests.scenes import ADA, applied, at, path, placed, room
from warpgarden_shared.building import placement
from warpgarden_shared.errors import Refused
from warpgarden_shared.models.kinds import MODEL_BEHAVIOURS, Measured, ModelSettings, kind_of, suggested_height
from warpgarden_shared.models.mesh import Mesh
from warpgarden_shared.zones.catalogue import Catalogue

HASH = "0" * 64


def of_blocks(*blocks):
    """A mesh and its height, from boxes that are each given by the middle of their base and their size."""
    boxes = [box_mesh(size, (200, 100, 50, 255)) for _, size in blocks]
    vertices = np.concatenate([it.vertices for it in boxes])
    vertices["position"] += np.repeat([base for base, _ in blocks], 24, axis=0)
    size = np.ptp(vertices["position"], axis=0)
    vertices["position"] /= size.max()
    return Mesh(vertices, np.concatenate([it.opaque + 24 * number for number, it in enumerate(boxes)])), float(size[1])


def kind(name, shape, **settings):
    return kind_of(HASH, shape[0], ModelSettings(name, shape[1], **settings))


CURVE = [((1.3 * math.cos(it), 1.6 + 1.3 * math.sin(it), 0), (0.4, 0.4, 0.6)) for it in np.linspace(0, math.pi, 41)]
ARCH = of_blocks(*CURVE, *(((x, 0, 0), (0.4, 1.6, 0.6)) for x in (-1.3, 1.3)))
LEGS = [((x, 0, z), (0.08, 0.72, 0.08)) for x, z in product((-0.7, 0.7), (-0.4, 0.4))]
TABLE = of_blocks(*LEGS, ((0, 0.72, 0), (1.6, 0.04, 1)), ((0.6, 0.76, 0), (0.2, 0.5, 0.2)))  # with a vase on it
TEAPOT = of_blocks(((0, 0, 0), (0.2, 0.2, 0.2)), ((0, 0.1, 0), (0.36, 0.03, 0.03)))
ARMS = [((x, 0, 0), (0.2, 0.7, 0.9)) for x in (-1, 1)]
COUCH = of_blocks(*ARMS, ((0, 0, 0), (2, 0.45, 0.9)), ((0, 0, 0.35), (2, 1, 0.2)))
HUT = of_blocks(
    *(((x, 0, 0), (0.2, 3, 6)) for x in (-2.9, 2.9)),
    *(((x, 0, 2.9), (2.4, 3, 0.2)) for x in (-1.8, 1.8)),
    ((0, 2.2, 2.9), (2, 0.8, 0.2)),
    ((0, 0, -2.9), (6, 3, 0.2)),
    ((0, 3, 0), (6, 0.2, 6)),
)


def walked(zone, x):
    """Where one is after walking at what stands at (10, 0, 0), from its +Z side."""
    return path(at(zone, 10 + x, 0, 4), zone, 2, forward=1)[-1].position


def room_with(kind, *others):
    return placed(room(catalogue=Catalogue([kind, *others])), kind.name, (10, 0, 0))[0]


@pytest.mark.parametrize("turn", [0, 180, 20])
def test_one_walks_under_an_arch_but_not_through_its_pillar(turn):
    zone = room_with(kind("arch", ARCH, turn=turn))
    assert walked(zone, 0).z < -4
    assert turn == 20 or walked(zone, 1.3).z == approx(0.7, abs=0.02)


def test_one_walks_in_at_a_huts_door_as_far_as_its_back_wall():
    zone = room_with(kind("hut", HUT))
    assert walked(zone, 0).z == approx(-2.4, abs=0.1) and walked(zone, 2).z == approx(3.4, abs=0.02)


def test_a_teapot_stands_exactly_on_a_tables_top():
    zone = room_with(kind("table", TABLE), kind("teapot", TEAPOT))
    assert len(zone.catalogue["teapot"].solids) < 3
    for x in (9.4, 10, 10.2):
        assert placed(zone, "teapot", (x, 2, 0.1))[1].position == approx((x, 0.76, 0.1), abs=1e-3)


def test_what_is_not_solid_is_walked_through_and_can_still_be_removed():
    zone = room_with(kind("hut", HUT, solid=False))
    assert walked(zone, 2).z < -4
    assert not applied(zone, placement.remove(zone, ADA, [1])).passable


def test_a_box_is_one_solid_in_its_own_colour_and_turns_anticlockwise():
    made = kind("Crate", of_blocks(((0, 0, 0), (2, 1, 0.5))), turn=90)
    assert (made.name, made.mesh.scale, made.parts[0].colour) == ("crate", 2, "#c86432")
    assert [(it.at, it.size) for it in made.solids] == [((0, 0.5, 0), (0.5, 1, 2))]
    assert max(kind("table", TABLE, turn=90).solids, key=lambda it: it.at[1]).at[2] == approx(-0.6, abs=0.03)


def test_seats_are_on_the_cushion_and_a_lamp_shines_where_it_glows():
    assert kind("couch", COUCH, behaviour="seat").seats == ((-0.375, 0.45, -0.2), (0.375, 0.45, -0.2))
    mesh, height = of_blocks(((0, 0, 0), (0.4, 2, 0.4)), ((0, 1, 0), (0.5, 0.2, 0.5)))
    mesh.vertices["emission"][24:] = (0, 0, 90)
    lamp = kind("lamp", (mesh, height), behaviour="lamp")
    assert (lamp.behaviour, lamp.lights[0].at, lamp.lights[0].colour) == ("lamp", (0, 1.1, 0), "#0000ff")
    assert [kind("a", COUCH, behaviour=it).behaviour for it in MODEL_BEHAVIOURS[2:]] == list(MODEL_BEHAVIOURS[2:])


def test_a_flat_model_lies_under_other_things():
    mesh = box_mesh((1, 0, 1))
    assert kind("rug", (mesh, suggested_height(mesh, 2, "door_mat"))).solids[0].size == (2, 0.02, 2)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"height": 8}, "to 7.27 m high, not 8 m"),
        ({"height": math.nan}, "not nan m"),
        ({"name": "a/b"}, "name is 1 to 40 letters"),
        ({"price": -1}, "price"),
        ({"behaviour": "bed"}, "no behaviour 'bed'"),
    ],
)
def test_a_wrong_setting_is_named(settings, words):
    with pytest.raises(Refused, match=words):
        kind_of(HASH, COUCH[0], ModelSettings("couch")._replace(**settings))


@pytest.mark.parametrize(
    ("name", "metres", "height"),
    [("building-small-a", 1, 6), ("chairDesk", 0.9, 0.9), ("thing", 3, 3), ("thing", 180, 1.8), ("thing", 1e-4, 1)],
)
def test_a_size_is_suggested_by_the_name_or_the_units(name, metres, height):
    assert suggested_height(box_mesh(), metres, name) == approx(height)


def test_a_packs_models_keep_their_proportions():
    pack = [Measured(name, box_mesh(), it) for name, it in (("house", 1), ("shop", 1.2), ("tree", 0.5), ("thing", 0.1))]
    assert [suggested_height(it.mesh, it.metres, it.name, pack) for it in pack] == approx([6, 7.2, 3, 0.6])
