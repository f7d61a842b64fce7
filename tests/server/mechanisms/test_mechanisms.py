import asyncio
import math

import pytest

from tests.worlds import across_nodes, fire_at, heard, refused, running, teleport, until


@pytest.fixture
async def ada(world):
    return await world.join("ada")


@across_nodes
async def test_a_guest_opens_a_door_which_blocks_walking_shots_and_sight_only_while_it_is_shut(world, ada):
    await ada.place("doorway", (0, 0, -2))
    door = await ada.place("door", (0, 0, -2))
    await ada.command("/visit vault")
    bob = await world.join("bob")
    await bob.walk(1)
    assert bob.position[2] > -1.6 and bob.view_cone(1, 10)[1][2] > -2
    with refused("blocked", "door takes no portals"):
        await fire_at(bob, 0, (0, 1.6, -20))
    await bob.use(door.id)
    assert bob.items[door.id].on and bob.view_cone(1, 10)[1][2] < -11
    assert (await fire_at(bob, 0, (0, 1.6, -20))).position[2] == -20
    await bob.walk(1)
    assert bob.position[2] < -4 and bob.corrections == 0
    with refused("blocked", "out of reach"):
        await bob.use(door.id)


async def test_a_door_waits_for_whoever_stands_in_it(world, ada):
    door = await ada.place("door", (0, 0, -2))
    await ada.use(door.id)
    await teleport(world, ada, "lab", 0, 0, -2)
    world.tick()
    await ada.use(door.id)
    world.tick(1)
    await ada.call("ping")
    assert ada.items[door.id].on
    await ada.walk(0.4)
    await until(lambda: not ada.items[door.id].on)


async def test_a_locked_door_opens_for_the_trusted_and_a_wired_one_for_nobody(world, ada):
    door, lever = await ada.place("door", (0, 0, -2)), await ada.place("lever", (1.5, 0, -1))
    assert (await ada.configure(door.id, locked=True)).settings == {"locked": True, "needs": "any", "invert": False}
    bob = await world.join("bob")
    with refused("forbidden", "locked"):
        await bob.use(door.id)
    with refused("forbidden", "belongs to ada"):
        await bob.configure(door.id, locked=False)
    await ada.command("/trust bob")
    await bob.use(door.id)
    await ada.wire(lever.id, door.id)
    assert ada.items[door.id].wires == (lever.id,) and not ada.items[door.id].on
    with refused("blocked", "wires"):
        await ada.use(door.id)
    await bob.use(lever.id)
    await until(lambda: ada.items[door.id].on)


async def test_nothing_is_used_through_a_wall_but_it_is_through_a_portal(world, ada):
    lever, far = await ada.place("lever", (0, 0, -2.5)), await ada.place("lever", (-19, 0, 0))
    await ada.place("wall", (0, 0, -1.5))
    with refused("blocked", "in sight"):
        await ada.use(lever.id)
    await teleport(world, ada, "lab", 0, 0, 5)
    await fire_at(ada, 0, (-20, 2, 1.3))
    await fire_at(ada, 1, (0, 2, 20))
    await ada.move(far.id, (-18.6, 0, 1.3))
    await teleport(world, ada, "lab", 0, 0, 19)
    await ada.use(far.id)
    assert ada.items[far.id].on


@pytest.mark.parametrize(
    ("kind", "settings", "cause"),
    [
        ("door", {"colour": "red"}, "no setting 'colour'"),
        ("chair", {"text": "hi"}, "has none"),
        ("door", {"locked": 1}, "true or false"),
        ("button", {"seconds": -1}, "0.1 to 60"),
        ("button", {"seconds": math.nan}, "second|setting"),
        ("button", {"seconds": True}, "a number"),
        ("dispenser", {"prop": "piano"}, "'cube' or 'ball'"),
        ("sign", {"text": "x" * 201}, "200 characters"),
        ("sign", {"text": ["x"]}, "cannot be"),
    ],
)
async def test_a_bad_setting_is_refused(ada, kind, settings, cause):
    item = await ada.place(kind, (5, 0, 5))
    with refused("invalid", cause):
        await ada.configure(item.id, **settings)


