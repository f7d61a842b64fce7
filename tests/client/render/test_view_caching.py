"""What is kept from frame to frame never shows: each frame is the same as one that is drawn from nothing."""

from dataclasses import replace

import numpy as np
from pyglm import glm

from tests.client.pictures import SIZE, looking
from tests.scenes import end, linked, planet, with_item
from warpgarden_client.render.cameras.cutaway import NO_CUTAWAY, Cutaway
from warpgarden_client.render.cameras.orbit_camera import eased
from warpgarden_client.render.scene import Scene, SceneAvatar
from warpgarden_client.render.view_tree import ViewPlanner
from warpgarden_client.session.world.gardens import CropLook
from warpgarden_client.session.world.interpolation import Motion
from warpgarden_client.settings.settings import Settings
from warpgarden_shared.geometry import ZERO, Pose, Quat, Vec
from warpgarden_shared.zones.climate import Sky

MOON = with_item(with_item(with_item(planet(), "wall", (0, 20, 0)), "tree", (3, 19.3, 4.3)), "door", (-2, 19.7, 3))
MOON = with_item(MOON, "pumpkin", (1, 19.3, 5))
TREE, DOOR, CROP = 2, 3, 4
CAMERA = looking("moon", (0, 22, 9), (0, 21, 0))
ATLAS = linked(
    {"moon": MOON},
    end(MOON, (0, 22, 0.2), (0, 0, 1), (0, 1, 0), host=1),
    end(MOON, (0, 16, 12), (0, 0.8, 0.6), (0, 0.6, -0.8)),
)


def test_a_tree_of_views_lasts_until_anything_that_it_follows_from_changes():
    planner, wanted = ViewPlanner(), (ATLAS, CAMERA, 2.0, 3, NO_CUTAWAY)
    assert planner.unchanged(*wanted) is None
    root = planner.plan(*wanted)
    assert planner.unchanged(dict(ATLAS), replace(CAMERA), 2.0, 3, Cutaway()) is root
    others = {"moon": MOON}, replace(CAMERA, field_of_view=61), 1.0, 2, Cutaway("moon", {TREE: 0})
    for number, other in enumerate(others):
        assert planner.unchanged(*wanted[:number], other, *wanted[number + 1 :]) is None


def test_a_view_works_a_value_out_again_only_for_other_arguments_or_another_version():
    view, calls = ViewPlanner().plan(ATLAS, CAMERA, 2.0, 0, NO_CUTAWAY), []

    def ahead(view, metres):
        calls.append(metres)
        return view.camera.eye.z - metres

    asked = ((1, 0), (1, 0), (2, 0), (2, 1), (2, 1))
    assert [view.cached(ahead, metres, version=version) for metres, version in asked] == [8, 8, 7, 7, 7]
    assert calls == [1, 2, 2]


def test_easing_comes_to_rest():
    value = 2.0
    for _ in range(120):
        value = eased(value, 6.0, 1 / 30 / 0.25)
    assert value == 6.0


def test_a_still_camera_shows_every_change(context):
    from warpgarden_client.render.gl.gpu import render_to_image
    from warpgarden_client.render.renderer import Renderer

    keeping, forgetting = (Renderer(Settings(quality="low")) for _ in range(2))
    forgetting._planner.unchanged = lambda *wanted: None
    bob = SceneAvatar("bob", Motion("moon", Pose(glm.normalize(Vec(-1, 20, 5)) * 20.9, Quat()), ZERO, True))
    changes = [
        {"avatars": (bob,)},
        {"skies": {"moon": Sky(hour=0.35)}},
        {"gardens": {"moon": {CROP: CropLook(0, False)}}},
        {"atlas": {"moon": ATLAS["moon"].with_flipped(frozenset({DOOR}))}},
        {},  # the door is still on its way
        {"cutaway": Cutaway("moon", {TREE: 0})},
    ]
    scene, pictures = Scene(ATLAS, CAMERA), []
    for change in [{}, *changes]:
        scene = replace(scene, **change)
        kept, fresh = (
            np.asarray(render_to_image(SIZE, lambda it=it, scene=scene: it.draw(scene, SIZE, 0.1)))
            for it in (keeping, forgetting)
        )
        assert (kept == fresh).all(), change
        pictures.append(kept.tobytes())
    assert len(set(pictures)) == len(pictures)
