"""What hills cost a step, what a dab of the brush costs the server, and how large the ground is on the wire."""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from tests.benchmarks.mechanisms import Encoding
from tests.benchmarks.rig import furnished, verdict
from tests.benchmarks.step import walks
from tests.hills import ahead, rolling
from tests.simulated import match_in
from warpgarden_server.keeper_channel.edit_requests import DabGround
from warpgarden_shared.building.brushes import Dab
from warpgarden_shared.building.ground import with_shape
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.notifications import Hold, Items
from warpgarden_shared.zones import terrain
from warpgarden_shared.zones.shape import Planet


def steps():
    hills = rolling(steepness=0.25, count=120, water=-2.0)
    for items in (0, 200):
        timers = [walks(items), walks(items, hills)]
        bare, hilly = map(min, zip(*([timed() for timed in timers] for _ in range(7)), strict=True))
        figure = f"{hilly:.2f} µs against {bare:.2f} on a bare sphere, or {hilly / bare:.2f}×"
        verdict(f"A step on hills, among {items} items", figure, "1.5×", hilly <= 1.5 * bare)


class Counting(Encoding):
    size = 0

    def send(self, message, encodings=None):
        self.size += len(codec.notification(message)) if isinstance(message, Hold | Items) else 0


def sculpted_all_over(radius, items):
    zone = furnished(radius, items)
    patches = (b"\x08\x00" * terrain.PATCH_SIDE**2,) * terrain.patch_count(radius)
    return zone.edited(with_shape(zone, Planet(radius=float(radius), terrain=patches)))


async def sent(zone):
    with tempfile.TemporaryDirectory() as folder:
        async with match_in(Path(folder), [zone]) as match:
            await (client := Counting()).log_in(match.server, "eve", avatar=True)
            match.server.world.tick()
            return client.size


async def dabs(zone):
    """The time in ms from asking the keeper until a dab is on the disk and published."""
    with tempfile.TemporaryDirectory() as folder:
        async with match_in(Path(folder), [zone]) as match:
            times = []
            for number in range(40):
                dab = Dab(ahead(8 + number / 4, radius=zone.shape.radius), "raise", 4, 0.1)
                start = time.perf_counter()
                await match.server.keepers.answer(zone.name, DabGround(Builder("ada", admin=True), dab, stroke=1))
                times.append(1000 * (time.perf_counter() - start))
            return statistics.median(times)


def main():
    steps()
    for radius, most in ((30, 50_000), (200, 1_000_000)):
        size = asyncio.run(sent(sculpted_all_over(radius, 0)))
        verdict(f"A planet of radius {radius}, sculpted all over", f"{size:,} bytes", f"{most:,}", size < most)
    for radius, items in ((30, 200), (200, 2000), (200, 10_000)):
        median = asyncio.run(dabs(sculpted_all_over(radius, items)))
        print(f"     A dab on the server, at radius {radius} with {items:,} items: {median:.0f} ms")
