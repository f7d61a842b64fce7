import re
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from pytest import approx

from tests.client import maps
from tests.client.mechanisms import flipped, flying, having
from tests.client.pictures import differing, looking
from tests.scenes import CATALOGUE, at, planet, room, with_item
from warpgarden_client.render.lights.lamps import Lamps
from warpgarden_client.render.meshes.pieces import piece_mesh, pieces_of, rotated
from warpgarden_client.render.scene import Scene
from warpgarden_client.render.zone.item_states import MOVE_SECONDS, ItemStates, runs_of
from warpgarden_shared.geometry import Vec, turned, xyzw
from warpgarden_shared.zones.catalogue import Catalogue

LAB = room((12, 6, 12))


def states_of(zone):
    runs = [run for it in zone.items.values() for run in runs_of(zone.catalogue[it.kind], [it])]
    return ItemStates(runs, zone.flipped), [piece for piece, _ in runs]


def moving_corners(states, pieces):
    rows = zip(pieces, states.instances, states.shown, strict=True)
    return np.concatenate(
        [rotated(row[None, 3:7], piece_mesh(it)[:, :3]) + row[:3] for it, row, shown in rows if shown and it.movement]
    )


def seen(zone, reach=4.0, **fields):
    return Scene({zone.name: zone}, looking("lab", (0.3 * reach, 0.6 * reach, -reach), (0, 0.2 * reach, 0)), **fields)


@pytest.mark.parametrize("kind", [it for it in CATALOGUE if it.traits.has_state], ids=lambda kind: kind.name)
def test_every_mechanism_looks_different_on_and_off(draw, kind):
    zone, reach = having(LAB, kind.name), 1.5 * kind.reach
    assert differing(draw(seen(zone, reach)), draw(seen(flipped(zone, 1), reach))) > 0.001


def test_a_doors_leaves_swing_apart_over_time_and_back():
    states, pieces = states_of(with_item(LAB, "door", (3, 0, 1), xyzw(turned(90))))  # it lies along Z

    def gap():
        return 2 * abs(moving_corners(states, pieces)[:, 2] - 1).min()

    gaps = [gap()]
    states.switch(frozenset({1}))
    for share in (0.5, 1, 5):
        states.advance(share * MOVE_SECONDS)
        gaps.append(gap())
    assert gaps[0] < 0.01 < gaps[1] < 1.1 < gaps[2] == gaps[3]
    assert moving_corners(states, pieces)[:, 0].max() == approx(3.66, abs=0.03)
    states.switch(frozenset())
    states.advance(10 * MOVE_SECONDS)
    assert states.instances == approx(states.resting)


def test_the_manuals_portcullis_rises():
    text = (Path(__file__).parents[4] / "docs/howto/kinds.md").read_text(encoding="utf-8")
    catalogue = Catalogue.from_toml({"it": re.search(r'name = "portcullis".*?(?=```)', text, re.DOTALL)[0].encode()})
    zone = flipped(having(room(catalogue=catalogue), "portcullis"), 1)
    assert moving_corners(*states_of(zone))[:, 1].min() == approx(2.8)


def test_only_a_locked_door_has_a_lock(draw):
    assert differing(draw(seen(having(LAB, "door"), 2)), draw(seen(having(LAB, "door", locked=True), 2))) > 0.003


def test_a_kind_with_no_states_is_one_piece_besides_its_glass():
    assert {sum(not it.pane for it in pieces_of(kind)) for kind in CATALOGUE if not kind.behaviour} == {1}


def test_a_change_of_state_builds_and_uploads_nothing_anew(context):
    from warpgarden_client.render.zone_batch import ZoneBatch

    zone = having(having(having(LAB, "door"), "relay", (2, 0, 0), wires=(1,)), "bridge", (4, 0, 0))
    batch = ZoneBatch(zone)
    kept, shelter = dict(vars(batch)), batch.states.shelter
    with patch("pyglet.gl.glBufferData") as upload:
        batch.update(flipped(zone, 1, 2))
        batch.states.advance(1)
    assert [name for name, it in vars(batch).items() if it is not kept[name]] == ["zone"] and not upload.called
    assert batch.states.shelter is shelter
    batch.update(flipped(zone, 3))
    assert batch.states.shelter is not shelter


def test_a_lamp_that_is_off_has_no_light_and_no_halo():
    zone = having(having(planet(), "lamp", (0, 20, 0)), "campfire", (20, 0, 0))
    lamps, found = Lamps((CATALOGUE[it.kind], [it]) for it in zone.items.values()), []
    for off in ((), (1,), (1, 2), ()):
        lamps.switch(flipped(zone, *off))
        chosen = lamps.choose(Vec(), Vec(), 6, 1, 0)
        found.append(chosen and (chosen.uniforms["lamp_count"], len(chosen.halos) // 56))
    assert found == [(2, 2), (1, 1), None, (2, 2)]


def test_what_is_behind_a_field_shows_through_it(draw):
    field, camera = having(LAB, "field"), looking("lab", (0, 1, -2), (0, 1, 0))
    empty, crate = (
        draw(Scene({"lab": it}, camera))[60:75, 90:102] for it in (field, having(field, "crate", (0, 0, 1)))
    )
    assert differing(empty, crate, 12) > 0.5


def test_a_launch_pad_kicks_only_when_it_throws(draw):
    zone = having(LAB, "launch_pad", speed=10.0, angle=90.0)
    below = Scene({"lab": zone}, looking("lab", (3, 0.3, 0), (0, 0.3, 0)))
    jumping, thrown = (draw(replace(below, avatars=(flying((0, 2, 0), (0, it, 0)),))) for it in (4, 9.5))
    assert differing(jumping, thrown) > 0.005


@pytest.mark.parametrize("kind", ["door", "field", "plate", "launch_pad", "bridge", "hazard"])
def test_the_map_shows_a_mechanisms_state(from_above, kind):
    zone = having(LAB, kind, (0, 0, 3))  # behind the viewer, so that only its own shapes differ
    resting, switched = (from_above(maps.scene_of(it, at(it, 0, 0, 0))) for it in (zone, flipped(zone, 1)))
    assert (abs(resting - switched).max(axis=2) > 16).sum() >= 8


def test_a_replay_is_see_through_and_casts_no_shadow(draw):
    empty, solid, replay = (
        draw(seen(LAB, avatars=it)) for it in ((), (flying((0, 0.9, 0)),), (flying((0, 0.9, 0), is_replay=True),))
    )
    assert 0.005 < differing(empty, replay, 6) < 0.9 * differing(empty, solid, 6)
    behind = draw(seen(having(LAB, "dark_panel"), avatars=(flying((0, 0.9, 0), is_replay=True),)))
    assert abs(behind - replay)[56, 96].max() > 10
