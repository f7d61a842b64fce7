"""Sky, light and weather, as the real renderer draws them."""

from itertools import pairwise
from random import Random

import numpy as np
import pytest
from PIL import Image

import warpgarden_assets
from tests.client.pictures import differing, looking
from tests.scenes import end, linked, planet, room, with_item
from tests.worlds import refused
from warpgarden_client.render.camera import Camera
from warpgarden_client.render.meshes.avatars import Animator
from warpgarden_client.render.scene import Scene, SceneAvatar
from warpgarden_client.session.interpolation import Motion
from warpgarden_client.settings.quality import quality_of
from warpgarden_shared.geometry import FORWARD, ZERO, Pose, Quat, Vec, aimed
from warpgarden_shared.zones.climate import Pace, Schedule, Sky
from warpgarden_shared.zones.zone import Zone

MOON = planet()
NIGHT, RAIN, SNOW = Sky(0, 1), Sky(0.5, 0, 1, "rain", 1), Sky(0.5, 0, 1, "snow", 0, 1)
PAINTS = {"clear_day": (255, 0, 0), "clear_night": (0, 255, 0), "cloudy_day": (0, 0, 255), "cloudy_night": (0, 0, 0)}
UPWARD = looking("moon", (0, 22, 0), (0, 40, 1))
DOWNWARD = looking("moon", (0, 27, 0.1), (0, 20, 0))


def under(sky, camera, zone=MOON, **things):
    return Scene({zone.name: zone}, camera, skies={zone.name: sky}, **things)


def avatar(velocity=ZERO, grounded=True, **options):
    return SceneAvatar("bob", Motion("moon", Pose(Vec(0, 20.9, 0), Quat()), velocity, grounded), **options)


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


@pytest.mark.parametrize("name", PAINTS)
def test_a_panorama_has_no_seam_and_no_pinch(name):
    pixels = np.asarray(Image.open(warpgarden_assets.SKIES / f"{name}.jpg")).astype(int)
    steps = abs(pixels - np.roll(pixels, 1, axis=1)).mean(axis=(0, 2))
    assert steps[0] < 1.5 * steps[1:].max() and steps[0] < 1
    assert np.ptp(pixels[[0, -1]], axis=1).max() <= 4


def test_the_dome_adds_no_seam_or_pinch(make_draw, tmp_path):
    down, across = np.meshgrid((np.arange(256) + 0.5) / 256, (np.arange(512) + 0.5) / 256, indexing="ij")
    ways = [np.sin(down * np.pi) * np.sin(across * np.pi), np.sin(down * np.pi) * np.cos(across * np.pi), 0 * down]
    Image.fromarray((np.stack(ways, axis=2) * 100 + 128).astype(np.uint8)).save(tmp_path / "smooth.png")
    draw = make_draw(sky={"cloudy_day": str(tmp_path / "smooth.png")})
    for way in [*(aimed(yaw, 25) * FORWARD for yaw in range(0, 360, 60)), aimed(0, 89) * FORWARD]:
        picture = draw(under(Sky(cloud=1), looking("moon", (0, 22, 0), Vec(0, 22, 0) + way)))
        assert max(abs(np.diff(picture, axis=axis)).max() for axis in (0, 1)) <= 4 < np.ptp(picture[..., 0])


def test_a_panorama_that_cannot_be_used_is_refused_by_its_setting(make_draw, tmp_path):
    Image.new("RGB", (64, 64)).save(tmp_path / "square.png")
    (tmp_path / "text.png").write_text("no picture")
    Image.new("I;16", (64, 32)).save(tmp_path / "deep.png")
    with refused("invalid", "No such file"):
        make_draw(sky={"clear_day": "~skies/a.png"})
    for file, cause in (
        ("square", "twice as wide"),
        ("deep", "8 bits"),
        ("text", "cannot identify"),
        ("missing", "No such file"),
    ):
        with refused("invalid", f"{cause}.*sky.clear_night"):
            make_draw(sky={"clear_night": str(tmp_path / f"{file}.png")})


