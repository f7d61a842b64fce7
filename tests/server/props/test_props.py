"""Rigid props, in a real world whose tick the test runs."""

import itertools
import math
from random import Random
from types import NoneType

import pytest
from pyglm import glm
from pytest import approx

from tests.scenes import direction
from tests.worlds import across_nodes, fire_at, layout_at, refused, running, teleport, until
from warpgarden_server.keeper_channel.prop_requests import ResetProps
from warpgarden_server.props import zone_props
from warpgarden_shared.gameplay.props import PropState, is_buried, starting_state
from warpgarden_shared.geometry import Vec, xyz
from warpgarden_shared.movement.step import TICK_RATE


def keeper_of(world, zone):
    return next(it.keepers[zone].props for it in world.servers if it.channel.keeps(zone))


class Followed:
    """A prop, whichever zone's keeper has it now."""

    def __init__(self, world, id):
        self.id, self._world = id, world

    @property
    def zone(self):
        (zone,) = (name for name in self._world.server.config.zones if self.id in keeper_of(self._world, name).props)
        return zone

    @property
    def keeper(self):
        return keeper_of(self._world, self.zone)

    def __getattr__(self, field):
        return getattr(self.keeper.props[self.id], field)

    def move(self, zone, state):
        self.keeper.move(self.keeper.props[self.id]._replace(state=state), zone)


async def make(world, zone, kind, position, velocity=(0, 0, 0)):
    state = starting_state(world.server.config.zones[zone].shape, Vec(*position), Vec(*velocity))
    return Followed(world, await keeper_of(world, zone).spawn(kind, state))


def where(prop):
    return xyz(prop.state.pose.position)


def until_it_warps(world, prop):
    """Its state just after."""
    warps = prop.warps
    for _ in range(5 * TICK_RATE):
        world.tick()
        if prop.warps > warps:
            return prop.state
    pytest.fail("it never went through")


@pytest.fixture
async def ada(world):
    return await world.join("ada")


@pytest.mark.parametrize(("zone", "up"), [("lab", (0, 1, 0)), ("moon", (0, -1, 0)), ("moon", (0.6, 0, 0.8))])
async def test_cubes_stack_and_sleep_and_a_ball_comes_to_rest(world, ada, zone, up):
    await ada.command(f"/visit {zone}")
    base = Vec(*up) * 20 if zone == "moon" else Vec(5, 0, 5)
    cubes = [await make(world, zone, "cube", base + Vec(*up) * (0.4 + 0.7 * level)) for level in range(3)]
    ball = await make(world, zone, "ball", (0, 22, 5) if zone == "moon" else (-5, 2, 0), (2, 0, 0))
    world.tick(20)
    for level, cube in enumerate(cubes):
        assert where(cube) == approx(xyz(base + Vec(*up) * (0.3 + 0.6 * level)), abs=0.04)
    assert not any(prop.moving for prop in [*cubes, ball])
    await until(lambda: cubes[2].id in ada.props and math.dist(ada.props[cubes[2].id].position, where(cubes[2])) < 0.01)
    assert (ada.props[ball.id].kind, ada.props[ball.id].zone) == ("ball", zone)


async def test_a_prop_rests_on_an_item_and_drops_when_it_goes(world, ada):
    crate = await ada.place("crate", (5, 0, 5))
    cube = await make(world, "lab", "cube", (5, 2, 5))
    world.tick(5)
    assert where(cube) == approx((5, 1.3, 5), abs=0.02) and not cube.moving
    await ada.remove(crate.id)
    world.tick(2)
    assert where(cube) == approx((5, 0.3, 5), abs=0.02)


@pytest.mark.parametrize("kind", ["cube", "ball"])
async def test_players_push_props_and_are_not_pushed_back(world, ada, kind):
    prop = await make(world, "lab", kind, (0, 0.3, -1.5))
    world.tick(3)
    await ada.walk(1)
    assert where(prop)[2] < -4.5 and ada.position[2] < -4.5 and ada.corrections == 0


