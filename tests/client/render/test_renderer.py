"""Portals as the real renderer draws them."""

from itertools import pairwise
from random import Random

import numpy as np
import pytest
from pyglm import glm

from tests.client.pictures import SIZE, differing, looking
from tests.scenes import SPEEDS, direction, end, linked, planet, room, with_item
from warpgarden_client.render.cameras.orbit_camera import OrbitCamera
from warpgarden_client.render.scene import Ghost, Scene, SceneAvatar, SceneProp
from warpgarden_client.session.world.controls import Controls, Keys
from warpgarden_client.session.world.interpolation import Motion
from warpgarden_client.session.world.prediction import Prediction
from warpgarden_client.session.world.viewpoint import Viewpoint
from warpgarden_shared.geometry import ZERO, Pose, Quat, Vec
from warpgarden_shared.movement.body import standing
from warpgarden_shared.movement.step import TICK
from warpgarden_shared.protocol.notifications import Own
from warpgarden_shared.zones.climate import Sky

LAB = with_item(with_item(room((16, 8, 16)), "table", (3, 0, -2)), "tree", (-4, 0, -4))
MOON = with_item(with_item(with_item(planet(), "wall", (0, 20, 0)), "tree", (3, 19.3, 4.3)), "pine", (-4, 19.5, 2))
NORTH = end(LAB, (0, 2, -8), (0, 0, 1), (0, 1, 0))
SOUTH = end(LAB, (0, 2, 8), (0, 0, -1), (0, 1, 0))
FLOOR = end(LAB, (0, 0, 0), (0, 1, 0), (0, 0, -1))
MOON_WALL = end(MOON, (0, 22, 0.2), (0, 0, 1), (0, 1, 0), host=1)
MOON_GROUND = end(MOON, (0, 16, 12), (0, 0.8, 0.6), (0, 0.6, -0.8))
ZONES = {"lab": LAB, "moon": MOON}


def frames_across(draw, atlas, feet, keys, aim, first_person):
    """What a player sees at each centimetre, from 25 before a portal's plane to 25 after it."""
    prediction, controls, orbit = (
        Prediction(Own(0, 0, standing(atlas[feet[0]], Vec(*feet[1:]))), SPEEDS),
        Controls(),
        OrbitCamera(),
    )
    orbit.first_person = first_person
    controls.aim(*aim)
    controls.hold(keys)
    frames = []
    for tick in range(90):
        prediction.advance(controls.command(), atlas, tick * TICK)
        smoothing = prediction.smoothing
        if smoothing.end.passage:
            controls.carry(smoothing.end.passage, tick * TICK)
        parts = max(round(glm.distance(smoothing.start.centre, smoothing.end.centre) / 0.01), 1)
        for now in (tick + np.arange(parts) / parts) * TICK:
            me = Viewpoint(
                atlas, smoothing.end, smoothing.at(float(now)), controls.yaw, controls.pitch, controls.roll(now)
            )
            camera = orbit.follow(me, TICK / parts)
            depth = min((it.local(me.centre.point).z for it in me.centre.zone.mouths(me.centre.point)), default=1)
            if depth < 0.25:
                frames.append(
                    draw(
                        Scene(
                            atlas,
                            camera,
                            (SceneAvatar("me", me.motion._replace(velocity=ZERO, grounded=True), own=True),),
                        )
                    )
                )
            elif frames:
                assert smoothing.end.warps == 1 and len(frames) > 40
                return frames
    pytest.fail("it never went through")


