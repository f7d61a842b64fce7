"""Bots that edit and drop props while a cluster fails around them, and keep their own account of the answers."""

import asyncio
import json
import re
from time import monotonic

from tests.worlds import fire_at
from warpgarden_client import Disconnected, Refused

COINS = 1_000_000
ZONES = ("east", "west", "north")
HEIGHT = 8
WORLD = f"""
coins.start = {COINS}
limits.per_address = 0
""" + "".join(f'zones.{it} = {{ size = [200, {HEIGHT}, 200], build = "everyone" }}\n' for it in ZONES)

PAUSE_SECONDS = 0.1  # between a bot's edits
SETTLED_SECONDS = 10  # after which an edit with no answer can no longer happen, and be what an undo takes back


def is_in_doubt(failure):
    return isinstance(failure, Disconnected) or "may or may not" in failure.message


class Builder:
    """It owns a strip of floor. A spot whose edit got no clear answer is never used again."""

    def __init__(self, number, folder, random):
        self.name, self.zone = f"bot{number}", ZONES[number % len(ZONES)]
        self.acknowledged = self.refused = 0
        self.doubts = []  # each has some spots before and after an edit, of which the world must have one
        self._file, self._random = folder / f"{self.name}.json", random
        first_row = 10 + 45 * (number // len(ZONES))
        self._spots = {(x, z): None for x in range(-96, 97, 2) for z in range(first_row, first_row + 42, 2)}
        self._undo, self._doubted_at = None, -SETTLED_SECONDS

    async def build(self, me, stop):
        while not stop.is_set():
            await asyncio.sleep(PAUSE_SECONDS * self._random.uniform(0.5, 1.5))
            if me.interrupted:
                continue
            assert not me.ended, me.ended
            assert me.zone == self.zone, f"{self.name} came back in {me.zone}"
            after, work, is_undo = self._next(me)
            before, self._undo = {spot: self._spots[spot] for spot in after}, None
            try:
                await work
            except (Disconnected, Refused) as failure:
                if is_in_doubt(failure):
                    self.doubts.append((before, after))
                    self._spots = {spot: kind for spot, kind in self._spots.items() if spot not in after}
                    self._doubted_at = monotonic()
                else:
                    assert failure.code == "storage", failure
                    self.refused += 1
            else:
                self._spots |= after
                self._undo = None if is_undo else before
                self.acknowledged += 1

    def check(self, items, coins):
        own = [it for it in items if it.owner == self.name]
        found = {_spot(it): it.kind for it in own}
        assert len(found) == len(own), "an item is there twice"
        for spot, kind in self._spots.items():
            assert found.pop(spot, None) == kind, f"{self.name} should have {kind} at {spot}"
        for outcomes in self.doubts:
            assert {spot: found.pop(spot, None) for spot in outcomes[0]} in outcomes, "an edit is half done"
        assert found == {}
        assert coins + sum(it.paid for it in own) == COINS

    def _next(self, me):
        """The spots as an edit should leave them, the call that makes it, and whether that is an undo."""
        random = self._random
        own = [it for it in me.items.values() if it.owner == self.name and self._spots.get(_spot(it)) == it.kind]
        free = random.sample([spot for spot, kind in self._spots.items() if kind is None], 4)
        kind, choice, (x, z) = random.choice(["chair", "crate", "lamp"]), random.randrange(5), free[0]
        if choice == 0 and self._undo and monotonic() > self._doubted_at + SETTLED_SECONDS:
            return self._undo, me.undo(), True
        if choice == 1 and len(own) < 30:
            places = [{"name": kind, "pos": {"x": x, "y": 0, "z": -z}} for x, z in free]
            self._file.write_text(json.dumps({"savePlace": places}))
            return dict.fromkeys(free, kind), me.load_layout(self._file, merge=True), False
        if choice == 2 and own:
            item = random.choice(own)
            return {_spot(item): None, (x, z): item.kind}, me.move(item.id, (x, 0, z)), False
        if len(own) >= (3 if choice == 3 else 30):
            some = random.sample(own, 3)
            return dict.fromkeys(map(_spot, some)), me.remove([it.id for it in some]), False
        return {(x, z): kind}, me.place(kind, (x, 0, z)), False


def _spot(item):
    return round(item.position[0]), round(item.position[2])


class Juggler:
    """An admin who keeps a few balls falling through a loop of portals, from one zone's keeper to another's."""

    HOLE = (0, 0, -6)
    FALLING, MOST = 3, 60

    def __init__(self):
        self.acknowledged, self.doubts = set(), 0

    async def open_loop(self, first, second):
        x, _, z = self.HOLE
        for me, zones in ((first, ZONES[:2]), (second, ZONES[1::-1])):
            home = me.zone
            for slot, (zone, y) in enumerate(zip(zones, (0, HEIGHT), strict=True)):
                await me.command(f"/visit {zone}")
                await fire_at(me, slot, (x, y, z))
            await me.command(f"/visit {home}")

    async def juggle(self, me, stop):
        x, _, z = self.HOLE
        while not stop.is_set():
            falling = [it for it in me.props.values() if it.position[1] > 1]
            if len(falling) < self.FALLING and len(self.acknowledged) + self.doubts < self.MOST:
                try:
                    reply = await me.command(f"/prop {ZONES[0]} ball {x} 3 {z}")
                except (Disconnected, Refused) as failure:
                    self.doubts += is_in_doubt(failure)
                else:
                    id = int(re.search(r"\d+", reply)[0])
                    assert id not in self.acknowledged, "an id is used twice"
                    self.acknowledged.add(id)
            await asyncio.sleep(1 if len(self.acknowledged) < self.FALLING else 10)

    def check(self, ids):
        assert len(ids) == len(set(ids)), "a prop is there twice"
        assert self.acknowledged <= set(ids), f"the props {self.acknowledged - set(ids)} are lost"
        assert len(ids) <= len(self.acknowledged) + self.doubts, "there is a prop that was refused"