@pytest.mark.parametrize("kind", ["cube", "ball"])
async def test_nothing_tunnels_at_the_speed_cap(world, ada, kind):
    random = Random(1)
    await ada.place("wall", (10, 0, -10))
    for _ in range(20):
        await world.server.channel.ask("lab", ResetProps(), NoneType)
        at_wall = await make(world, "lab", kind, (random.uniform(9, 11), 2.5, random.uniform(-9, -5)), (0, 0, -60))
        anywhere = await make(world, "lab", kind, (-12, 5, 12), direction(random) * 60)
        for _ in range(12):
            world.tick()
            assert where(at_wall)[2] > -9.8
            assert max(map(abs, where(anywhere))) < 20 and 0 < where(anywhere)[1] < 10


@pytest.mark.parametrize("kind", ["cube", "ball"])
@pytest.mark.parametrize("speed", [8, 60])
async def test_a_prop_goes_through_with_its_velocity_and_spin(world, ada, kind, speed):
    wall = await ada.place("wall", (0, 0, -5))
    await ada.place("crate", (0, 0, wall.position[2] - 0.7))  # behind the portal, so never met
    await fire_at(ada, 0, (0, 2, -4.8))
    await fire_at(ada, 1, (20, 6, 0))
    prop = await make(world, "lab", kind, (0.2, 1.1, -3))
    prop.keeper.propel(prop.id, Vec(0, 0, -speed), Vec(0, 0, 3))
    after = until_it_warps(world, prop)
    assert (after.velocity.x, after.velocity.z) == approx((-speed, 0), abs=0.05)
    assert xyz(after.spin) == approx((3, 0, 0), abs=0.9 if kind == "ball" else 0.01)  # a ball's is damped
    assert after.pose.position.z == approx(-0.2, abs=0.01)


async def test_a_prop_that_meets_the_rim_does_not_go_through(world, ada):
    await fire_at(ada, 0, (0, 2, -20))
    await fire_at(ada, 1, (20, 2, 0))
    spots, shape = [(0.85, 1), (-1.5, 1), (0, 4.3), (0, 2)], world.server.config.zones["lab"].shape
    cubes = [await make(world, "lab", "cube", (x, y, -10)) for x, y in spots]
    for cube, (x, y) in zip(cubes, spots, strict=True):  # thrown only now, since ticks may pass while one is made
        cube.move("lab", starting_state(shape, Vec(x, y, -18), Vec(0, 0, -20)))
    world.tick(0.2)
    assert [cube.warps for cube in cubes] == [0, 0, 0, 1]


@pytest.mark.parametrize("zone", ["lab", "moon"])
async def test_a_sleeping_prop_falls_into_a_portal_opened_under_it_and_changes_zone(world, ada, zone):
    await ada.command("/visit vault")
    await fire_at(ada, 0, (0, 3.5, -8))
    await ada.command(f"/visit {zone}")
    ground = (0, 0, -4) if zone == "lab" else (0, 20 * math.cos(0.2), -20 * math.sin(0.2))
    cube = await make(world, zone, "cube", ground)
    world.tick(5)
    assert not cube.moving
    await fire_at(ada, 1, ground)
    world.tick(4)
    assert (cube.zone, cube.warps) == ("vault", 1) and where(cube)[1] == approx(0.3, abs=0.02)
    await until(lambda: cube.id in ada.props and ada.props[cube.id].zone == "vault")


@pytest.mark.parametrize("kind", ["cube", "ball"])
async def test_a_prop_loops_at_the_cap_and_lands_when_the_portals_close(world, ada, kind):
    await fire_at(ada, 0, (0, 0, -5))
    await fire_at(ada, 1, (0, 10, -5))
    prop = await make(world, "lab", kind, (0.2, 5, -5))
    world.tick(60)
    assert prop.warps > 330 and prop.teleports == 0
    assert xyz(prop.state.velocity) == approx((0, -60, 0), abs=0.01)
    await ada.clear_portals()
    world.tick(15)
    assert where(prop)[1] == approx(0.3, abs=0.02) and prop.teleports == 0


async def test_a_prop_halfway_through_a_portal_that_closes_is_put_before_it(world, ada):
    await ada.place("wall", (0, 0, -5))
    await fire_at(ada, 0, (0, 2, -4.8))
    await fire_at(ada, 1, (20, 2, 0))
    cube = await make(world, "lab", "cube", (0, 0.3, -4.75))
    world.tick(3)
    assert where(cube) == approx((0, 0.3, -4.75), abs=0.02)
    await ada.clear_portals()
    world.tick(3)
    assert where(cube) == approx((0, 0.3, -4.5), abs=0.03)


