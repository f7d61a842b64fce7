import math

from pyglm import glm
from pytest import approx

from tests.worlds import until
from warpgarden_shared.geometry import Vec


async def turn(world, session, yaw):
    session.controls.aim(yaw, 0)
    await until(lambda: world.player(session.name).avatar.aim[0] == approx(yaw, abs=0.1))


def gaze(session):
    return Vec(*session.look)


async def test_whichever_way_i_looked_i_arrive_facing_into_the_room_and_away_from_a_wall(world):
    ada = await world.join("ada")
    await turn(world, ada, 130)
    await ada.command("/home")
    assert tuple(gaze(ada)) == approx((0, 0, -1), abs=0.01)
    await ada.command("/visit lab")
    await ada.place("wall", (0, 0, -1.5))
    await ada.command("/unstuck")
    assert tuple(gaze(ada)) == approx((-1, 0, 0), abs=0.01)
    assert (ada.controls.yaw, ada.corrections) == (approx(130), 0)


async def test_i_meet_a_friend_face_to_face_or_from_the_side_if_they_stand_at_a_wall(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    await turn(world, bob, -70)
    await ada.command("/visit moon")
    for is_walled in (False, True):
        await bob.command("/meet ada")
        offset = Vec(*ada.position) - Vec(*bob.position)
        assert glm.length(offset) == approx(2.5, abs=0.2)
        assert glm.dot(glm.normalize(offset), gaze(bob)) == approx(math.cos(math.radians(25)), abs=0.02)
        assert (glm.dot(offset, gaze(ada)) < -2) != is_walled
        if not is_walled:
            await bob.command("/visit lab")
            await ada.place("wall", (0, 20, -1.2))


async def test_a_newcomer_starts_out_along_minus_z_whatever_stands_there(world):
    builder = await world.join("ada", avatar=False)
    await builder.place("wall", (0, 0, -1.5))
    assert tuple(gaze(await world.join("bob"))) == approx((0, 0, -1), abs=0.01)
