import math

import pytest

from tests.worlds import refused, teleport, until
from warpgarden_shared.gameplay.appearance import GESTURE_SECONDS


async def test_colours_and_gestures_reach_others_and_a_gesture_ends(world, monkeypatch):
    monkeypatch.setitem(GESTURE_SECONDS, "bow", 0.2)
    ada, bob = await world.join("ada", look=("#112233", "#445566")), await world.join("bob")
    assert bob.players["ada"].appearance.look == ("#112233", "#445566")
    await ada.call("dress", ("#000000", "#445566"))
    await ada.command("/bow")
    await until(lambda: bob.players["ada"].appearance == (("#000000", "#445566"), "bow", None, b"", None))
    await until(lambda: bob.players["ada"].appearance.gesture is ada.replica.appearance.gesture is None)
    with refused("invalid"):
        await ada.call("dress", ("red", "#445566"))


@pytest.mark.parametrize("ending", ["walk", "jump", "stand", "move", "remove", "visit"])
async def test_a_seat_takes_one_until_they_or_it_move(world, ending):
    ada, bob = await world.join("ada"), await world.join("bob")
    chair, far = await ada.place("chair", (0.5, 0, -1.3)), await ada.place("chair", (9, 0, 9))
    with refused("blocked", "Stand beside"):
        await ada.sit(far.id)
    await ada.sit(chair.id)
    await ada.paint(chair.id, "#ff0000")
    with refused("blocked", "Someone is sitting"):
        await bob.sit(chair.id)
    await until(lambda: bob.players["ada"].appearance.seat)
    await {
        "walk": lambda: ada.walk(0.1, forward=-1),
        "jump": lambda: ada.walk(0.1, forward=0, jump=True),
        "stand": lambda: ada.sit(None),
        "move": lambda: ada.move(chair.id, (0.5, 0, -1.5)),
        "remove": lambda: ada.remove(chair.id),
        "visit": lambda: ada.command("/visit lab"),
    }[ending]()
    await until(lambda: bob.players["ada"].appearance.seat is ada.replica.appearance.seat is None)


async def test_nobody_sits_through_a_wall(world):
    ada = await world.join("ada")
    await teleport(world, ada, "lab", 8, 0, 8)
    chair, _ = await ada.place("chair", (8, 0, 6.5)), await ada.place("wall", (8, 0, 7.2))
    with refused("blocked"):
        await ada.sit(chair.id)


async def test_meeting_goes_beside_someone_unless_they_have_blocked_or_closed(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    await teleport(world, bob, "moon", 0, -20, 0)
    await ada.command("/meet BOB")
    assert ada.zone == "moon" and 1 < math.dist(ada.position, bob.position) < 3
    await bob.command("/block ada")
    await ada.command("/meet bob")
    assert ada.position[1] > 19
    await bob.command("/home")
    await bob.command("/close")
    with refused("forbidden", "closed"):
        await ada.command("/meet bob")
