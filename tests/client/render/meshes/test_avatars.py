from tests.client.skies import avatar
from warpgarden_client.render.meshes.avatars import Animator
from warpgarden_shared.geometry import FORWARD, Vec


def test_an_avatar_stands_walks_runs_jumps_and_carries_each_in_its_own_way():
    def hands(it):
        pieces = Animator().posed_meshes(it)
        return [pose.position + pose.rotation * Vec(0, -0.36, 0) for mesh, pose, _ in pieces if mesh == "arm"]

    standing, walking, running = (hands(avatar(FORWARD * speed)) for speed in (0, 5, 15))
    swings = [abs(left.z - right.z) for left, right in (standing, walking, running)]
    assert swings[0] < 0.01 < 0.3 < swings[1] < swings[2] - 0.1
    assert all(hand.y > standing[0].y + 0.3 for hand in hands(avatar(grounded=False)))
    assert all(hand.z < -0.3 for hand in hands(avatar(carrying=True)))