async def test_settings_wires_and_levers_are_undone_and_stored(folder):
    async with running(folder) as world:
        ada = await world.join("ada")
        sign, lever, lamp = [await ada.place(it, (x, 0, -2)) for it, x in (("signpost", -2), ("lever", 0), ("lamp", 2))]
        assert lamp.on and (await ada.configure(sign.id, text="안녕\x1b[2J")).settings == {"text": "안녕 [2J"}
        await ada.wire(lever.id, lamp.id)
        assert not ada.items[lamp.id].on
        assert "wiring a lamp" in await ada.undo() and ada.items[lamp.id] == lamp
        await ada.redo()
        await ada.remove(lever.id)
        assert ada.items[lamp.id].wires == ()
        await ada.undo()
        await ada.use(lever.id)
    async with running(folder) as world:
        ada = await world.join("ada")
        assert ada.items[sign.id].settings["text"] == "안녕 [2J" and ada.items[lamp.id].wires == (lever.id,)
        assert ada.items[lever.id].on and ada.items[lamp.id].on


async def test_wires_follow_copies_stamps_and_layouts_and_one_from_a_missing_item_is_dropped(ada, tmp_path):
    button, door = await ada.place("button", (3, 0, 3)), await ada.place("door", (6, 0, 3))
    await ada.configure(button.id, seconds=7)
    await ada.wire(button.id, door.id)
    await ada.save_layout(tmp_path / "both.json")
    await ada.save_layout(tmp_path / "door.json", only=[door.id])

    def check(ids):
        new = {ada.items[id].kind: ada.items[id] for id in ids}
        assert new["door"].wires == (new["button"].id,) and new["button"].settings == {"seconds": 7}

    check(await ada.copy([door.id, button.id], (6, 0, 8)))
    check(await ada.stamp_layout(tmp_path / "both.json", (6, 0, 13)))
    await ada.unwire(button.id, door.id)
    assert (await ada.load_layout(tmp_path / "both.json")).changed == 1
    check([button.id, door.id])
    await ada.command("/visit moon")
    check(await ada.stamp_layout(tmp_path / "both.json", (0, 0, 20)))
    (alone,) = await ada.stamp_layout(tmp_path / "door.json", (20, 0, 0))
    assert ada.items[alone].wires == () and "Dropped 1 wire" in heard(ada)[-1]
    await ada.command("/home")
    assert "Dropped 1 wire" in str(await ada.load_layout(tmp_path / "door.json", merge=True))
    await ada.load_layout(tmp_path / "both.json")
    check(id for id, it in ada.replica.zone.items.items() if it.kind in ("door", "button"))


async def test_wires_and_dispensers_have_limits(ada, monkeypatch):
    monkeypatch.setattr("warpgarden_shared.building.limits.MAX_WIRES", 2)
    monkeypatch.setattr("warpgarden_shared.building.limits.MAX_DISPENSERS", 1)
    await ada.command("/home")
    relays = [(await ada.place("relay", (x, 0, 1.5))).id for x in (1, 2, 3)]
    await ada.wire(relays[0], relays[1])
    await ada.wire(relays[1], relays[2])
    with refused("limit", "2 wires"):
        await ada.wire(relays[2], relays[0])
    with refused("limit", "2 wires"):
        await ada.copy(relays[:2], (1, 0, 3))
    await ada.place("dispenser", (-2, 0, 0))
    with refused("limit", "1 dispensers"):
        await ada.place("dispenser", (3, 0, -2))


async def test_a_dispensers_cube_holds_a_plate_down_until_a_signal_replaces_it(ada):
    dispenser, plate = await ada.place("dispenser", (2, 0, 0)), await ada.place("plate", (0, 0, -2))
    button = await ada.place("button", (-1.5, 0, 0))
    await ada.wire(button.id, dispenser.id)
    (cube,) = await until(lambda: list(ada.props))
    await ada.grab(cube)
    ada.look_at((0, 1, -5))
    await asyncio.sleep(0.5)
    await ada.drop()
    await until(lambda: ada.items[plate.id].on)
    await ada.use(button.id)
    await until(lambda: not ada.items[plate.id].on and ada.props and cube not in ada.props)
    await ada.remove(dispenser.id)
    await until(lambda: not ada.props)


