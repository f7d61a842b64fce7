"""Worn models: how they are fitted, posed and drawn."""

from dataclasses import replace

import numpy as np
import pytest

from tests.client.maps import LAB
from tests.client.pictures import differing, looking
from tests.figures import LEFT_LEG, RED, add, globe, robot
from tests.models import box_mesh
from tests.worlds import refused
from warpgarden_client.render.avatars.animation import AnimationState
from warpgarden_client.render.avatars.costumes import fetch_costumes, in_costume, stature
from warpgarden_client.render.avatars.worn_models import joints_of
from warpgarden_client.render.scene import Scene, SceneAvatar
from warpgarden_client.session.models.fittings import COARSE_FACES, Worn, WornModel, coarsened
from warpgarden_client.session.world.interpolation import Motion
from warpgarden_shared.geometry import NO_TURN, ZERO, Pose, Vec
from warpgarden_shared.models.fitting import fit_of
from warpgarden_shared.models.mesh import Clip
from warpgarden_shared.zones.cone import Cone


def fitted(name, mesh, slot="body"):
    return WornModel(name, mesh, fit_of(mesh, 0, slot), coarsened(mesh))


def wearer(name="ada", x=0, velocity=ZERO, **models):
    return SceneAvatar(name, Motion("lab", Pose(Vec(x, 0.9, 0), NO_TURN), velocity, True), worn=Worn(**models))


def seen(*avatars):
    return Scene({"lab": LAB}, looking("lab", (0, 1.2, -4), (0, 1.2, 0)), avatars)


def red_rows(picture):
    red, green, blue = picture.astype(int).transpose(2, 0, 1)
    return np.flatnonzero(((red > 3 * green) & (red > 3 * blue)).any(axis=1))


def test_a_model_is_scaled_to_the_capsule_or_the_head_and_must_be_seen():
    assert fit_of(robot(), 0, "body").height == pytest.approx(1.8)
    assert fit_of(box_mesh((0.2, 0.5, 1)), 90, "body").height == pytest.approx(0.8)  # being 1.6 m long
    assert fit_of(robot(), 0, "hat").height == pytest.approx(0.55)
    clear = box_mesh(colour=(255, 255, 255, 5))
    holed = box_mesh(texture=[[(0, 0, 0, 0)]])
    holed.vertices["cutoff"] = 128
    for mesh in (replace(clear, opaque=clear.blended, blended=clear.opaque), holed, box_mesh((0.01, 1, 0.01))):
        with refused("invalid", "clear"):
            fit_of(mesh, 0, "body")
    mesh = robot()
    tricks = {name: Clip(1.0, mesh.clips["idle"].poses * by) for name, by in (("walk", 0.01), ("run", 10))}
    assert set(fit_of(replace(mesh, clips=mesh.clips | tricks), 0, "body").clips) == {"idle", "jump"}


def test_clips_follow_the_stride_and_blend():
    def leg_degrees(**state):
        pose = joints_of(fit_of(robot(), 0, "body"), AnimationState(phase=np.pi / 2, **state), 0)[LEFT_LEG]
        return np.degrees(np.arctan2(pose[2, 1], pose[1, 1]))

    found = [leg_degrees(), leg_degrees(walking=0.5), leg_degrees(walking=1), leg_degrees(walking=1, running=1)]
    assert [*found, leg_degrees(airborne=1)] == pytest.approx([0, 15, 30, 60, 30], abs=0.1)


def test_a_body_is_drawn_in_its_pose_and_a_hat_over_the_head(draw):
    body, hat = fitted("robot", robot()), fitted("box", box_mesh(colour=RED), "hat")
    standing = draw(seen(wearer("bob", body=body)))
    draw(seen())  # or he would ease from his last pose
    assert differing(standing, draw(seen(wearer("bob", body=body, velocity=Vec(0, 0, -5)))))
    chest, over_head = red_rows(standing), red_rows(draw(seen(wearer(hat=hat))))
    assert 0 < over_head.min() < chest.min() < len(standing) / 2 < chest.max()
    assert red_rows(draw(seen(wearer(hat=hat, body=body)))).min() < over_head.min()
    scene = seen(tall := wearer(hat=hat, body=body))
    assert stature(scene, tall) == pytest.approx(1.8 + 0.55)


def test_what_is_see_through_is_worn_so(draw):
    def middle(*avatars):
        picture = draw(seen(*avatars)).astype(int)
        return picture[picture.shape[0] // 2, picture.shape[1] // 2]

    box = box_mesh(colour=(200, 40, 40, 128))
    glass = replace(box, opaque=box.blended, blended=box.opaque)
    solid, clear = (middle(wearer(body=fitted(name, it))) for name, it in (("brick", box), ("glass", glass)))
    assert clear == pytest.approx((solid + middle()) / 2, abs=12) and abs(clear - solid).max() > 30


def test_a_crowd_of_heavy_bodies_is_drawn_within_a_bound(make_draw):
    from pyglet import gl

    draw, ball = make_draw(quality="low"), fitted("ball", globe(60))
    assert COARSE_FACES / 3 < len(ball.coarse.opaque) <= COARSE_FACES

    def triangles(count):
        gl.glGenQueries(1, query := gl.GLuint())
        gl.glBeginQuery(gl.GL_PRIMITIVES_GENERATED, query)
        draw(seen(*(wearer(f"p{it}", it / 10, body=ball) for it in range(count))))
        gl.glEndQuery(gl.GL_PRIMITIVES_GENERATED)
        gl.glGetQueryObjectuiv(query, gl.GL_QUERY_RESULT, answer := gl.GLuint())
        return answer.value

    one = triangles(1)
    assert one > triangles(0) + 14_400
    assert triangles(9) <= one + 8 * 2 * (COARSE_FACES + 100)  # each also casts a shadow


async def test_no_body_is_worn_before_its_mesh_has_come_or_in_the_dark(world):
    await add(await world.console(), robot=robot())
    ada = await world.join("ada", wearing={"body": "robot", "hat": "robot"})
    scene = seen(wearer()._replace(appearance=ada.replica.appearance, worn=None))
    assert in_costume(scene, ada).avatars[0].worn is None
    await fetch_costumes(scene, ada)
    assert all(in_costume(scene, ada).avatars[0].worn)
    hat, body = in_costume(replace(scene, atlas={"lab": replace(LAB, cone=Cone())}), ada).avatars[0].worn
    assert (hat.fit.height, body) == (pytest.approx(0.55), None)