async def test_a_lost_prop_returns_to_its_start(world, ada):
    await ada.command("/visit moon")
    ball = await make(world, "vault", "ball", (1, 0.3, 2))
    ball.move("moon", PropState(ball.state.pose._replace(position=Vec(0, 250, 0)), Vec(0, 60, 0)))
    world.tick(1)
    await ada.command("/visit vault")
    assert ada.props[ball.id].position == approx((1, 0.3, 2), abs=0.02)


async def test_a_prop_can_orbit(world, ada):
    await ada.command("/visit moon")
    ball = await make(world, "moon", "ball", (0, 30, 0), (math.sqrt(20 * 30), 0, 0))
    for _ in range(20):
        world.tick(1)
        assert glm.length(ball.state.pose.position) == approx(30, abs=3)


@across_nodes
async def test_one_player_at_a_time_carries_a_prop_through_a_portal_and_throws_it(world, ada):
    bob = await world.join("bob")
    await ada.command("/visit vault")
    await fire_at(ada, 0, (0, 2, 8))
    await ada.command("/visit lab")
    await fire_at(ada, 1, (0, 2, -20))
    cube = await make(world, "lab", "cube", (1.5, 0.3, -15))
    with refused("blocked", "out of reach"):
        await ada.grab(cube.id)
    with refused("not_found"):
        await ada.grab(999)
    with refused("invalid", "carrying nothing"):
        await ada.throw()
    await teleport(world, ada, "lab", 0, 0, -16)
    await teleport(world, bob, "lab", 3, 0, -16)
    ada.look_at((0, 1.6, -20))
    await ada.grab(cube.id)
    with refused("blocked", "ada is holding"):
        await bob.grab(cube.id)

    await ada.walk(1.2)
    await until(lambda: ada.velocity == (0, 0, 0) and abs(where(cube)[2] - (ada.position[2] - 1.65)) < 0.05)
    assert (ada.zone, ada.carrying, cube.zone) == ("vault", cube.id, "vault") and where(cube)[1] > 1
    await ada.throw()
    await until(lambda: bob.props[cube.id].position[2] < -1 and bob.props[cube.id].zone == "vault")
    assert ada.carrying is None


async def test_a_prop_is_reached_through_a_portal_but_not_through_a_wall(world, ada):
    await ada.place("wall", (0, 0, -1.2))
    hidden, beyond = await make(world, "lab", "cube", (0, 0.3, -2)), await make(world, "lab", "ball", (19, 0.3, 0))
    with refused("blocked", "in sight"):
        await ada.grab(hidden.id)
    await fire_at(ada, 0, (0, 2, -1))
    await fire_at(ada, 1, (20, 2, 0))
    await ada.grab(beyond.id)
    await ada.drop()
    assert beyond.holder is None


async def test_a_prop_is_dropped_by_whoever_leaves_its_zone_some_other_way(world, ada):
    cube = await make(world, "lab", "cube", (0, 0.3, -2))
    await ada.grab(cube.id)
    await ada.command("/visit moon")
    assert (ada.carrying, cube.holder, cube.zone) == (None, None, "lab")


async def test_props_come_from_the_file_and_from_the_command_up_to_a_limit(folder):
    (folder / "world.toml").write_text('[zones.lab]\nkind = "room"\nprops = [{ kind = "cube", position = [2, 0, 0] }]')
    async with running(folder) as world:
        console = await world.console()
        assert [(it.kind, it.position) for it in console.props.values()] == [("cube", approx((2, 0.3, 0), abs=0.01))]
        for number in range(99):
            await console.command(f"/prop lab ball {number % 10 - 5} 3 {number // 10 - 5} 0 1 0")
        assert len(console.props) == 100
        with refused("limit", "100 props"):
            await console.command("/prop lab ball 0 1 0")
        await console.command("/resetprops lab")
        assert len(console.props) == 1
        for words, why in [
            ("egg 0 1 0", "cube or"),
            ("cube 99 1 0", "outside"),
            ("cube 0 1 0 61 0 0", "60 m/s"),
            ("cube 0 1 0 1", "Usage"),
        ]:
            with refused("invalid", why):
                await console.command(f"/prop lab {words}")
        with refused("forbidden"):
            await (await world.join("ada")).command("/prop lab cube 0 1 0")


