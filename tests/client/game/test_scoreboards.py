import asyncio

from tests.client.pictures import looking
from tests.server.courses.test_courses import COURSE, finish, published
from tests.worlds import until
from warpgarden_client.game.scoreboards import FRESH_SECONDS, Scoreboards, fetch_scores
from warpgarden_client.render.scene import Scene


def scene_of(session, eye=(0, 2, 3)):
    return Scene.from_session(session, session.replica.atlas, looking(session.zone, eye, (0, 0, 0)))


async def test_scores_are_fetched_seldom_when_near_and_again_at_the_finish_and_the_best_run_is_replayed(world):
    ada, calls = await published(world), []
    await ada.place("scoreboard", (4, 0, 4))
    boards = Scoreboards(ada, lambda work, _, keep: calls.append((asyncio.ensure_future(work), keep)))

    async def shown(now, **options):
        """How many fetches a frame starts, and the names that the scoreboard then has."""
        boards.update_scene(scene_of(ada, **options), now)
        count = len(calls)
        while calls:
            call, keep = calls.pop()
            keep(await call)
        scores = boards.update_scene(scene_of(ada, **options), now).scores.get(COURSE)
        return count, scores and (scores.title, [it.name for it in scores.times])

    assert await shown(0, eye=(0, 2, 60)) == (0, None)
    assert [await shown(it) for it in (1, 2, 2 + FRESH_SECONDS)] == [(it, ("Dash", [])) for it in (1, 0, 1)]
    await ada.command(f"/play {COURSE}")
    await finish(ada)
    await ada.command("/publish Dash")
    await ada.command(f"/play {COURSE}")
    await shown(3 + FRESH_SECONDS)
    await finish(ada)
    assert [await shown(it + FRESH_SECONDS) for it in (4, 5)] == [(0, ("Dash", [])), (1, ("Dash", ["ada"]))]

    await ada.command("/restart")
    await until(lambda: scene_of(ada).avatars)
    (replay,) = scene_of(ada).avatars
    assert (replay.name, replay.is_replay, replay.motion.zone) == ("ada (best run)", True, ada.zone)


async def test_a_scoreboard_says_when_its_course_is_unknown_or_unpublished(world):
    ada = await world.join("ada")
    notes = [(await fetch_scores(ada, it)).note for it in ("no such <thing>", "lab")]
    assert notes == ["There is no such course", "Not a published course"]
