import math
import re
from concurrent.futures import Executor, Future
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from tests.client.mechanisms import flipped, having
from tests.client.pictures import looking
from tests.scenes import end, linked, planet, room
from warpgarden_client.render.scene import Scene
from warpgarden_client.sound.mixer import RATE
from warpgarden_client.sound.music import instruments, notation, selection, synthesiser
from warpgarden_client.sound.music.playback import Level, Playback
from warpgarden_client.sound.music.synthesiser import BLOCK
from warpgarden_client.sound.spatialization import StereoGain
from warpgarden_shared.gameplay.jukeboxes import DANCE_TEMPO
from warpgarden_shared.zones.behaviours import TUNES
from warpgarden_shared.zones.climate import DAWN, DUSK, Sky

QUIET = ("day", "dusk", "night", "rain")
DANCES = tuple(map(selection.file_of, TUNES))
LISTENER = looking("lab", (0, 1.6, 5), (0, 1.6, 0))
FULL = Level(StereoGain(1, 1), 0.001)
READ = 960  # frames
TODAY = 1_800_000_000  # on a server's clock
EXAMPLE = re.search(r"```toml\n(.*?)```", (Path(__file__).parents[3] / "docs/howto/music.md").read_text(), re.S)[1]


class AtOnce(Executor):
    def __init__(self):
        self.jobs = 0

    def submit(self, job, /, *arguments):
        self.jobs += 1
        (future := Future()).set_result(job(*arguments))
        return future


