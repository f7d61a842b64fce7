"""The 2D view and the torch, as the real renderer draws them."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from tests.client.pictures import differing, looking
from tests.scenes import at, atlas_of, end, linked, path, planet, room, with_item
from warpgarden_client.render.map.markers import visible_markers
from warpgarden_client.render.map_camera import MapCamera
from warpgarden_client.render.scene import Scene, SceneAvatar, ViewCone
from warpgarden_client.session.interpolation import Motion
from warpgarden_client.settings.settings import Settings
from warpgarden_shared.geometry import UP, ZERO, Pose, Quat, Vec, xyz
from warpgarden_shared.visibility.line_of_sight import LineOfSight
from warpgarden_shared.visibility.view_cone import fans_of
from warpgarden_shared.zones.cone import Cone

SIZE, SPAN = (240, 240), 24
LAB = with_item(room((22, 6, 22)), "wall", (-3, 0, -4))


def scene_of(zones, body, avatars=(), yaw=0, bearing=0):
    atlas = atlas_of(zones)
    regions = LineOfSight().regions(atlas, atlas[body.zone], body.eye, body.frame, 10)
    cone, camera = ViewCone(fans_of(regions, yaw, 90), yaw, 90), looking(body.zone, (0, 5.5, -2.9), (0, 0, -3))
    return Scene(atlas, camera, avatars, cone=cone, map_camera=MapCamera(regions[0], bearing, SPAN))


def avatar(name, zone, *centre):
    return SceneAvatar(name, Motion(zone, Pose(Vec(*centre), Quat()), ZERO, True))


def at_metres(picture, right, ahead):
    return picture[round(120 - ahead * 10), round(120 + right * 10)]


@pytest.fixture(scope="module")
def from_above(context):
    from warpgarden_client.render.gl.gpu import render_to_image
    from warpgarden_client.render.renderer import Renderer

    renderer = Renderer(Settings())
    return lambda it: np.asarray(render_to_image(SIZE, lambda: renderer.draw_map(it, it.map_camera, SIZE)))[
        ..., :3
    ].astype(int)


def test_the_cone_is_lit_with_a_soft_end_and_a_wall_shades_it_and_is_outlined(from_above):
    picture = from_above(scene_of(LAB, at(LAB, 0, 0, 0)))
    lit, fading, far, behind, shaded = (
        at_metres(picture, *it)[0] for it in ((1, 3), (1, 8.3), (1, 10.5), (0, -3), (-4, 6))
    )
    assert lit - 10 > fading > far + 10 and (behind, shaded) == approx((far, far), abs=8)
    assert picture[80:85, 100].max(axis=0)[0] > 200


def test_only_those_in_the_cone_are_shown_also_beyond_a_portal(from_above):
    moon = with_item(planet(), "wall", (0, 20, 0))
    pair = end(LAB, (0, 2, -11), (0, 0, 1), UP), end(moon, (0, 22, 0.2), (0, 0, 1), UP, host=1)
    crowd = [
        ("near", "lab", 1, 0.9, -10),
        ("behind", "lab", 0, 0.9, -6),
        ("beyond", "moon", 0, 20.8, 2.3),
        ("aside", "moon", 5, 20.3, 1),
    ]
    scene = scene_of(linked({"lab": LAB, "moon": moon}, *pair), at(LAB, 0, 0, -8), tuple(avatar(*it) for it in crowd))
    assert {it.name: it.metres for it in visible_markers(scene, scene.cone)} == approx(
        {"near": 5**0.5, "beyond": 5}, abs=0.05
    )
    picture, bare = from_above(scene), from_above(replace(scene, avatars=()))
    red, green, _ = at_metres(bare, 0, 5)
    assert green > red + 30  # the far planet's grass
    assert abs(at_metres(picture - bare, 0, 5)).max() > 40 and not at_metres(picture - bare, 0, -2).any()


def test_a_planet_scrolls_over_both_poles_without_a_jump_or_a_spin(from_above):
    moon = with_item(planet(8), "table", (2, -7.75, 0))
    bodies = path(at(moon, 0, 8, 0), moon, 10.2, forward=1)
    projections = [scene_of(moon, body).map_camera.region.projection for body in bodies]
    # Whoever walks a great circle has its axis at their side all the way.
    assert all(projection.polar_of(Vec(8, 0, 0)) == approx((0, 4 * math.pi), abs=1e-6) for projection in projections)
    pictures = [from_above(scene_of(moon, body)) for body in bodies if body.position.y < -7.9]
    assert len(pictures) > 10 and max(differing(a, b) for a, b in pairwise(pictures)) < 0.01


def test_a_pixel_points_at_what_is_drawn_there(from_above):
    moon = with_item(planet(), "crate", Vec(6, 18, -4) * (20 / math.hypot(6, 18, 4)))
    scene = scene_of(moon, at(moon, 0, 20, 0), bearing=40)
    x, y = scene.map_camera.pixel(*scene.map_camera.region.projection.polar_of(moon.items[1].pose.position), SIZE)
    red, green, _ = from_above(scene)[round(240 - y), round(x)]
    assert red > green and scene.pick(scene.atlas, x, y, SIZE).hit.item == 1
    ground = scene.pick(scene.atlas, x + 30, y, SIZE)
    assert ground.hit.item is None and math.hypot(*xyz(ground.point)) == approx(20)


def test_in_3d_a_dark_zone_is_lit_only_where_the_cone_gets(draw):
    dark = replace(with_item(room((22, 6, 22)), "pillar", (-1, 0, -2)), cone=Cone())
    scene = replace(scene_of(dark, at(dark, 0, 0, 0)), map_camera=None)
    picture, size = draw(scene, (320, 320)), (320, 320)
    pixels = (scene.camera.project(Vec(x, 0, z), size) for x, z in ((1, -4), (-2.3, -4.8), (2.8, -1.5)))
    lit, shaded, beside = (picture[round(320 - y), round(x)][0] for x, y in pixels)
    assert lit > 90 > 30 > max(shaded, beside)
