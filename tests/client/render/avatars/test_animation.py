from itertools import groupby

from pytest import approx

from tests.client.skies import avatar
from warpgarden_client.render.avatars.animation import Animator
from warpgarden_shared.gameplay.appearance import GESTURE_SECONDS, Appearance, look_of
from warpgarden_shared.gameplay.head_turns import HeadTurn
from warpgarden_shared.geometry import FORWARD, NO_TURN, Pose, Vec


def test_an_avatar_stands_walks_runs_jumps_and_carries_each_in_its_own_way():
    def hands(it):
        (position, lean), (_, left, _, right, _), *_ = Animator().posture(it)
        return [position + lean * (Vec(0, 0.9, 0) + arm * Vec(0, -0.36, 0)) for arm in (left, right)]

    standing, walking, running = (hands(avatar(FORWARD * speed)) for speed in (0, 5, 15))
    swings = [abs(left.z - right.z) for left, right in (standing, walking, running)]
    assert swings[0] < 0.01 < 0.3 < swings[1] < swings[2] - 0.1
    assert all(hand.y > standing[0].y + 0.3 for hand in hands(avatar(grounded=False)))
    assert all(hand.z < -0.3 for hand in hands(avatar(carrying=True)))


def test_a_head_turns_to_the_left_and_each_gesture_has_its_own_pose():
    assert tuple(Animator().posture(avatar(head=HeadTurn(30, 0))).bends[0] * FORWARD) == approx((-0.5, 0, -(0.75**0.5)))
    poses = (Animator().posture(avatar(appearance=Appearance(look_of("bob"), it))) for it in (None, *GESTURE_SECONDS))
    assert len({str(it.bends) for it in poses}) == 9


def test_eyes_blink_briefly_every_few_seconds():
    animator, shut = Animator(), []
    for _ in range(222):
        animator.begin_frame(1 / 20)
        shut.append(bool(animator.posture(avatar()).shut))
    blinks = [len(list(frames)) for is_shut, frames in groupby(shut) if is_shut]
    assert len(blinks) == 3 and max(blinks) <= 3


def test_in_a_crowd_limbs_move_less_often_but_keep_the_pace_and_the_body_never_lags():
    alone, crowded, changes = Animator(), Animator(), set()
    for frame in range(31):
        walker = avatar(FORWARD * 5)
        walker = walker._replace(motion=walker.motion._replace(pose=Pose(Vec(frame, 0, 0), NO_TURN)))
        for animator in (alone, crowded):
            animator.begin_frame(1 / 100)
        expected, postures = alone.posture(walker), [crowded.posture(walker._replace(name=str(n))) for n in range(17)]
        assert postures[0].trunk.position.x == approx(frame, abs=0.02)
        changes.add(str(postures[0].bends))
    assert len(changes) == 11 and str(postures[0].bends) == str(expected.bends)