CROSSINGS = {
    "forward": ((NORTH, MOON_WALL), ("lab", 0.1, 0, -6), Keys(forward=1), (0, -15)),
    "backward": ((NORTH, MOON_WALL), ("lab", 0.1, 0, -6), Keys(forward=-1), (180, -15)),
    "sideways": ((NORTH, MOON_WALL), ("lab", 0.1, 0, -6), Keys(right=1), (90, -15)),
    "aslant": ((NORTH, MOON_WALL), ("lab", 1.9, 0, -6), Keys(forward=1), (45, 0)),
    "off a planet": ((NORTH, MOON_WALL), ("moon", 0, 19.9, 2), Keys(forward=1), (0, -15)),
    "down a corridor": ((NORTH, SOUTH), ("lab", 0.1, 0, -6), Keys(forward=1), (0, -15)),
    "floor to wall": ((FLOOR, MOON_WALL), ("lab", 0.1, 0, 0), Keys(), (0, -60)),
    "floor to ground": ((FLOOR, MOON_GROUND), ("lab", 0.1, 0, 0), Keys(), (20, -40)),
}


@pytest.mark.parametrize("first_person", [True, False], ids=["first", "third"])
@pytest.mark.parametrize("way", CROSSINGS)
def test_no_frame_of_a_crossing_jumps_from_the_one_a_centimetre_before(draw, way, first_person):
    pair, feet, keys, aim = CROSSINGS[way]
    frames = frames_across(draw, linked(ZONES, *pair), feet, keys, aim, first_person)
    assert all((frame.sum(axis=2) < 30).mean() < 0.002 for frame in frames)
    assert max(differing(a, b) for a, b in pairwise(frames)) < 0.12


def test_a_portal_shows_exactly_what_a_camera_behind_its_exit_would(draw):
    atlas = linked(ZONES, NORTH, SOUTH)
    through = draw(Scene(atlas, looking("lab", (0.2, 1.6, -7.7), (-0.4, 1.6, -13.7))))
    direct = draw(Scene(atlas, looking("lab", (0.2, 1.6, 8.3), (-0.4, 1.6, 2.3))))
    assert differing(through, direct) < 0.005
    assert differing(through, draw(Scene(ZONES, looking("lab", (0.2, 1.6, -7.7), (-0.4, 1.6, -13.7))))) > 0.3


def test_nothing_behind_the_exit_leaks_in(draw):
    cluttered = with_item(with_item(MOON, "wall", (0, 19.9, -1)), "tree", (0.5, 19.8, -2.6))
    hidden = {1: SceneProp("ball", Motion("moon", Pose(Vec(0, 21.6, -0.6), Quat()), ZERO, False))}
    camera = looking("lab", (0, 1.6, -4), (0, 1.6, -8))
    bare = draw(Scene(linked(ZONES, NORTH, MOON_WALL), camera))
    assert (
        differing(bare, draw(Scene(linked(ZONES | {"moon": cluttered}, NORTH, MOON_WALL), camera, props=hidden)))
        < 0.002
    )
    red, _, blue = bare[20, 96]
    assert blue > red + 60  # the far zone's sky


def test_the_recursion_ends_in_the_portals_colour_and_one_can_see_oneself(draw):
    atlas, camera = linked(ZONES, NORTH, SOUTH), looking("lab", (0, 3, -7), (0, 3, -8))
    colour = list(bytes.fromhex(atlas["lab"].openings[0].portal.colour[1:]))
    empty = draw(Scene(atlas, camera), (640, 360))
    assert list(empty[182, 320]) == pytest.approx(colour, abs=8)
    me = SceneAvatar("me", Motion("lab", Pose(Vec(0, 2.3, -7), Quat()), ZERO, True), own=True)
    changed = abs(draw(Scene(atlas, camera, (me,)), (640, 360)) - empty).max(axis=2) > 24
    assert 100 < changed.sum() == changed[150:260, 290:350].sum()


