"""Kills a server at random moments while bots edit, and checks what it kept: python -m tests.soak [KILLS]"""

import asyncio
import json
import sys
import tempfile
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from random import Random

from tests.processes import hosting
from warpgarden_client import Disconnected, connect

COINS, BOTS = 1_000_000, 4
WORLD = f"""
coins.start = {COINS}
limits.edits_per_second = 1000
limits.messages_per_second = 2000
zones.east = {{ size = [200, 6, 200], build = "everyone" }}
zones.west = {{ size = [200, 6, 200], build = "everyone" }}
"""


class Builder:
    """A bot that keeps its own account of what it owns: the kind on each spot of its own strip of floor."""

    def __init__(self, number, folder, random):
        self.name, self.zone, self._z = f"bot{number}", ("east", "west")[number % 2], 10 * number + 10
        self._file, self._random = folder / f"{self.name}.json", random
        self.acknowledged, self.asked, self.edits = {}, {}, 0
        self._before = None

    def check(self, me):
        found = {round(it.position[0]): it.kind for it in self._own(me)}
        assert len(found) == len(self._own(me)), "an item is there twice"
        assert found in (self.acknowledged, self.asked), "an edit is lost or half done"
        assert me.coins + sum(me.replica.catalogue[kind].price for kind in found.values()) == COINS
        self.acknowledged, self.asked, self._before = found, found, None

    async def build(self, me):
        with suppress(Disconnected):
            while True:
                self.asked, work = self._next(me)
                await work
                self._before = None if self.asked is self._before else self.acknowledged
                self.acknowledged = self.asked
                self.edits += 1

    def _next(self, me):
        random, have, own = self._random, self.acknowledged, self._own(me)
        free = random.sample([x for x in range(-96, 97, 3) if x not in have], 12) if len(have) < 50 else None
        kind, choice = random.choice(["chair", "crate", "lamp"]), random.randrange(5)
        if choice == 0 and self._before is not None:
            return self._before, me.undo()
        if free and (choice == 1 or not own):
            return have | {free[0]: kind}, me.place(kind, (free[0], 0, self._z))
        if free and choice == 2:
            places = [{"name": kind, "pos": {"x": x, "y": 0, "z": -self._z}} for x in free]
            self._file.write_text(json.dumps({"savePlace": places}))
            return have | dict.fromkeys(free, kind), me.load_layout(self._file, merge=True)
        some = random.sample(own, 1 if free and choice == 3 else random.randint(1, len(own)))
        rest = {x: it for x, it in have.items() if x not in [round(item.position[0]) for item in some]}
        if free and choice == 3:
            return rest | {free[0]: some[0].kind}, me.move(some[0].id, (free[0], 0, self._z))
        return rest, me.remove([item.id for item in some])

    def _own(self, me):
        return [item for item in me.items.values() if item.owner == self.name]


async def soak(folder, kills, seed=1):
    """Returns how many edits were acknowledged."""
    (folder / "world.toml").write_text(WORLD)
    random = Random(seed)
    builders = [Builder(number, folder, Random(seed + number)) for number in range(BOTS)]
    for round in range(kills + 1):
        with hosting(folder) as (server, address):
            async with AsyncExitStack() as stack:
                sessions = []
                for builder in builders:
                    joining = connect(address, name=builder.name, secret="s" * 32, reconnect=False)
                    sessions.append(me := await stack.enter_async_context(joining))
                    await me.command(f"/visit {builder.zone}")
                    builder.check(me)
                if round < kills:
                    asyncio.get_running_loop().call_later(random.uniform(0.05, 0.6), server.kill)
                    await asyncio.gather(*(it.build(me) for it, me in zip(builders, sessions, strict=True)))
    return sum(builder.edits for builder in builders)


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 100
    with tempfile.TemporaryDirectory() as temporary:
        edits = asyncio.run(soak(Path(temporary), count))
    print(f"{count} kills, {edits} acknowledged edits: none lost, none half done, and the coins add up.")
