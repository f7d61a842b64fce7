"""Each built-in course is solved, and tried on foot. That takes real time, so it is all done at once, in one world."""

import asyncio
from typing import NamedTuple

import pytest

from tests import solutions
from tests.solutions import face, level_distance, one, walk_to
from tests.worlds import in_database, running, until
from warpgarden_server.config import DEFAULT_TEXT
from warpgarden_server.courses.built_in import COURSES
from warpgarden_shared.gameplay.courses import REWARD
from warpgarden_shared.geometry import FORWARD
from warpgarden_shared.movement.step import TICK, TICK_RATE

START_COINS = 10_000
PATIENCE, TRIES = 35, 3  # seconds for one try at a course; only one that fails takes this long
GAITS = ((6, {}), (6, {"run": True}), (6, {"run": True, "jump": True}))  # seconds, and keys


class Played(NamedTuple):
    solved: dict  # by course: each player's name, attempt and coins, or else an exception
    walked: dict  # by course: for each gait, the attempt and how far the player got from the start
    repeated: list  # like `solved`, of one player's two runs
    times: dict
    purses: dict


async def solve(party, name):
    me, *friends = party
    await me.command(f"/play {name}")
    for friend in friends:
        await me.command(f"/play {name} {friend.name}")
        await friend.command(f"/play {name} {me.name}")
        await me.call("ping")
    for tries_left in reversed(range(TRIES)):
        corrections = [it.corrections for it in party]
        try:
            async with asyncio.timeout(PATIENCE):
                await getattr(solutions, name)(*party)
                await until(lambda: all(it.course.finished for it in party))
            break
        except Exception as failure:
            # Only a stall is excused: the server then drops steps, which can spoil a leap or an aim.
            if not tries_left or corrections == [it.corrections for it in party]:
                failure.add_note(f"They were at {[it.position for it in party]}.")
                raise
        await me.command("/restart")
        await asyncio.gather(*(it.call("ping") for it in party))
    return [(it.name, it.course, it.coins) for it in party]


async def try_on_foot(me, name):
    outcomes = []
    for seconds, keys in GAITS:
        await me.command(f"/play {name}")
        start, goal, farthest = one(me, "start").position, one(me, "finish").position, 0
        if name == "cube":  # standing in for the cube, and then making a dash for it
            await walk_to(me, one(me, "plate").position)
            await until(lambda: one(me, "door").on)
        for _ in range(seconds * TICK_RATE):
            # On the planet the door faces away, so the way to it is straight on.
            is_far_round = name == "planet" and me.position[2] < 8
            face(me, me.body.position + me.body.frame * FORWARD if is_far_round else goal)
            await me.walk(TICK, **keys)
            farthest = max(farthest, level_distance(me, start))
        await me.call("ping")
        outcomes.append((me.course, farthest))
    return outcomes


async def play(folder):
    (folder / "world.toml").write_text(DEFAULT_TEXT.replace("per_address = 16", "per_address = 0"))
    async with running(folder) as world:
        parties = {name: [await world.join(f"solver_{name}")] for name in COURSES}
        parties["together"].append(await world.join("friend"))
        walkers = {name: await world.join(f"walker_{name}") for name in COURSES}
        again = await world.join("again")

        async def solve_twice():
            return [*await solve([again], "portal"), *await solve([again], "portal")]

        solved, walked, (repeated,) = await asyncio.gather(
            asyncio.gather(*(solve(parties[name], name) for name in COURSES), return_exceptions=True),
            asyncio.gather(*(try_on_foot(walkers[name], name) for name in COURSES)),
            asyncio.gather(solve_twice(), return_exceptions=True),
        )
        times = {name: await again.best_times(name) for name in COURSES}
    with in_database(folder) as db:
        purses = dict(db.execute("SELECT name, coins FROM players"))
    solved, walked = (dict(zip(COURSES, it, strict=True)) for it in (solved, walked))
    return Played(solved, walked, repeated, times, purses)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WARPGARDEN_SAVES", str(tmp_path_factory.mktemp("saves")))
        return asyncio.run(play(tmp_path_factory.mktemp("world")))


@pytest.mark.parametrize("name", COURSES)
def test_a_course_can_be_solved_which_earns_a_time_and_the_reward(played, name):
    if isinstance(party := played.solved[name], Exception):
        raise party
    for player, attempt, coins in party:
        assert (attempt.zone, attempt.finished, attempt.is_timed) == (f"course:{name}", True, True)
        assert (player, pytest.approx(attempt.seconds)) in played.times[name]
        assert coins == START_COINS + REWARD


@pytest.mark.parametrize("name", COURSES)
def test_a_course_cannot_be_finished_by_walking_running_or_jumping(played, name):
    for attempt, farthest in played.walked[name]:
        assert (attempt.zone, attempt.finished, attempt.arrived) == (f"course:{name}", False, ())
        assert farthest > 4


def test_only_a_first_finish_makes_coins(played):
    assert [(attempt.finished, coins) for _, attempt, coins in played.repeated] == [(True, START_COINS + REWARD)] * 2
    earned = {name: coins - START_COINS for name, coins in played.purses.items()}
    assert earned == {name: 0 if name.startswith("walker") else REWARD for name in earned}
    assert len(earned) == 2 * len(COURSES) + 2
