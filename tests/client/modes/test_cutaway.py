"""What is cut away, for a builder and for a player indoors."""

from itertools import pairwise, product

from pyglm import glm
from pytest import approx

from tests.hills import shaped, zone_of
from tests.scenes import applied, at, atlas_of, planet, room, with_item
from warpgarden_client.modes.cutaway.cutter import Cutter
from warpgarden_client.render.cameras.camera import Camera
from warpgarden_client.render.cameras.orbit_camera import OrbitCamera
from warpgarden_client.render.scene import Scene
from warpgarden_client.session.world.viewpoint import Viewpoint
from warpgarden_shared.gameplay.portal_gun import shoot
from warpgarden_shared.geometry import NO_TURN, Vec, turned, xyz, xyzw
from warpgarden_shared.zones.zone import Edit, Item

SIZE = (1280, 720)


def with_house(zone, ground=0):
    """Two storeys of 4 x 4 m around the Y axis, each with a table. The doorway is in the wall at +Z."""
    pieces = [("roof", (x, 6.4, z), 90 - 90 * z) for x, z in product((-1, 1), repeat=2)]
    for level in (0, 3.2):
        pieces += [("floor", (x, level, z), 0) for x, z in product((-1, 1), repeat=2)]
        pieces += [("table", (1, level + 0.2, -1), 0)]
        for along, side in product((-1, 1), (-2, 2)):
            pieces += [("doorway" if (along, side) == (-1, 2) else "house_wall", (along, level + 0.2, side), 0)]
            pieces += [("house_wall", (side, level + 0.2, along), 90)]
    items = (Item(0, kind, zone.name, (x, y + ground, z), xyzw(turned(turn))) for kind, (x, y, z), turn in pieces)
    return applied(zone, Edit(added=tuple(items)))


def builders_scene(zone, eye, focus, storey):
    camera = Camera.looking(zone.name, Vec(*eye), Vec(*focus), NO_TURN)
    camera = Camera(zone.name, camera.eye, camera.rotation, NO_TURN, camera.eye, focus=Vec(*focus))
    return Scene(atlas_of(zone), camera, cutaway=Cutter().for_building(zone, camera, storey, 1))


def picked(scene, *point):
    return scene.pick(scene.atlas, *scene.camera.project(Vec(*point), SIZE), SIZE)


def playing(zone, body, yaw, pitch):
    me, orbit = Viewpoint(atlas_of(zone), body, body, yaw, pitch), OrbitCamera()
    camera = orbit.follow(me, 10)
    return me, orbit, Scene(me.atlas, camera, cutaway=Cutter().for_playing(camera, orbit.seen(me), 1))


def test_a_builder_points_into_each_storey_past_the_near_walls_and_at_the_roof_with_none_open():
    zone = with_house(planet(), 20)
    for storey, floor in ((1, 20.2), (2, 23.4)):
        scene = builders_scene(zone, (0, 30, 8), (0, 20, 0), storey)
        assert xyz(picked(scene, 1, floor, 1.5).point) == approx((1, floor, 1.5))
        assert {zone.items[id].position for id in scene.cutaway.stubs} == {(-1, floor, 2), (1, floor, 2)}
    scene = builders_scene(zone, (0, 32, 8), (0, 20, 0), None)
    assert not scene.cutaway.items and zone.items[picked(scene, 1, 27, 1).hit.item].kind == "roof"


def test_a_house_high_over_a_hollow_has_the_same_storeys_as_one_on_level_ground():
    hollow = with_house(zone_of(shaped((Vec(0, 30, 0), "lower", 10, 5))), 30)
    assert hollow.shape.height(Vec(0, 30, 0)) > 4
    assert Cutter().item_table(hollow).storeys.tolist() == Cutter().item_table(with_house(room())).storeys.tolist()


def test_a_wall_that_hides_no_room_stays_up():
    zone = with_item(room(), "house_wall", (0, 0, 3))
    assert not builders_scene(zone, (0, 9, 8), (0, 0, 0), 1).cutaway.items


