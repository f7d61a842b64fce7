from pyglm import glm
from pytest import approx

from tests.hills import rolling, zone_of
from tests.scenes import at, atlas_of, planet, room
from warpgarden_client.render.cameras.build_camera import BuildCamera
from warpgarden_client.render.cameras.transition import CameraTransition
from warpgarden_client.session.world.viewpoint import Viewpoint
from warpgarden_shared.geometry import RIGHT, xyz


def centred(zone, *feet):
    body, camera = at(zone, *feet), BuildCamera()
    camera.centre_on(me := Viewpoint(atlas_of(zone), body, body, 0, -23))
    return camera, me


def test_it_pans_all_the_way_round_a_planet_level_and_alike():
    camera, me = centred(zone := planet(), 0, 20, 0)
    start, lowest = camera.follow(me, 0), 20
    for _ in range(100):
        camera.pan(0, glm.two_pi() * 20 / 12 / 100)  # it starts 12 m from its pivot
        seen = camera.follow(me, 1 / 30)
        assert glm.length(seen.eye) == approx(glm.length(start.eye))
        assert glm.dot(seen.rotation * RIGHT, zone.shape.up(seen.focus)) == approx(0, abs=1e-9)
        lowest = min(lowest, seen.focus.y)
    assert lowest < -19.9 and xyz(seen.eye) == approx(xyz(start.eye), abs=1e-3)


def test_it_stays_over_the_ground_and_looks_at_a_point_of_its_room():
    camera, me = centred(room(size=(8, 5, 8)), 0, 0, 0)
    camera.pan(50, 0)
    camera.tilt(180)
    camera.zoom(100)
    seen = camera.follow(me, 10)
    assert xyz(seen.focus) == approx((4, 0, -2)) and seen.eye.y >= 0.8
    assert seen.project(seen.focus, (100, 100)) == approx((50, 50))


def test_low_and_close_it_follows_hills_and_is_never_under_them_or_the_water():
    shape = (zone := zone_of(rolling(steepness=0.6, water=-1))).shape
    camera, me = centred(zone, *shape.home)
    camera.tilt(90)
    camera.zoom(6)
    for _ in range(150):
        camera.pan(0.1, 0.2)
        seen = camera.follow(me, 2)
        assert shape.height(seen.eye) > shape.depth(seen.eye) + 0.79
        assert shape.height(seen.focus) == approx(shape.depth(seen.focus), abs=0.01)


def test_a_glide_from_the_far_side_goes_round_the_planet():
    zone, transition = planet(), CameraTransition()
    start, end = (camera.follow(me, 0) for camera, me in (centred(zone, 0, -20, 0), centred(zone, 0, 20, 0)))
    transition.begin(start)
    way = [transition.toward(end, zone.shape, 1 / 60) for _ in range(30)]
    assert all(zone.shape.height(it.eye) > 8 for it in way)
    assert glm.distance(way[0].eye, start.eye) < 1 and way[-1] is end
