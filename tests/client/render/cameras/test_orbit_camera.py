from itertools import product
from random import Random

from pyglm import glm
from pytest import approx

from tests.scenes import atlas_of, direction, end, linked, path, planet, room, with_item
from warpgarden_client.render.cameras.boom import MARGIN_METRES
from warpgarden_client.render.cameras.camera import NEAR_METRES
from warpgarden_client.render.cameras.orbit_camera import OrbitCamera
from warpgarden_client.session.world.viewpoint import Viewpoint
from warpgarden_shared.gameplay.portal_gun import shoot
from warpgarden_shared.geometry import RIGHT, Vec, xyz
from warpgarden_shared.movement.body import standing

SIZE = (1280, 720)


def viewpoint(zone, body, yaw, pitch):
    return Viewpoint(atlas_of(zone), body, body, yaw, pitch)


def test_the_near_plane_stays_over_the_floor_and_walls_never_push_the_camera_in():
    random, zone, orbit = Random(1), room(size=(10, 5, 10)), OrbitCamera()
    for kind, position in [("wall", (0, 0, 2)), ("tree", (-3, 0, -2)), ("crate", (2, 0, -2))]:
        zone = with_item(zone, kind, position)
    body = standing(zone, Vec())
    for _ in range(400):
        body = path(body, zone, 0.3, forward=1, yaw=random.uniform(-180, 180), jump=random.random() < 0.3)[-1]
        camera = orbit.follow(viewpoint(zone, body, random.uniform(-180, 180), pitch := random.uniform(-90, 90)), 1)
        assert pitch > 0 or glm.distance(camera.eye, body.eye) > 3.9
        for x, y in product((-1.03, 1.03), (-0.58, 0.58)):
            corner = camera.eye + camera.rotation * Vec(x, y, -1) * NEAR_METRES
            assert corner.y > 0


def test_the_horizon_is_level_and_the_view_is_alike_all_over_a_planet():
    random, zone = Random(2), planet()
    heights = set()
    for up in [Vec(0, 1, 0), Vec(0, -1, 0), *(direction(random) for _ in range(20))]:
        camera = OrbitCamera().follow(viewpoint(zone, standing(zone, up * 20), random.uniform(-180, 180), -25), 1)
        assert glm.dot(camera.rotation * RIGHT, up) == approx(0, abs=1e-9)
        heights.add(round(glm.length(camera.eye), 6))
    assert len(heights) == 1


def test_first_person_is_at_the_eye():
    orbit = OrbitCamera()
    orbit.first_person = True
    assert xyz(orbit.follow(viewpoint(room(), standing(room(), Vec(1, 0, 2)), 40, 10), 0).eye) == approx((1, 1.6, 2))


def test_the_camera_is_not_left_upside_down_beyond_a_portal_in_the_floor():
    zone = room()
    atlas = linked(zone, end(zone, (0, 0, 2), (0, 1, 0), (0, 0, -1)), end(zone, (9, 0, 0), (0, 1, 0), (0, 0, -1)))
    body, orbit = standing(zone, Vec(0, 0, -0.5)), OrbitCamera()
    for _ in range(60):
        camera = orbit.follow(Viewpoint(atlas, body, body, 0, 45), 1 / 60)
    assert (camera.rotation * Vec(0, 1, 0)).y > 0.5 and abs(camera.eye.x) < 1


def test_a_third_person_shot_lands_under_the_crosshair_and_straight_up_and_down_line_up():
    zone, orbit = room(), OrbitCamera()
    body = standing(zone, Vec(3, 0, 2))
    for yaw, pitch in [(20, -30), (-70, 10), (0, 90), (0, -90)]:
        camera = orbit.follow(me := viewpoint(zone, body, yaw, pitch), 10)
        place = shoot(me.atlas, body, *orbit.aim(me)).place
        assert camera.project(Vec(*place.position), SIZE) == approx((640, 360), abs=0.1)
        if abs(pitch) == 90:
            assert (place.position[::2], place.up) == ((3, 2), (0, 0, -1))


def test_the_camera_comes_in_smoothly_from_behind_a_wall_to_slip_through_its_portal():
    zone = room()
    atlas = linked(zone, end(zone, (0, 2, 20), (0, 0, -1), (0, 1, 0)), end(zone, (-20, 2, 0), (1, 0, 0), (0, 1, 0)))
    orbit, eyes = OrbitCamera(), []
    for step in range(150):
        body = standing(zone, Vec(3 - step * 0.02, 0, 19))
        camera = orbit.follow(me := Viewpoint(atlas, body, body, 0, -23), 1 / 100)
        eyes.append(orbit.unwarped(me).eye)
    assert eyes[0].z > 22 and camera.eye.x < -16
    assert max(map(glm.distance, eyes, eyes[1:])) < 0.25


def test_a_swimmers_camera_stays_over_the_water():
    zone = planet(30)
    zone = zone.reshaped(zone.shape.changed(water=5.0))
    body = standing(zone, zone.shape.afloat(Vec(0, 30, 0)))
    heights = [glm.length(OrbitCamera().follow(viewpoint(zone, body, 0, it), 1).eye) - 35 for it in (30, 60, 89)]
    assert heights == approx([MARGIN_METRES] * 3)
    level = OrbitCamera().follow(viewpoint(zone, body, 0, 0), 1)
    assert glm.distance(level.eye, body.eye) == approx(6)