def test_from_outside_a_room_its_near_panels_are_gone_and_a_ray_past_it_meets_nothing():
    zone = room(size=(8, 5, 8))
    for side in (1, -1):
        zone = with_item(zone, "panel", (0, 2, 4 * side), xyzw(glm.angleAxis(-side * glm.pi() / 2, Vec(1, 0, 0))))
    scene = builders_scene(zone, (0, 7, 12), (0, 0, 0), None)
    assert [zone.items[id].position for id in scene.cutaway.items] == [(0, 2, 4)]
    assert xyz(picked(scene, 0, 0, 1).point) == approx((0, 0, 1))
    assert picked(scene, 9, 0, 0).hit is None


def test_indoors_the_player_is_seen_from_afar_whichever_way_they_look():
    house, stairs = with_house(room()), with_item(room(), "stairs", (0, 0, 0))
    places = [(house, (0, 0.2, 0)), (house, (-1.5, 0.2, -1.5)), (house, (-1, 0.2, 2)), (house, (-1, 3.4, 0))]
    places += [(stairs, (0, 1.8, 0)), (room(size=(4, 3, 4)), (1.6, 0, 1.6))]
    for (zone, feet), yaw, pitch in product(places, range(0, 360, 45), (-60, -23)):
        me, _, scene = playing(zone, at(zone, *feet), yaw, pitch)
        assert glm.distance(scene.camera.eye, me.body.eye) > 3.9
        line = picked(scene, *me.body.eye)
        assert line.distance > glm.distance(scene.camera.eye, me.body.eye)
        assert all(zone.items[id].position[1] >= feet[1] - 0.1 for id in scene.cutaway.items)  # never the floor


def test_a_shot_lands_under_the_crosshair_though_the_camera_is_outside_the_room():
    zone = room(size=(10, 5, 10))
    for pitch in (-30, 5):
        me, orbit, scene = playing(zone, body := at(zone, 0, 0, 4.5), 10, pitch)
        assert scene.camera.eye.z > 7
        place = shoot(me.atlas, body, *orbit.aim(me, scene.cutaway)).place
        assert scene.camera.project(Vec(*place.position), SIZE)[0] == approx(640, abs=1)


def test_a_wall_fades_out_as_it_comes_between_and_back_in_afterwards():
    zone, cutter, orbit = with_item(room(), "wall", (0, 0, 2)), Cutter(), OrbitCamera()
    body, opacities = at(zone, 0, 0, 0), []
    for yaw in [180] + [0] * 10 + [180] * 20:
        camera = orbit.follow(me := Viewpoint(atlas_of(zone), body, body, yaw, -23), 1 / 30)
        opacities.append(cutter.for_playing(camera, orbit.seen(me), 1 / 30).opacities.get(1, 1))
    assert (opacities[0], opacities[10], opacities[-1]) == (1, 0, 1)
    assert max(abs(a - b) for a, b in pairwise(opacities)) < 0.2


def test_what_is_cut_away_is_not_drawn_but_the_foot_of_a_wall_is(draw):
    zone, size = with_house(room()), (320, 180)
    cut, whole = (builders_scene(zone, (0, 5, 9), (0, 0, 0), storey) for storey in (1, None))
    bare = builders_scene(zone.edited(Edit(removed=tuple(cut.cutaway.items))), (0, 5, 9), (0, 0, 0), None)
    pictures = [draw(scene, size) for scene in (cut, whole, bare)]

    def colours(*point):
        x, y = cut.camera.project(Vec(*point), size)
        return [picture[size[1] - 1 - int(y), int(x)].tolist() for picture in pictures]

    with_cut, with_all, without = colours(1, 1.5, 2.1)
    assert with_cut == without != with_all
    with_cut, _, without = colours(1, 0.45, 2.1)
    assert with_cut != without
