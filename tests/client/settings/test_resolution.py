import math
from itertools import groupby
from random import Random

import pytest

from warpgarden_client.settings.resolution import SCALES, ResolutionScale


class Machine:
    """It takes some milliseconds for each frame, and more in proportion to the pixels."""

    def __init__(self, vsync=False):
        self.now, self.vsync, self.random = 0.0, vsync, Random(0)
        self.resolution = ResolutionScale(lambda: self.now)
        self.frame = 0.0

    def play(self, seconds, fixed, pixels, jitter=0.1):
        """The scales that it goes through meanwhile."""
        scales, end = [], self.now + seconds
        while self.now < end:
            scales.append(scale := self.resolution.next_frame())
            self.frame = (fixed + pixels * scale**2) / 1000 * self.random.uniform(1 - jitter, 1 + jitter)
            self.now += math.ceil(self.frame * 60) / 60 if self.vsync else self.frame
        return [scale for scale, _ in groupby(scales)]


def test_a_machine_that_keeps_30_frames_a_second_stays_at_full_resolution_through_hitches_and_pauses():
    machine = Machine()
    for gap in (0.4, 0.9, 5, 3600) * 3:
        assert machine.play(3, 5, 27) == [1]
        machine.now += gap


@pytest.mark.parametrize("vsync", [False, True])
def test_a_weak_machine_soon_gets_the_highest_scale_that_holds_the_rate(vsync):
    machine = Machine(vsync)
    assert machine.play(5, 8, 50) == [1, 0.8, 0.65]
    assert machine.play(600, 8, 50) == [0.65] and machine.frame < 1 / 30


@pytest.mark.parametrize("vsync", [False, True])
@pytest.mark.parametrize("fixed", [0, 10, 25, 40])
def test_no_steady_load_makes_it_oscillate(vsync, fixed):
    for pixels in range(2, 160, 5):
        machine = Machine(vsync)
        machine.play(20, fixed, pixels)
        later = machine.play(200, fixed, pixels)
        assert len(later) == len(set(later)) <= 2, pixels


def test_it_rises_again_when_the_scene_gets_lighter():
    machine = Machine()
    assert machine.play(10, 5, 200)[-1] == SCALES[-1]
    assert machine.play(20, 5, 12) == list(reversed(SCALES))


def test_the_picture_is_not_left_blurred_where_the_pixels_are_not_what_is_slow():
    machine = Machine()
    assert machine.play(600, 60, 2) == [*SCALES, 1]
    assert machine.play(10, 60, 100) == list(SCALES)


def test_a_load_that_keeps_changing_moves_it_less_and_less_often():
    machine = Machine()
    changes = [sum(len(machine.play(6, 4, pixels)) - 1 for pixels in (40, 12) * 20) for _ in range(4)]
    assert changes[0] >= 4 and max(changes[2:]) <= 2
