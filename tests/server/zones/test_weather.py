import time

import pytest
from pytest import approx

from tests.worlds import WORLD_TOML, refused, running, until


def paced(folder, day, transition, vault=""):
    climate = f"[climate]\nday_seconds = {day}\ntransition_seconds = {transition}"
    (folder / "world.toml").write_text(f"{WORLD_TOML}{vault}\n{climate}")
    return running(folder)


async def test_a_late_joiner_sees_a_change_as_the_others_do_and_other_zones_keep_their_own(folder):
    async with paced(folder, 100_000, 30) as world:
        ada, console = await world.join("ada"), await world.console()
        await console.command("/time lab 0.9")
        await console.command("/weather lab Rain")
        await until(lambda: ada.sky.cloud > 0.02)
        bob = await world.join("bob")
        assert bob.sky == approx(ada.sky, abs=0.01)
        assert (bob.sky.hour, bob.sky.night, bob.sky.weather) == (approx(0.9, abs=0.001), 1, "clear")
        await bob.command("/visit moon")
        assert (bob.sky.night, bob.sky.cloud) == (0, 0)


async def test_the_weather_changes_by_itself_again_and_again(folder):
    async with paced(folder, 1, 0.05) as world:
        ada = await world.join("ada")
        for _ in range(3):
            await until(lambda was=ada.sky.weather: ada.sky.weather != was)


async def test_the_hour_and_the_weather_run_on_across_a_restart(folder):
    async with paced(folder, 500, 0.01) as world:
        ada = await world.join("ada")
        for line in ("/visit ada", "/weather snow", "/time dusk"):
            await ada.command(line)
        then, hour = time.time(), ada.sky.hour
    async with paced(folder, 500, 0.01) as world:
        ada = await world.join("ada")
        await ada.command("/visit ada")
        assert ada.sky.hour == approx(hour + (time.time() - then) / 500, abs=0.001)
        assert ada.sky.hour > hour > 0.79 and ada.sky.weather == "snow"


async def test_world_toml_fixes_a_sky(folder):
    async with paced(folder, 1, 0.05, 'hour = 0\nweather = "snow"') as world:
        console = await world.console()
        await console.command("/visit vault")
        for line in ("/time vault 0.5", "/weather vault clear"):
            with refused("forbidden", "world.toml fixes"):
                await console.command(line)
        assert console.sky == (0, 1, 1, "snow", 0, 1)


@pytest.mark.parametrize(
    ("line", "code", "cause"),
    [
        ("/time moon 0.5", "forbidden", "Only admins"),
        ("/weather rain", "forbidden", "Only admins"),
        ("/weather bob rain", "forbidden", "Only bob and admins"),
        ("/time ada 12", "invalid", "from 0 to 1"),
        ("/time ada nan", "invalid", "from 0 to 1"),
        ("/weather planet:ada fog", "invalid", "clear, cloudy, rain, snow"),
        ("/time", "invalid", "Usage"),
    ],
)
async def test_only_owners_and_admins_change_a_sky(world, line, code, cause):
    ada, bob = await world.join("ada"), await world.join("bob")
    await bob.command("/trust ada")
    with refused(code, cause):
        await ada.command(line)
