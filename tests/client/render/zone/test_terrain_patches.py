"""Hills and water as the real renderer draws them."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from pyglm import glm

from tests.client import maps
from tests.client.pictures import SIZE, differing
from tests.hills import ahead, anywhere, rolling, shaped, zone_of
from tests.scenes import with_item
from warpgarden_client.render.cameras.camera import Camera
from warpgarden_client.render.scene import Scene, SceneProp
from warpgarden_client.render.view_tree import build_view_tree
from warpgarden_client.session.world.interpolation import Motion
from warpgarden_shared.building.brushes import Dab, dabbed
from warpgarden_shared.building.ground import with_shape
from warpgarden_shared.geometry import NO_TURN, ZERO, Pose, Vec
from warpgarden_shared.movement.body import standing
from warpgarden_shared.zones.climate import Sky

POND = zone_of(shaped((ahead(8), "lower", 7, 3), water=-0.3), "moon")


def over(planet, metres, right=0.0, height=0.0):
    ground = planet.ground(ahead(metres, right, planet.radius))
    return ground + planet.up(ground) * height


def scene_of(zone, eye, target, sky=None, **more):
    camera = Camera.looking(zone.name, eye, target, zone.shape.upright(eye))
    return Scene({zone.name: zone}, camera, skies={zone.name: sky or Sky()}, **more)


def at_point(picture, scene, point):
    x, y = scene.camera.project(point, SIZE)
    return picture[round(SIZE[1] - y), round(x)]


def test_a_planet_that_is_changed_bit_by_bit_looks_as_if_it_had_just_arrived(draw):
    bare = zone = with_item(with_item(zone_of(shaped(), "moon"), "tree", ahead(7, 1)), "lamp", ahead(5, -1))
    eye, target = over(zone.shape, -3, height=6), ahead(6)
    before = first = draw(scene_of(zone, eye, target))
    changes = (
        lambda it: dabbed(it, Dab(ahead(6), "raise", 5, 1.5)),
        lambda it: dabbed(dabbed(it, Dab(ahead(3, 3), "lower", 4, 2.5)), Dab(ahead(2, -3), "soil", 2)),
        lambda it: it.changed(water=-0.2),
        lambda it: it.changed(theme="autumn"),
    )
    zones, pictures = [], []
    for change in changes:
        zones.append(zone := zone.edited(with_shape(zone, change(zone.shape))))
        pictures.append(draw(scene_of(zone, eye, target)))
        assert differing(before, before := pictures[-1], levels=8) > 0.005
    assert (draw(scene_of(bare, eye, target)) == first).all()
    for number, (zone, picture) in enumerate(zip(zones, pictures, strict=True)):
        items = {id: it._replace(zone=f"new{number}") for id, it in zone.items.items()}
        assert not differing(picture, draw(scene_of(replace(zone, name=f"new{number}", items=items), eye, target)), 2)


def test_a_stroke_rebuilds_only_its_patch_and_moves_only_its_items(context):
    from warpgarden_client.render.zone_batch import ZoneBatch

    planet = shaped((ahead(-9), "raise", 3, 1))
    zone = with_item(with_item(zone_of(planet, "moon"), "tree", ahead(1)), "tree", ahead(12))
    camera = scene_of(zone, over(planet, 0, height=30), ahead(1)).camera
    (batch := ZoneBatch(zone)).draw(build_view_tree({"moon": zone}, camera, 1, 0))
    builds, states, rows = batch.terrain.builds, batch.states, batch.states.instances.copy()
    batch.update(zone := zone.edited(with_shape(zone, dabbed(planet, Dab(ahead(1), "raise", 2, 1)))))
    batch.draw(build_view_tree({"moon": zone}, camera, 1, 0))
    assert builds > 10 and batch.terrain.builds == builds + 1 and batch.states is states
    assert np.linalg.norm(states.instances[:, :3] - rows[:, :3], axis=1) == pytest.approx([1, 0], abs=0.05)


@pytest.mark.parametrize("water", [None, -1.0])
def test_culling_hides_nothing_on_hills_or_beyond_hollows(draw, monkeypatch, water):
    random, zone = Random(1), zone_of(rolling(radius=20.0, steepness=0.6, water=water), "moon")
    planet = zone.shape
    for point in (planet.ground(anywhere(random)) for _ in range(40)):
        zone = zone if planet.depth(point) else with_item(zone, "pine", point)
    eyes = [planet.afloat(planet.ground(anywhere(random))) for _ in range(5)]
    eyes = [it + planet.up(it) * random.uniform(1.5, 6) for it in eyes]
    scenes = [scene_of(zone, it, it + planet.upright(it) * Vec(1, -0.4, 0)) for it in eyes]
    culled = [draw(it) for it in scenes]
    monkeypatch.setattr(
        "warpgarden_client.render.culling.BoundingSpheres._passing", lambda self, tests: np.ones(len(self), bool)
    )
    assert max(differing(picture, draw(it)) for picture, it in zip(culled, scenes, strict=True)) < 0.0005


def test_a_large_planet_looks_the_same_with_its_far_patches_coarse(draw, monkeypatch):
    zone = zone_of(rolling(radius=100.0, steepness=0.5), "moon")
    scene = scene_of(zone, over(zone.shape, 0, height=40), over(zone.shape, 25))
    coarse = draw(scene)
    monkeypatch.setattr("warpgarden_client.render.zone.terrain_patches.LEVEL_CELLS", (1000, 2000))
    assert differing(coarse, fine := draw(scene), levels=2) > 0 and differing(coarse, fine) < 0.03


def test_a_hill_casts_a_shadow(draw):
    sky, flat = Sky(hour=0.3), zone_of(shaped((ahead(-30), "raise", 2, 1)), "moon")
    hilly = replace(flat, shape=dabbed(flat.shape, Dab(ahead(3, 3), "raise", 2.5, 6)))
    scene = scene_of(flat, over(flat.shape, -3, height=9), ahead(2), sky)
    without, beside = draw(scene), draw(replace(scene, atlas={"moon": hilly}))
    shaded, lit = (
        at_point(beside, scene, it).sum() / at_point(without, scene, it).sum() for it in (ahead(3, -0.5), ahead(-1, 4))
    )
    assert shaded < 0.92 and lit == pytest.approx(1, abs=0.01)


def test_water_mirrors_the_sky_ripples_in_rain_and_shows_what_is_in_it(draw, monkeypatch):
    eye, middle = over(POND.shape, 2, height=3), ahead(8) * (29.7 / 30)
    scene = scene_of(POND, eye, middle)
    red, _, blue = at_point(draw(scene), scene, middle)
    assert blue > red + 60
    ball = {1: SceneProp("ball", Motion("moon", Pose(middle * (29.2 / 29.7), NO_TURN), ZERO, False))}
    assert 0.001 < differing(draw(scene), draw(replace(scene, props=ball))) < 0.02

    rainy = scene_of(POND, eye, middle, Sky(cloud=1, rain=1))
    monkeypatch.setattr("warpgarden_client.render.passes.weather_pass.WeatherPass.draw", lambda *_: None)
    calm, rippled = (
        abs(np.diff(draw(it, (384, 216))[100:140, 150:234, 0])).mean()
        for it in (scene_of(POND, eye, middle, Sky(cloud=1)), rainy)
    )
    assert rippled > 1.5 * calm

    noon = draw(scene)
    monkeypatch.setattr("warpgarden_client.render.passes.sky_pass.weights", lambda sky: [0, 1, 0, 0])
    under_stars = draw(scene_of(POND, eye, middle, Sky(hour=0.5001)))  # in the same light
    assert at_point(under_stars, scene, middle).sum() < at_point(noon, scene, middle).sum() - 40


def test_under_water_all_is_blue(draw):
    picture = draw(scene_of(POND, over(POND.shape, 8, height=1.5), over(POND.shape, 14, height=1)))
    assert (picture[..., 2] > picture[..., 0] + 20).all()


def test_the_map_shows_water_and_what_stands_on_a_hill_and_picks_the_ground_there(from_above):
    planet = dabbed(POND.shape, Dab(ahead(4, -7), "flatten", 4, altitude=4))
    zone = with_item(zone_of(planet, "moon"), "crate", top := over(planet, 4, -7))
    scene = maps.scene_of(zone, standing(zone, planet.home))
    picture = from_above(scene)
    assert [maps.at_metres(picture, *it).argmax() for it in ((0, 8), (8, -3))] == [2, 1]
    on_level = with_item(zone_of(POND.shape, "moon"), "crate", ahead(4, -7))
    level_picture = from_above(maps.scene_of(on_level, standing(zone, planet.home)))
    assert abs(maps.at_metres(picture, -7, 4) - maps.at_metres(level_picture, -7, 4)).max() < 4  # not as if overhead
    picked = scene.pick({"moon": zone_of(planet, "moon")}, 50, 160, maps.SIZE)
    assert picked.hit and glm.distance(picked.point, top) < 0.2
