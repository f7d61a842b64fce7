from random import Random

import pytest

from warpgarden_server.replication.interest import Interest, ZoneInterest
from warpgarden_server.zones.entities import Entities, EntityState
from warpgarden_shared.geometry import Vec


def test_a_snapshot_holds_the_nearest_64_then_only_changes_and_names_who_left():
    here, beyond, interest = Entities(), Entities(), Interest(own=0)
    for number in range(100):
        here.show(number, EntityState(f"p{number}", Vec(number, 0, 0), bytes([number])))
    interests = [
        ZoneInterest("here", here, Entities(), Vec()),
        ZoneInterest("beyond", beyond, Entities(), Vec(900, 0, 0), distance=30),
    ]
    interest.choose(interests)
    assert sorted(interest.snapshot(interests).rows[0].players) == list(range(1, 65))
    assert interest.snapshot(interests) is None
    here.show(3, EntityState("p3", Vec(500, 0, 0), b"far"))
    here.show(4, EntityState("p4", Vec(4, 0, 1), b"\xff"))
    beyond.show(200, EntityState("near the exit", Vec(930, 0, 0), b"a"))
    beyond.show(201, EntityState("far from it", Vec(940, 0, 0), b"b"))
    interest.choose(interests)
    rows = (("here", b"\xff", b""), ("beyond", b"a", b""))
    assert interest.snapshot(interests) == (rows, ((200, "near the exit", None),), (3,))


@pytest.mark.parametrize("seed", range(3))
def test_clients_that_hear_at_different_times_each_end_with_what_is_there(seed):
    random, zones = Random(seed), {"here": Entities(), "beyond": Entities()}
    interests = [ZoneInterest(name, entities, Entities(), Vec()) for name, entities in zones.items()]
    clients = [(Interest(own), {}, {}) for own in (0, 1, None)]
    for _ in range(1500):
        number, entities = random.randrange(12), random.choice([*zones.values(), None])
        if (home := next((it for it in zones.values() if number in it), None)) and random.random() < 0.8:
            appearance = home[number].appearance if random.random() < 0.9 else random.choice("ab")
            home.show(number, EntityState("p", Vec(), bytes([number, random.randrange(3)]), appearance))
        else:
            if home:
                home.hide(number)
            if entities is not None:
                entities.show(number, EntityState("p", Vec(), bytes([number, 0]), "a"))
        for own, (interest, rows, appearances) in zip((0, 1, None), clients, strict=True):
            if random.random() < 0.5:
                continue
            if snapshot := interest.snapshot(interests):
                appearances |= {number: appearance for number, _, appearance in snapshot.entered}
                for zone, data, _ in snapshot.rows:
                    rows |= {data[at]: (zone, data[at : at + 2]) for at in range(0, len(data), 2)}
                for number in snapshot.left:
                    del rows[number], appearances[number]
            there = {n: ((zone, it.row), it.appearance) for zone in zones for n, it in zones[zone].items() if n != own}
            assert {number: (rows[number], appearances[number]) for number in appearances} == there