def rendered(name, start, frames):
    numbers = range(start // BLOCK, (start + frames) // BLOCK + 1)
    return np.concatenate([synthesiser.render(name, it) for it in numbers])[start % BLOCK :][:frames]


def gains(scene):
    return {name: math.hypot(*it.gains) for name, it in selection.levels(scene).items() if max(it.gains)}


def test_the_manuals_piece_is_read_as_it_says():
    piece = notation.parse(EXAMPLE)
    assert piece.seconds == approx(3 * 32 * 60 / 72)
    assert [it.pitch for it in piece.notes[:10]] == [48, 55, 64, 55, 60, 53, 57, 60, 57, 65]
    flute = [(it.start * 72 / 60, it.pitch) for it in piece.notes if it.instrument == "flute"]
    assert np.array(flute[:5]) == approx(np.array([(32, 76), (33.5, 74), (34, 72), (36, 69), (40, 76)]))


@pytest.mark.parametrize(
    ("right", "wrong", "error"),
    [("a4:3", "a4:2", "Bar 2 of tune has 3 beats"), ("a4:3", "h4:3", "'h4' is no note"), ("e:tune", "e", "is no part")],
)
def test_a_slip_in_a_piece_is_named(right, wrong, error):
    with pytest.raises(ValueError, match=error):
        notation.parse(EXAMPLE.replace(right, wrong))


def test_pieces_that_are_heard_together_share_a_scale_and_a_beat():
    assert len({notation.load(it)[:2] for it in QUIET}) == 1
    played = {note.pitch % 12 for name in (*QUIET, "course") for note in notation.load(name).notes}
    assert played == {0, 2, 4, 5, 7, 9, 11}
    for piece in map(notation.load, DANCES):
        assert {it.start * DANCE_TEMPO / 60 % 1 for it in piece.notes if it.instrument == "kick"} == {0}


@pytest.mark.parametrize("instrument", instruments.INSTRUMENTS)
def test_a_note_is_in_tune_and_neither_clicks_nor_aliases(instrument):
    wave = instruments.sound_of(instrument, 93, 1.0)
    spectrum, hertz = np.abs(np.fft.rfft(wave)), np.fft.rfftfreq(len(wave), 1 / RATE)
    assert hertz[spectrum.argmax()] == approx(1760, rel=0.003)
    assert spectrum[(hertz > 14_000) | (hertz < 300)].max() < spectrum.max() / 3_000
    assert abs(wave[[0, -1]]).max() < 1e-6


@pytest.mark.parametrize("name", [*QUIET, "course", *DANCES])
def test_a_piece_sounds_the_same_across_its_seam_wherever_the_blocks_fall(name):
    length = round(notation.load(name).seconds * RATE)
    first, later = (rendered(name, it * length - 4_000, 30_000) for it in (1, 5_000_001))
    assert 0.02 < abs(first).max() < 0.9 and abs(first - later).max() < 1e-3


@pytest.mark.parametrize(
    ("zone", "sky", "piece"),
    [
        ("moon", Sky(), "day"),
        ("moon", Sky(DUSK), "dusk"),
        ("moon", Sky(DAWN), "dusk"),
        ("moon", Sky(0.95), "night"),
        ("moon", Sky(0.95, rain=1), "rain"),
        ("copy:1", Sky(rain=1), "course"),
    ],
)
def test_the_piece_follows_the_sky(zone, sky, piece):
    assert selection.piece_of(zone, sky) == piece


def joined(lab, moon):
    ends = end(lab, (20, 2, 5), (-1, 0, 0), (0, 1, 0)), end(moon, (0, 22, -2), (0, 0, 1), (0, 1, 0))
    return linked({"lab": lab, "moon": moon}, *ends)


def test_the_far_sides_piece_grows_toward_a_portal_and_going_through_makes_no_jump():
    atlas, skies = joined(room(), planet()), {"moon": Sky(0)}
    far, near, before = (
        gains(Scene(atlas, looking("lab", (x, 2, 5), (21, 2, 5)), skies=skies)) for x in (5, 16, 19.99)
    )
    after = gains(Scene(atlas, looking("moon", (0, 22, -1.99), (0, 22, 5)), skies=skies))
    assert far.keys() == {"day"} and 0 < near["night"] < before["night"]
    assert before == approx(after, abs=0.01)


def test_a_jukebox_drowns_the_quiet_music_and_a_farther_jukebox_and_is_heard_through_a_portal():
    lab = having(having(room(), "jukebox"), "jukebox", (0, 0, -10), tune="Moon Boogie")
    assert gains(Scene({"lab": lab}, LISTENER)).keys() == {"day"}
    assert gains(Scene({"lab": flipped(lab, 1, 2)}, LISTENER)).keys() == {"garden_party"}
    assert gains(Scene({"lab": flipped(lab, 1).with_skips(((1, 1),))}, LISTENER)).keys() == {"coconut_hop"}
    atlas = joined(room(), flipped(having(planet(), "jukebox", (0, 20, 0)), 1))
    left, right = selection.levels(Scene(atlas, LISTENER))["garden_party"].gains
    assert right > 2 * left > 0


def test_a_wall_or_a_shut_door_quietens_a_jukebox_and_its_own_cabinet_does_not():
    lab = flipped(having(room(), "jukebox"), 1)
    door = having(lab, "door", (0, 0, 2))
    clear, walled, shut, opened = (
        gains(Scene({"lab": it}, LISTENER))["garden_party"]
        for it in (lab, having(lab, "wall", (0, 0, 2)), door, flipped(door, 1, 2))
    )
    assert clear == opened > 1 and walled == shut and 0.1 < walled < clear / 2


def test_playing_joins_a_tune_by_the_clock_and_keeps_to_it_through_jitter_and_a_jump():
    now = TODAY + 33.25
    playback = Playback(lambda: now, AtOnce())
    start, heard = round(now * RATE), []
    for number in range(200):
        late = 0.06 * (number % 7 == 3) + 0.1 * (number >= 100)  # the clock is put right halfway
        now = (start + number * READ) / RATE + late
        playback.play({"garden_party": FULL})
        heard.append(playback.read(READ))
    heard, tune = np.concatenate(heard), rendered("garden_party", start, 200 * READ + RATE // 10)
    assert abs(heard - tune[: len(heard)])[READ : 100 * READ].max() < 1e-5
    assert abs(heard[-20 * READ :] - tune[-20 * READ :]).max() < 1e-5


def test_playing_is_back_on_the_beat_a_quarter_of_a_second_after_the_device_has_stalled():
    start = now = TODAY + 33
    playback = Playback(lambda: now, AtOnce())
    for number in range(18):
        now = start + number * READ / RATE + 0.25 * (number >= 5)
        playback.play({"garden_party": FULL})
        heard = playback.read(READ)
    assert abs(heard - rendered("garden_party", round(now * RATE), READ)).max() < 1e-5


def test_a_piece_fades_out_and_is_then_rendered_no_more():
    now, worker = TODAY + 40, AtOnce()
    playback, peaks = Playback(lambda: now, worker), []
    for number in range(150):
        playback.play({"day": FULL._replace(fade_seconds=0.05)} if number < 10 else {"night": Level(StereoGain(), 1)})
        peaks.append(abs(playback.read(READ)).max())
        now += READ / RATE
    assert peaks[9] > peaks[20] > peaks[-1] == 0 and worker.jobs <= 4
