from itertools import pairwise
from random import Random

import numpy as np
import pytest
from PIL import Image

from tests.client.pictures import differing, looking
from tests.client.skies import MOON, NIGHT, under
from tests.scenes import end, linked, with_item
from warpgarden_client.render.scene import Scene
from warpgarden_shared.geometry import FORWARD, Vec, aimed
from warpgarden_shared.zones.climate import Pace, Schedule, Sky
from warpgarden_shared.zones.zone import Zone

PAINTS = {"clear_day": (255, 0, 0), "clear_night": (0, 255, 0), "cloudy_day": (0, 0, 255), "cloudy_night": (0, 0, 0)}
UPWARD = looking("moon", (0, 22, 0), (0, 40, 1))


def test_the_drawn_sky_follows_the_weights_of_generated_schedules(make_draw, tmp_path):
    for name, colour in PAINTS.items():
        Image.new("RGB", (64, 32), colour).save(tmp_path / f"{name}.png")
    own = {name: str(tmp_path / f"{name}.png") for name in PAINTS}
    draw = make_draw(sky=own | {"clear_night": {"file": own["clear_night"], "exposure": 0.5}})
    random, pace, mixed = Random(1), Pace(), 0
    for _ in range(40):
        schedule = Schedule.steady(random.random(), "clear").ordered("cloudy", 0, pace)
        sky = schedule.with_hour(random.uniform(0.74, 0.83), 0, pace).sky(random.uniform(0, 70), pace)
        mixed += 0 < sky.night < 1 and 0 < sky.cloud < 1
        # At another hour, since the glow of dusk lies over the panoramas.
        shown = (np.median(draw(under(sky._replace(hour=0.5), UPWARD)), axis=(0, 1)) / 255) ** 2.2
        day, clear = 1 - sky.night, 1 - sky.cloud
        assert shown == pytest.approx((clear * day, 0.5 * clear * sky.night, sky.cloud * day), abs=0.015)
    assert mixed > 8


def test_no_picture_jumps_through_a_dusk_that_overlaps_two_changes_of_weather(draw):
    pace, camera = Pace(), looking("moon", (0, 23, 5), (0, 22, 0))
    first = Schedule.steady(0, "clear").with_hour(0.76, 0, pace).ordered("rain", 0, pace)
    second = first.ordered("clear", 40, pace)
    frames = [draw(under((first if now < 40 else second).sky(now, pace), camera)) for now in range(110)]
    assert max(abs(a - b).mean() for a, b in pairwise(frames)) < 4
    assert frames[-1].mean() < frames[0].mean() / 2


def test_the_dome_adds_no_seam_or_pinch(make_draw, tmp_path):
    down, across = np.meshgrid((np.arange(256) + 0.5) / 256, (np.arange(512) + 0.5) / 256, indexing="ij")
    ways = [np.sin(down * np.pi) * np.sin(across * np.pi), np.sin(down * np.pi) * np.cos(across * np.pi), 0 * down]
    Image.fromarray((np.stack(ways, axis=2) * 100 + 128).astype(np.uint8)).save(tmp_path / "smooth.png")
    draw = make_draw(sky={"cloudy_day": str(tmp_path / "smooth.png")})
    for way in [*(aimed(yaw, 25) * FORWARD for yaw in range(0, 360, 60)), aimed(0, 89) * FORWARD]:
        picture = draw(under(Sky(cloud=1), looking("moon", (0, 22, 0), Vec(0, 22, 0) + way)))
        assert max(abs(np.diff(picture, axis=axis)).max() for axis in (0, 1)) <= 4 < np.ptp(picture[..., 0])


def test_a_portal_shows_the_sky_of_the_zone_beyond(draw):
    far = with_item(Zone("far", MOON.shape, MOON.catalogue), "wall", (0, 20, 0))
    near = with_item(MOON, "wall", (0, 20, 0))
    ends = (end(zone, (0, 22, 0.2), (0, 0, 1), (0, 1, 0), host=1) for zone in (near, far))
    atlas, camera = linked({"moon": near, "far": far}, *ends), looking("moon", (0, 22, 3), (0, 23, 0))
    day, night = (draw(Scene(atlas, camera, skies={"far": sky})) for sky in (Sky(), NIGHT))
    assert night[45:60, 90:100].mean() < day[45:60, 90:100].mean() / 2
    assert differing(day[:, :60], night[:, :60]) == 0
