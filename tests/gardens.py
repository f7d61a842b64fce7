"""A world whose planet `moon` has fixed weather, and whose clock can be put forward."""

from tests.worlds import WORLD_TOML, running
from warpgarden_shared.zones.climate import Pace

DAY = Pace().day_seconds


def garden_world(folder, weather="clear", lines=""):
    toml = WORLD_TOML.replace('spawn = "lab"', f'spawn = "moon"\n{lines}')
    (folder / "world.toml").write_text(toml.replace("radius = 20", f'radius = 20\nweather = "{weather}"'))
    return running(folder)


async def pass_days(world, days, *sessions):
    """Those sessions learn the new time, which comes with any change of their zone's schedule."""
    for server in world.servers:
        server.clock.shift(days * DAY)
    for zone in {session.zone for session in sessions}:
        await world.order(f"/time {zone} noon")
    for session in sessions:
        await session.call("ping")