@pytest.mark.parametrize("kind", ["cube", "ball"])
async def test_the_back_of_a_wall_is_solid_though_its_front_is_a_portal(world, ada, kind):
    await ada.place("wall", (0, 0, -5))
    await fire_at(ada, 0, (0, 2, -4.8))
    await fire_at(ada, 1, (20, 2, 0))
    props = [await make(world, "lab", kind, (0, 0.8 + 0.8 * n, -7 - 0.3 * n), (0, 0, 60)) for n in range(4)]
    world.tick(0.3)
    assert all(where(prop)[2] < -5.2 for prop in props)


async def test_a_sliding_cube_does_not_trip_on_a_sill(world, ada):
    await fire_at(ada, 0, (5, 2, -20))
    await fire_at(ada, 1, (20, 2, 0))
    cube = await make(world, "lab", "cube", (5, 0.3, -19), (0, 0, -15))
    until_it_warps(world, cube)
    world.tick(0.1)
    assert cube.state.velocity.x < -12 and glm.length(cube.state.spin) < 3


@pytest.mark.parametrize("kind", ["crate", "pillar", "platform"])
async def test_a_prop_is_never_left_inside_an_item(world, ada, kind):
    before = await make(world, "lab", "ball", (5, 0.3, 5))
    world.tick(3)
    (box,) = ada.replica.zone.boxes(await ada.place(kind, (5, 0, 5)))
    after = await make(world, "lab", "cube", (5, 0.3, 4.9))
    world.tick(10)
    for prop in (before, after):
        assert glm.distance(box.closest(prop.state.pose.position), prop.state.pose.position) > 0.28 and not prop.moving


async def test_props_that_one_edit_buries_are_all_dug_out_though_only_some_in_each_tick(world, ada, tmp_path):
    points = [(x + 4, 0, z + 4) for x in range(5) for z in range(5)]
    balls = [await make(world, "lab", "ball", (x, 0.3, z)) for x, _, z in points]
    world.tick(3)
    await ada.load_layout(layout_at(tmp_path / "a.json", points, "crate"))
    buried = []
    for _ in balls:
        buried.append(sum(is_buried(ada.replica.zone, ball.state.pose.position) for ball in balls))
        world.tick(1 / TICK_RATE)
    assert buried[-1] == 0 and any(0 < count < len(balls) for count in buried)


async def test_a_prop_rests_on_a_heap_without_meeting_all_of_it_and_a_wall_there_still_stops_it(world, ada, tmp_path):
    await ada.place("wall", (5, 0, 3))
    rugs = layout_at(tmp_path / "a.json", [(5 + it / 999, 0, 5) for it in range(300)], "rug")
    await ada.load_layout(rugs, merge=True)
    ball = await make(world, "lab", "ball", (5, 0.4, 5.5), (0, 0, -12))
    world.tick(6)
    assert where(ball)[2] > 3 and where(ball)[1] > 0.29
    ball.move("lab", PropState(ball.state.pose._replace(position=Vec(5, 1, 5))))
    world.tick(6)
    assert where(ball)[1] == approx(0.33, abs=0.01) and len(ball.keeper._physics._statics._item_solids) < 100


async def test_a_zone_whose_physics_is_slow_sits_steps_out(world, ada, monkeypatch):
    monkeypatch.setattr(zone_props, "thread_time", itertools.count(step=10 * zone_props.STEP_SECONDS).__next__)
    await ada.command("/visit moon")
    ball = await make(world, "moon", "ball", (0, 200, 0))
    world.tick(2)
    assert ball.moving and 5 < ball.step_count < TICK_RATE


async def test_a_stack_falls_when_its_base_leaves_the_zone(world, ada):
    base, top = await make(world, "lab", "cube", (5, 0.3, 5)), await make(world, "lab", "cube", (5, 0.95, 5))
    world.tick(5)
    base.move("vault", base.state)
    world.tick(2)
    assert where(top)[1] == approx(0.3, abs=0.02)


async def test_a_ball_between_a_player_and_a_wall_sleeps(world, ada):
    await teleport(world, ada, "lab", 0, 0, -19.3)
    ball = await make(world, "lab", "ball", (0, 0.3, -19.7))
    world.tick(5)
    assert not ball.moving
