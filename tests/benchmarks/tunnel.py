"""Guests who come by an invitation, against players who come by its address."""

import asyncio
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

from tests.benchmarks.rig import cpu_seconds, crowd, furnished, megabytes, verdict, world_of
from tests.invitations import inviting, tunnels_of
from tests.machines import is_isolated
from warpgarden_client import connect

GUESTS, SECONDS, PINGS = 20, 15, 400
ISOLATED = Path(__file__).parents[2] / "scripts" / "isolated"


async def seconds_to_join(address, name):
    start = time.perf_counter()
    async with connect(address, name=name):
        return time.perf_counter() - start


async def round_trips(*addresses):
    """The median of each in ms, measured by turns."""
    async with (
        connect(addresses[0], name="near", avatar=False, zones=False) as near,
        connect(addresses[1], name="far", avatar=False, zones=False) as far,
    ):
        times = {near: [], far: []}
        for _ in range(PINGS):
            for session, own in times.items():
                start = time.perf_counter()
                await session.call("ping")
                own.append(1000 * (time.perf_counter() - start))
                await asyncio.sleep(0.007)
    return map(statistics.median, times.values())


def measure():
    with world_of(furnished(30, 200)) as folder:
        settings = folder / "world.toml"
        settings.write_text(f"network.relays = []\n{settings.read_text()}")
        with inviting(folder, "--bind", "127.0.0.1") as (server, link):
            (tunnel,) = tunnels_of(server.pid)
            joins = [asyncio.run(seconds_to_join(link, f"newcomer{it}")) for it in range(5)]
            verdict("Joining, the worst of five", f"{max(joins):.2f} s", "3 s", max(joins) < 3)
            with crowd(link, GUESTS, 1, SECONDS) as bots:
                cpu, start = cpu_seconds(tunnel), time.perf_counter()
                direct, tunnelled = asyncio.run(round_trips("127.0.0.1", link))
                share, memory = (cpu_seconds(tunnel) - cpu) / (time.perf_counter() - start), megabytes(tunnel)
                rate = float(re.search(r"worst off got (\S+)", bots.communicate()[1])[1])
    verdict(f"{GUESTS} walking guests, the worst off", f"{rate} snapshots/s", "29", rate >= 29)
    added = tunnelled - direct
    verdict("A round trip among them", f"{tunnelled:.1f} ms against {direct:.1f} ms", "5 ms more", added < 5)
    print(f"     The tunnel's process: {share:.0%} of a core, {memory:.0f} MB")


def main():
    if is_isolated():
        measure()
    else:
        subprocess.run([ISOLATED, sys.executable, "-m", __spec__.name], check=True)


if __name__ == "__main__":
    main()
