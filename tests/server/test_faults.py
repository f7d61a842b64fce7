import asyncio

from tests.raw import errors
from tests.worlds import refused, until


def failing(cause):
    def fail(*arguments):
        raise RuntimeError(cause)

    return fail


async def test_a_failing_handler_avatar_or_keeper_does_not_stop_the_tick(world, monkeypatch, caplog):
    ada, bob, eve = [await world.join(name) for name in ("ada", "bob", "eve")]
    await eve.command("/visit vault")
    monkeypatch.setattr(world.server.players.named("eve").avatar, "tick", failing("broken avatar"))
    monkeypatch.setattr(world.server.keepers["vault"]._weather, "tick", failing("broken weather"))
    monkeypatch.setattr(world.server.chat, "say", failing("broken chat"))
    with refused("invalid", "server failed"):
        await ada.say("hi")
    start = bob.players["ada"].position
    await asyncio.gather(ada.walk(0.5), eve.walk(0.5))
    await until(lambda: bob.players["ada"].position[2] < start[2] - 1)
    logged = sorted(error.splitlines()[-1] for error in errors(caplog))
    assert logged == [f"RuntimeError: broken {it}" for it in ("avatar", "chat", "weather")]