async def test_a_field_closes_the_portals_and_takes_the_prop_of_whoever_passes(world, ada):
    await ada.place("field", (0, 0, -5))
    cube = int((await world.order("/prop lab cube 1 0.3 1")).split()[2])
    await fire_at(ada, 0, (0, 2, 20))
    await ada.grab(cube)
    ada.look_at((0, 1.6, -20))
    await ada.walk(0.7, run=True)
    await until(lambda: ada.carrying is None and not ada.portals)
    await until(lambda: math.dist(ada.props[cube].position, (1, 0.3, 1)) < 0.1)
    assert ada.position[2] < -6


async def test_a_hazard_sends_a_player_back_to_their_last_checkpoint_unless_it_is_off(ada):
    await ada.place("checkpoint", (0, 0, -2))
    hazard = await ada.place("hazard", (0, 0, -7))
    await ada.walk(1.1)
    await until(lambda: math.dist(ada.position, (0, 0.1, -2)) < 0.9)
    await ada.configure(hazard.id, invert=True)
    await ada.walk(0.8, run=True)
    assert ada.position[2] < -9


async def test_a_launch_pad_throws_a_prop_and_a_bridge_drops_one(world, ada):
    pad = await ada.place("launch_pad", (10, 0, 10))
    await ada.configure(pad.id, speed=14, angle=45)
    thrown = int((await world.order("/prop lab cube 10 0.6 10")).split()[2])
    await until(lambda: thrown in ada.props and ada.props[thrown].position[2] < 3)
    bridge = await ada.place("bridge", (-10, 0, 10))
    resting = int((await world.order("/prop lab cube -10 0.45 10")).split()[2])
    await until(lambda: resting in ada.props and ada.props[resting].position[1] == pytest.approx(0.4, abs=0.02))
    await ada.configure(bridge.id, invert=True)
    await until(lambda: ada.props[resting].position[1] < 0.33)


async def test_a_player_stands_on_a_cube_until_it_is_taken(world, ada):
    cube = int((await world.order("/prop lab cube 5 0.3 5")).split()[2])
    await until(lambda: ada.replica.zone.cubes)
    await teleport(world, ada, "lab", 5, 1.5, 5)
    await until(lambda: ada.grounded)
    await asyncio.sleep(0.3)
    assert ada.position[1] == pytest.approx(0.6, abs=0.02) and ada.corrections == 0
    bob = await world.join("bob")
    await teleport(world, bob, "lab", 5, 0, 3)
    await bob.grab(cube)
    await until(lambda: ada.position[1] < 0.01)


async def test_panels_cover_walls_floors_and_ceilings_and_only_the_pale_ones_take_portals(ada):
    await ada.place("dark_panel", (0, 2, -20))
    await ada.place("panel", (4, 0.5, -20))
    await ada.place("dark_panel", (4, 0, -18))
    ceiling, floor = await ada.place("panel", (9, 10, 0)), await ada.place("panel", (19.5, 0, 10))
    assert (ceiling.position, floor.position) == (pytest.approx((9, 10, 0)), pytest.approx((18, 0, 10)))
    with refused("blocked", "dark panel takes no portals"):
        await fire_at(ada, 0, (0, 2, -20))
    with refused("blocked", "in the way"):
        await ada.place("panel", (1, 2, -20))
    wall = await fire_at(ada, 0, (4, 2, -20))
    assert (wall.position, wall.up) == (pytest.approx((4, 2, -19.94), abs=0.05), (0, 1, 0))
    assert (await fire_at(ada, 1, (9, 10, 0))).normal == (0, -1, 0)
    ada.look_at((4, 1.6, -20))
    await ada.walk(1.6, run=True)
    await until(lambda: ada.warps == 1)
