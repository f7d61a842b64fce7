"""How each built-in course is solved through a session. They steer by what it reports, and never by the clock."""

import asyncio
import math

from pyglm import glm

from tests.worlds import fire_at, until
from warpgarden_shared.geometry import UP, Vec, flattened
from warpgarden_shared.movement.step import TICK


def every(me, kind):
    """In the order in which they were placed."""
    return [it for _, it in sorted(me.items.items()) if it.kind == kind and it.zone == me.zone]


def one(me, kind):
    (item,) = every(me, kind)
    return item


def place_of(item, right=0, up=0, ahead=0):
    position, rotation = item.pose
    return position + rotation * Vec(right, up, -ahead)


def level_distance(me, point, start=None):
    return glm.length(flattened(Vec(*point) - Vec(*start or me.position), me.body.up))


def face(me, point):
    """Level, which keeps a carried cube off the floor."""
    me.look_at(me.body.eye + flattened(Vec(*point) - me.body.eye, me.body.up))


async def head_for(me, point, has_arrived, **keys):
    while not has_arrived():
        face(me, point)
        await me.walk(TICK, **keys)


async def walk_to(me, point, within=0.4):
    await head_for(me, point, lambda: me.grounded and level_distance(me, point) < within)


async def wait_at(me, point, is_over):
    """A busy server may drop some steps, and put us back, so we keep to the spot."""
    while not is_over():
        if level_distance(me, point) < 0.5:
            await asyncio.sleep(TICK)
        else:
            face(me, point)
            await me.walk(TICK)


async def go_through(me, portal):
    """One on a wall."""
    warps, centre = me.warps, Vec(*portal.position)
    await walk_to(me, centre + Vec(*portal.normal) * 1.5)
    await head_for(me, centre - Vec(*portal.normal), lambda: me.warps > warps)


async def fire_pair(me, entry, exit):
    """Returns the entry, once it is open."""
    portal = await fire_at(me, 0, entry)
    await fire_at(me, 1, exit)
    await until(lambda: me.portals[portal.id].exit)
    return portal


async def pick_up_the_cube(me):
    (cube,) = await until(lambda: list(me.props.values()))
    await walk_to(me, one(me, "dispenser").position, within=2.8)
    await me.grab(cube.id)
    return cube


async def put_on(me, cube, plate):
    await walk_to(me, plate.position, within=1.8)
    await until(lambda: level_distance(me, plate.position, cube.position) < 0.5)
    await me.drop()
    await until(lambda: me.items[plate.id].on)


async def pull(me, lever):
    await walk_to(me, lever.position, within=2)
    await me.use(lever.id)


async def go_indoors(me):
    door = one(me, "door")
    await walk_to(me, place_of(door, ahead=2))
    await until(lambda: me.items[door.id].on)
    await walk_to(me, place_of(door, ahead=-1))


async def finish(me):
    await wait_at(me, one(me, "finish").position, lambda: me.name in me.course.arrived)


async def portal(me):
    low, high = every(me, "panel")
    await go_through(me, await fire_pair(me, low.position, high.position))
    await finish(me)


async def cube(me):
    await put_on(me, await pick_up_the_cube(me), one(me, "plate"))
    await walk_to(me, (0, 0, 2.5))  # round the cube
    await go_indoors(me)
    await finish(me)


async def dark(me):
    ceiling, wall = every(me, "panel")
    await go_through(me, await fire_pair(me, wall.position, ceiling.position))
    await finish(me)


async def fling(me):
    far, near = every(me, "panel")
    await walk_to(me, place_of(one(me, "start"), ahead=2.5), within=0.2)
    await fire_pair(me, near.position, far.position)
    await finish(me)


async def launch(me):
    first, second = every(me, "launch_pad")
    cube = await pick_up_the_cube(me)
    await walk_to(me, place_of(first, ahead=-2), within=0.2)
    await head_for(me, second.position, lambda: me.grounded and me.position[2] < 4)
    await put_on(me, cube, one(me, "plate"))
    await walk_to(me, place_of(second, ahead=-2), within=0.2)
    await until(lambda: me.items[second.id].on)
    await finish(me)


async def peek(me):
    far, near, hidden = every(me, "panel")
    await walk_to(me, place_of(near, up=2))
    await fire_at(me, 0, near.position)
    await walk_to(me, (-1, 0, 12))
    await fire_at(me, 1, far.position)
    await walk_to(me, place_of(near, up=2))
    entry = await until(lambda: next((it for it in me.replica.zone.open_portals if it.portal.slot == 0), None))
    await fire_at(me, 1, entry.warp.inverse().point(place_of(hidden) + UP))
    await go_through(me, entry.portal)
    await finish(me)


async def planet(me):
    first, second, third = every(me, "lever")
    high, low = every(me, "wall")
    stones = iter(every(me, "path"))

    async def follow_the_path(goal, within):
        for stone in stones:
            await head_for(me, stone.position, lambda it=stone: math.dist(me.position, it.position) < 1.2, run=True)
            if math.dist(me.position, goal.position) < within:
                return

    await follow_the_path(first, 2.8)
    await pull(me, first)
    await follow_the_path(low, 5.2)
    await go_through(me, await fire_pair(me, place_of(low, up=2), place_of(high, up=4.3)))
    await pull(me, second)
    await walk_to(me, place_of(second, right=1.4))
    for _ in range(3):
        stone = next(stones)
    await walk_to(me, stone.position)
    await follow_the_path(third, 2.8)
    await pull(me, third)
    await follow_the_path(one(me, "door"), 3.5)
    await go_indoors(me)
    await finish(me)


async def together(me, friend):
    indoors, outdoors = every(me, "plate")
    high, low = every(me, "panel")

    async def hold_the_door_then_follow():
        await go_through(me, await fire_pair(me, low.position, place_of(high) + UP))
        await wait_at(me, outdoors.position, lambda: me.items[indoors.id].on)
        await go_indoors(me)
        await finish(me)

    async def go_in_then_hold_it():
        await go_indoors(friend)
        await wait_at(friend, indoors.position, lambda: me.name in friend.course.arrived)
        await finish(friend)

    async with asyncio.TaskGroup() as both:
        both.create_task(hold_the_door_then_follow())
        both.create_task(go_in_then_hold_it())