@pytest.mark.parametrize("depth", [0.25, 0.1, 0.0])
def test_what_is_halfway_through_is_drawn_at_both_ends_and_not_behind_its_wall(draw, depth):
    atlas = linked(ZONES, MOON_WALL, NORTH)
    cube = {1: SceneProp("cube", Motion("moon", Pose(Vec(0, 22, 0.2 + depth), Quat()), ZERO, False))}
    me = (
        SceneAvatar(
            "bob", Motion("moon", Pose(Vec(0, 22, 0.2 + depth), glm.angleAxis(1.57, Vec(1, 0, 0))), ZERO, False)
        ),
    )

    def area(camera, **things):
        return differing(draw(Scene(atlas, camera, **things)), draw(Scene(atlas, camera)), 14) * SIZE[0] * SIZE[1]

    metre = SIZE[1] / 2 / np.tan(np.radians(30)) / 1.7  # pixels, at the cube's near face
    assert area(looking("moon", (2, 22, 0.204), (0, 22, 0.204)), props=cube) == pytest.approx(
        (0.3 + depth) * 0.6 * metre**2, rel=0.3, abs=40
    )
    assert area(looking("lab", (2, 2, -7.996), (0, 2, -7.996)), props=cube) == pytest.approx(
        (0.3 - depth) * 0.6 * metre**2, rel=0.3, abs=40
    )
    assert area(looking("moon", (0, 22, -3), (0, 22, 0)), avatars=me) == 0


def test_a_ghost_is_lit_the_same_whatever_was_drawn_before(make_draw):
    draw, ghost = make_draw(quality="low"), Ghost("lab", (LAB.items[2],), allowed=True)
    building = Scene(ZONES, looking("lab", (0, 4, 2), (-4, 2, -4)), ghost=ghost)
    before, afar = draw(building), looking("lab", (0, 1.6, 7), (0, 1.6, -8))
    draw(Scene(linked(ZONES, NORTH, MOON_WALL), afar, skies={"moon": Sky(cloud=1)}))
    assert (draw(building) == before).all()


def test_culling_beyond_a_portal_on_a_planet_changes_no_picture(draw, monkeypatch):
    random, moon, walkers = Random(5), MOON, []
    for number in range(250):
        if (up := direction(random)).y < 0.97:
            moon = with_item(moon, random.choice(["tree", "chair", "lamp", "rock"]), up * 20)
        if number < 60:
            centre = direction(random) * random.choice([20.9, 22])
            walkers.append(
                SceneAvatar(f"w{number}", Motion("moon", Pose(centre, moon.shape.upright(centre)), ZERO, True))
            )
    atlas = linked(ZONES | {"moon": moon}, NORTH, MOON_WALL)
    eyes = [(random.uniform(-2, 2), random.uniform(0.3, 5), -8 + 14 * random.random() ** 2) for _ in range(25)]
    scenes = [Scene(atlas, looking("lab", eye, (0, 1.5, -8.1)), tuple(walkers)) for eye in eyes]
    culled = [draw(scene) for scene in scenes]
    monkeypatch.setattr(
        "warpgarden_client.render.culling.BoundingSpheres._passing", lambda self, tests: np.ones(len(self), bool)
    )
    assert max(differing(picture, draw(scene)) for picture, scene in zip(culled, scenes, strict=True)) == 0


def test_culling_changes_no_picture(draw, monkeypatch):
    random, moon = Random(4), MOON
    for _ in range(150):
        moon = with_item(moon, random.choice(["tree", "pine", "lamp", "rock"]), direction(random) * 20)
    atlas = linked(ZONES | {"moon": moon}, MOON_WALL, MOON_GROUND)
    camera_control = [
        looking("moon", direction(random) * random.uniform(21, 30), direction(random) * 20) for _ in range(25)
    ]
    camera_control += [looking("moon", Vec(0, 22, 3) + direction(random) * 2, (0, 21.5, 0)) for _ in range(10)]
    culled = [draw(Scene(atlas, camera)) for camera in camera_control]
    monkeypatch.setattr(
        "warpgarden_client.render.culling.BoundingSpheres._passing", lambda self, tests: np.ones(len(self), bool)
    )
    assert all(
        differing(picture, draw(Scene(atlas, it))) == 0 for picture, it in zip(culled, camera_control, strict=True)
    )