def test_a_portal_shows_the_sky_of_the_zone_beyond(draw):
    far = with_item(Zone("far", MOON.shape, MOON.catalogue), "wall", (0, 20, 0))
    near = with_item(MOON, "wall", (0, 20, 0))
    ends = (end(zone, (0, 22, 0.2), (0, 0, 1), (0, 1, 0), host=1) for zone in (near, far))
    atlas, camera = linked({"moon": near, "far": far}, *ends), looking("moon", (0, 22, 3), (0, 23, 0))
    day, night = (draw(Scene(atlas, camera, skies={"far": sky})) for sky in (Sky(), NIGHT))
    assert night[45:60, 90:100].mean() < day[45:60, 90:100].mean() / 2
    assert differing(day[:, :60], night[:, :60]) == 0


@pytest.mark.parametrize("quality", ["low", "high"])
def test_items_and_players_cast_shadows_and_lamps_light_the_night(make_draw, quality):
    draw, evening = make_draw(quality=quality), Sky(0.76)
    bare = draw(under(evening, DOWNWARD))
    for scene in (
        under(evening, DOWNWARD, with_item(MOON, "pillar", (0, 20, 0))),
        under(evening, DOWNWARD, avatars=(avatar(),)),
    ):
        rows, columns = np.nonzero((bare - draw(scene)).mean(axis=2) > 14)
        assert (np.hypot(rows - 54, columns - 96) > 20).sum() > 40  # well beyond itself and the blot at its foot

    lamp = with_item(MOON, "lamp", (-3, 19.77, 0))
    gain = [(draw(under(sky, DOWNWARD, lamp)) - draw(under(sky, DOWNWARD))).mean(axis=2) for sky in (NIGHT, Sky())]
    assert np.median(gain[0][30:80, 30:80]) > 25 > 3 > np.median(gain[0][:, 170:])
    assert np.median(gain[1][30:80, 30:80]) == 0
    assert draw(under(NIGHT, DOWNWARD))[..., 1].mean() > 60  # playable with no lamp at all


@pytest.mark.parametrize("sky", [RAIN, SNOW], ids=["rain", "snow"])
@pytest.mark.parametrize("up", [Vec(0, 1, 0), Vec(1, 0, 0)], ids=["pole", "equator"])
def test_rain_and_snow_fall_in_the_open_but_not_under_a_roof_or_in_a_room(draw, monkeypatch, sky, up):
    frame, size = MOON.shape.upright(up * 20), (480, 270)
    sheltered = MOON
    for x in range(-6, 7, 2):
        for z in range(-6, 7, 2):
            sheltered = with_item(sheltered, "floor", frame * Vec(x, 26, z), (frame.x, frame.y, frame.z, frame.w))
    camera = Camera.looking("moon", up * 25.5, up * 20 + frame * FORWARD * 0.1, frame, 40)
    scenes = [
        under(sky, camera),
        under(sky, camera, sheltered),
        under(sky, looking("lab", (0, 2, 9), (0, 2, 0)), room()),
    ]
    wet = [draw(scene, size) for scene in scenes]
    monkeypatch.setattr("warpgarden_client.render.passes.weather_pass.WeatherPass.draw", lambda *_: None)
    drops = [(picture != draw(scene, size)).any(axis=2).sum() for picture, scene in zip(wet, scenes, strict=True)]
    assert drops[0] > 30 and drops[1:] == [0, 0]


def test_an_avatar_stands_walks_runs_jumps_and_carries_each_in_its_own_way():
    def hands(it):
        pieces = Animator().posed_meshes(it)
        return [pose.position + pose.rotation * Vec(0, -0.36, 0) for mesh, pose, _ in pieces if mesh == "arm"]

    standing, walking, running = (hands(avatar(FORWARD * speed)) for speed in (0, 5, 15))
    swings = [abs(left.z - right.z) for left, right in (standing, walking, running)]
    assert swings[0] < 0.01 < 0.3 < swings[1] < swings[2] - 0.1
    assert all(hand.y > standing[0].y + 0.3 for hand in hands(avatar(grounded=False)))
    assert all(hand.z < -0.3 for hand in hands(avatar(carrying=True)))


def test_a_software_renderer_gets_the_low_preset_unless_another_is_chosen():
    software = "llvmpipe (LLVM 15.0.6, 256 bits)"
    assert quality_of("auto", software) == quality_of("low", "") != quality_of("high", software)
    assert quality_of("auto", "AMD Radeon RX 6600") == quality_of("medium", "")
