"""The built-in courses' layouts, and how a world comes by them."""

import asyncio
import math
from contextlib import suppress
from itertools import product

import pytest
from pyglm import glm

from scripts.courses.designs import DESIGNS
from tests.raw import errors
from tests.scenes import linked, path, shot
from tests.solutions import every, go_through
from tests.worlds import WORLD_TOML, configure, refused, running, until
from warpgarden_assets import COURSE_LAYOUTS
from warpgarden_client import Refused
from warpgarden_server.config import DEFAULT_TEXT
from warpgarden_server.courses.built_in import COURSES, HALL
from warpgarden_server.store.courses import CourseStore
from warpgarden_server.store.zones import ZoneStore
from warpgarden_shared.building import layout_file
from warpgarden_shared.gameplay.courses import REWARD, start_of, top_of
from warpgarden_shared.gameplay.portal_gun import shoot
from warpgarden_shared.gameplay.touching import touched_by_body
from warpgarden_shared.geometry import Vec, yaw_of
from warpgarden_shared.movement.body import standing
from warpgarden_shared.movement.step import TICK, TICK_RATE

ZONES = [f"course:{name}" for name in COURSES]


def entrances(session):
    return [it for it in session.portals.values() if it.zone == session.zone and it.leads_to == HALL]


async def listed(session):
    return [it.zone for it in await session.call("courses")]


async def check_has_it_all(world, name="visitor"):
    """Each course is listed once and in order, and one signed gate leads to the hall."""
    me = await world.join(name)
    assert await listed(me) == ZONES
    (gate,) = entrances(me)
    assert [it.tint for it in every(me, "gate")].count(gate.colour) == 1
    (sign,) = every(me, "sign")
    assert sign.settings["text"].startswith("Courses") and math.dist(sign.position, gate.position) < 4.5
    return me, gate


@pytest.mark.parametrize("name", DESIGNS)
def test_each_layout_is_what_its_design_builds(name):
    def described(data):
        layout = layout_file.parse(data)
        numbers = [number for it in layout.entries for number in (*it.position, *it.rotation)]
        return layout.surface, [it._replace(position=None, rotation=None) for it in layout.entries], numbers

    *shipped, numbers = described((COURSE_LAYOUTS / f"{name}.json").read_bytes())
    assert described(DESIGNS[name]().layout()) == (*shipped, pytest.approx(numbers, abs=1e-5)), "run scripts.courses"


@pytest.mark.parametrize(
    ("name", "metres", "light_panels"), [("dark", 7, 1), ("fling", 99, 2), ("launch", 15, 0), ("peek", 99, 2)]
)
def test_from_the_start_no_shot_opens_a_portal_near_the_finish_but_on_the_intended_panels(name, metres, light_panels):
    zone = DESIGNS[name]().zone
    (finish,) = (it for it in zone.items.values() if it.kind == "finish")
    start, hosts = top_of(zone, start_of(zone)), set()
    for feet, yaw, pitch in product((start, start + Vec(0, 0, -2.6)), range(-60, 61, 3), range(-66, 45, 2)):
        with suppress(Refused):
            spot = shoot({zone.name: zone}, standing(zone, feet), yaw, pitch)
            if abs(spot.place.position[2] - finish.position[2]) < metres:
                hosts.add(spot.host)
    assert [zone.items[it].kind if it else "bare" for it in hosts] == ["panel"] * light_panels


def reaches_the_finish(zone, body, **keys):
    """By heading for it with those keys, and with no hazard on the way."""
    (finish,) = (it.pose.position for it in zone.items.values() if it.kind == "finish")
    for _ in range(6 * TICK_RATE):
        yaw = yaw_of(glm.conjugate(body.frame) * (finish - body.position))
        (body,) = path(body, zone, TICK, forward=1, yaw=yaw, **keys)
        kinds = {zone.items[id].kind for id in touched_by_body(zone, body.position)}
        if kinds & {"finish", "hazard"}:
            return "finish" in kinds
    return False


@pytest.mark.parametrize(("aside", "miss"), list(product((-0.7, 0, 0.7), (-1.5, 0, 1.5))))
def test_the_fling_forgives_a_shot_and_a_walk_that_are_out_of_line(aside, miss):
    zone = DESIGNS["fling"]().zone
    far, near = (it.pose.position for it in zone.items.values() if it.kind == "panel")
    body = standing(zone, top_of(zone, start_of(zone)) + Vec(aside, 0, -2.6))
    ends = (shot(zone, body, it + Vec(0, 0.06, miss)) for it in (near, far))
    assert reaches_the_finish(linked(zone, *ends)[zone.name], body)


@pytest.mark.parametrize("run", [False, True])
def test_with_the_second_pad_awake_both_throws_land_well_whether_one_walks_or_runs(run):
    zone = DESIGNS["launch"]().zone  # with no circuit, so every pad is on
    assert reaches_the_finish(zone, standing(zone, top_of(zone, start_of(zone))), run=run)


