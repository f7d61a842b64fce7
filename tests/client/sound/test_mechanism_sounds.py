from dataclasses import replace

import pytest
from pytest import approx

import warpgarden_assets
from tests.client.mechanisms import flipped, flying, having, item
from tests.client.pictures import looking
from tests.scenes import CATALOGUE, applied, end, linked, planet, room
from warpgarden_client.render.scene import Scene
from warpgarden_client.sound.soundscape import Soundscape
from warpgarden_shared.zones.zone import Edit

LISTENER = looking("lab", (0, 1.6, 5), (0, 1.6, 0))


def scene_of(zone, *avatars):
    return Scene({"lab": zone}, LISTENER, avatars)


def heard(*scenes, seconds=0.5):
    """The sounds of each scene after the first."""
    soundscape = Soundscape()
    return [soundscape.update(it, 0, [], seconds)[0] for it in scenes][1:]


def names(*scenes, seconds=0.5):
    return [sound.name for sounds in heard(*scenes, seconds=seconds) for sound in sounds]


@pytest.mark.parametrize("kind", [it.name for it in CATALOGUE if it.traits.has_state])
def test_every_mechanism_has_a_sound_that_ships_and_makes_it_once(kind):
    zone = having(room(), kind)
    first, again, back = heard(*map(scene_of, (zone, flipped(zone, 1), flipped(zone, 1), zone)))
    assert len(first) == 1 and not again and back != first
    assert all((warpgarden_assets.SOUNDS / f"{it.name}.wav").exists() for it in first + back)


def test_chimes_play_their_notes_together():
    zone = having(having(room(), "chime", note="G"), "chime", (1, 0, 0), note="high C")
    (chord,) = heard(scene_of(zone), scene_of(flipped(zone, 1, 2)))
    assert sorted(it.pitch for it in chord) == approx([3 / 2, 2], rel=0.002)


def test_a_door_is_heard_through_a_portal_from_that_side():
    lab, moon = room(), having(planet(), "door", (0, 20, 0))
    ends = end(lab, (20, 2, 5), (-1, 0, 0), (0, 1, 0)), end(moon, (0, 22, -2), (0, 0, 1), (0, 1, 0))
    atlas = linked({"lab": lab, "moon": moon}, *ends)
    ((sound,),) = heard(Scene(atlas, LISTENER), Scene(atlas | {"moon": flipped(atlas["moon"], 1)}, LISTENER))
    assert sound.name == "door_open" and sound.gains.right > 2 * sound.gains.left


def test_two_hundred_blinking_things_make_few_sounds_and_do_not_drown_the_finish():
    zone = having(room(), "finish", (0, 0, -15))
    kinds = ("relay", "lamp", "door", "chime")
    zone = applied(zone, Edit(added=tuple(item(zone, kinds[it % 4], (it % 15, 0, it // 15)) for it in range(200))))
    states = [flipped(zone, *range(2, 202) if tick % 2 else (), *[1] * (tick > 80)) for tick in range(91)]
    sounds = names(*map(scene_of, states), seconds=1 / 30)
    assert 15 < len(sounds) <= 30 and sounds.count("finish") == 1


def test_a_launch_sounds_once_and_a_pad_that_is_off_never():
    zone = having(room(), "launch_pad", speed=20.0, angle=30.0)
    flight = [flying((0, 1 + 10 * it, -17.3 * it), (0, 10 - 20 * it, -17.3)) for it in (0.03, 0.06, 0.09, 0.4)]
    assert names(scene_of(zone), *(scene_of(zone, it) for it in flight)) == ["launch"]
    assert names(scene_of(off := flipped(zone, 1)), *(scene_of(off, it) for it in flight)) == []


def test_being_sent_back_from_a_live_hazard_sounds():
    zone = having(room(), "hazard")
    on_it, beside, away = (flying((x, 1, 0), own=True) for x in (0, 0.1, 8))
    assert names(*(scene_of(zone, it) for it in (away, on_it, beside, away)), seconds=0.03) == ["caught"]
    assert names(scene_of(off := flipped(zone, 1), on_it), scene_of(off, away)) == []


def test_a_replay_has_no_footsteps():
    runner = flying((0, 0.9, 0), (5, 0, 0))
    runner = runner._replace(motion=runner.motion._replace(grounded=True))
    live = scene_of(room(), runner)
    replay = replace(live, avatars=(runner._replace(is_replay=True),))
    assert (names(live, live), names(replay, replay)) == (["step_floor"], [])
