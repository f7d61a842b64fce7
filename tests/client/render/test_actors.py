import pytest
from pyglm import glm

from tests.client.pictures import looking
from tests.hills import ahead, shaped, zone_of
from warpgarden_client.render.actors import ActorSet
from warpgarden_client.render.avatars.animation import Animator
from warpgarden_client.render.scene import Scene, SceneAvatar
from warpgarden_client.render.view_tree import build_view_tree
from warpgarden_client.session.world.interpolation import Motion
from warpgarden_shared.geometry import FORWARD, UP, Pose, Vec

PLANET = shaped((ahead(8), "lower", 5, 3), water=-0.3)


def actor_at(metres):
    feet = PLANET.afloat(PLANET.ground(ahead(metres)))
    upright = PLANET.upright(feet)
    motion = Motion("moon", Pose(feet + upright * UP * 0.9, upright), upright * FORWARD * 2.5, True)
    atlas, camera = {"moon": zone_of(PLANET, "moon")}, looking("moon", (0, 36, 6), (0, 29, -4))
    scene = Scene(atlas, camera, (SceneAvatar("bob", motion),))
    (actor,) = ActorSet(scene, Animator(), 0).seen_in(build_view_tree(atlas, camera, 1, 0))
    return actor


@pytest.mark.parametrize(("metres", "has_rings", "lies"), [(0, False, False), (4.5, True, False), (8, True, True)])
def test_a_wader_has_rings_and_a_swimmer_also_lies_forward_with_their_face_dry(metres, has_rings, lies):
    actor = actor_at(metres)
    position, rotation = actor.posture.trunk
    assert bool(actor.rings) == has_rings
    assert (glm.dot(rotation * UP, PLANET.up(position)) < 0.7) == lies
    assert PLANET.altitude(position + rotation * Vec(0, 1.34, -0.335)) > PLANET.water - 0.02