async def test_a_new_default_world_has_a_gate_behind_the_arrival_to_a_hall_with_a_station_for_each(tmp_path):
    async with running(tmp_path / "new") as world:
        ada, gate = await check_has_it_all(world)
        assert gate.position[2] > 1 and abs(gate.position[0]) > 3 and ada.look[2] < 0
        assert {(it.author, it.reward) for it in await ada.call("courses")} == {(None, REWARD)}
        await until(lambda: ada.portals[gate.id].exit)
        await go_through(ada, gate)
        assert ada.zone == HALL
        boards, signs = every(ada, "scoreboard"), every(ada, "sign")
        assert [it.settings["course"] for it in boards] == ZONES
        for number, (board, title) in enumerate(zip(boards, COURSES.values(), strict=True), 1):
            nearest = min(signs, key=lambda it: math.dist(it.position, board.position))
            assert nearest.settings["text"].startswith(f"{number}. {title}.")
        with refused("forbidden", "Only admins"):
            await ada.place("chair", (3, 0, 0))
        with refused("not_found"):
            await ada.command("/visit course:nothing")
        await ada.command("/visit Course:Cube")
        assert ada.zone == "course:cube" and ada.course is None


async def test_an_admin_plays_a_built_in_course_as_it_is_published_until_they_change_it(folder):
    configure(folder, "courses = true")
    async with running(folder) as world:
        ada, _ = await check_has_it_all(world, "ada")
        await world.order("/op ada")
        await ada.command("/visit course:cube")
        assert "playing" in await ada.command("/play cube")
        await ada.command("/giveup")
        chair = await ada.place("chair", (4, 0, 4))
        await ada.command("/unpublish")
        assert "testing" in await ada.command("/play cube")
        await ada.command("/giveup")
        await ada.command("/addcourses")
        assert chair.id in ada.items and "course:cube" not in await listed(ada)


async def test_a_world_that_does_not_ask_or_that_exists_already_is_left_alone(folder):
    for settings in (WORLD_TOML, f"courses = true\n{WORLD_TOML}", DEFAULT_TEXT):
        (folder / "world.toml").write_text(settings)
        async with running(folder) as world:
            ada = await world.join("ada")
            assert not await listed(ada) and not entrances(ada) and not every(ada, "sign")
            with refused("not_found"):
                await ada.command(f"/visit {HALL}")


@pytest.mark.parametrize("spawn", ["lab", "moon", "vault"])
async def test_addcourses_moves_nothing_and_may_be_run_again(folder, spawn, caplog):
    (folder / "world.toml").write_text(WORLD_TOML.replace('"lab"', f'"{spawn}"'))
    async with running(folder) as world:
        ada = await world.join("ada")
        with refused("forbidden", "admins"):
            await ada.command("/addcourses")
        await world.order("/op ada")
        shape = ada.replica.zone.shape
        if shape.contains(where_it_would_go := shape.ground(shape.home + Vec(0, 0, 11))):
            await ada.place("fountain", where_it_would_go)
        before, coins = dict(ada.items), ada.coins
        replies = await asyncio.gather(ada.command("/addcourses"), world.order("/addcourses"))
        assert sorted(it.split(".")[0] for it in replies) == ["Added 8 courses", "The courses are here already"]
        await ada.call("ping")
        assert {id: ada.items[id] for id in before} == before and ada.coins == coins
        await check_has_it_all(world)
    async with running(folder) as world:
        assert "already" in await world.order("/addcourses")
        await check_has_it_all(world, "later")
    assert not errors(caplog)


@pytest.mark.parametrize(
    ("store", "method", "calls"),
    [(ZoneStore, "set_up", 0), (CourseStore, "publish", 3), (ZoneStore, "commit", 0), (ZoneStore, "link", 0)],
)
async def test_addcourses_ends_what_was_cut_short_at_any_transaction(folder, monkeypatch, store, method, calls):
    real, left = getattr(store, method), [None] * calls

    def failing(*arguments):
        if not left:
            raise Refused("storage", "The disk has gone.")
        left.pop()
        return real(*arguments)

    async with running(folder) as world:
        with monkeypatch.context() as patch, refused("storage"):
            patch.setattr(store, method, failing)
            await world.order("/addcourses")
    async with running(folder) as world:
        await world.order("/addcourses")
        await check_has_it_all(world)


async def test_with_no_room_for_a_gate_the_courses_are_still_there(folder, caplog):
    (folder / "world.toml").write_text("courses = true\n[zones.cupboard]\nsize = [6, 3, 6]")
    async with running(folder) as world:
        ada = await world.join("ada")
        assert "no room" in caplog.text and "no room" in await world.order("/addcourses")
        assert not ada.items and await listed(ada) == ZONES
        await ada.command(f"/visit {HALL}")
        assert ada.zone == HALL
