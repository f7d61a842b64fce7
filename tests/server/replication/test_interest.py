from random import Random

import pytest

from tests.scenes import at, room
from warpgarden_server.replication.interest import Interest, ZoneInterest
from warpgarden_server.zones.entities import Entities
from warpgarden_shared.core.entity import Entity
from warpgarden_shared.core.rows import MOVE, PLAYER
from warpgarden_shared.core.vectors import Vec3
from warpgarden_shared.geometry import Vec
from warpgarden_shared.protocol.snapshot import LatestRows

VIEWER = at(room(), 0, 0, 0).state


def row(id, x=0, flags=3):
    return PLAYER.pack(id, x, -x, 7, x % 256, x % 256, flags)


def entity(id, metres=0, appearance=None):
    return Entity(f"p{id}", Vec3(metres, 0, 0), row(id), appearance)


def ids_in(snapshot):
    rows = [it for zone in snapshot.rows for it in (*PLAYER.iter_unpack(zone.players), *MOVE.iter_unpack(zone.moves))]
    return sorted(it[0] for it in rows)


def test_a_snapshot_holds_the_nearest_64_then_only_changes_and_names_who_left():
    here, beyond, interest = Entities(), Entities(), Interest(0, takes_moves=False)
    for number in range(100):
        here.add(number, entity(number, number))
    interests = [
        ZoneInterest("here", here, Entities(), Vec()),
        ZoneInterest("beyond", beyond, Entities(), Vec(900, 0, 0), distance=30),
    ]
    interest.choose(interests)
    assert ids_in(interest.snapshot(interests, VIEWER)) == list(range(1, 65))
    assert interest.snapshot(interests, VIEWER) is None
    here[3].update_player(Vec3(500, 0, 0), row(3, 1))
    here[4].update_player(Vec3(4, 0, 1), row(4, 1))
    here.note_movement()
    beyond.add(200, entity(200, 930))
    beyond.add(201, entity(201, 940))
    interest.choose(interests)
    rows = (("here", row(4, 1), b"", b""), ("beyond", row(200), b"", b""))
    assert interest.snapshot(interests, VIEWER) == (rows, ((200, "p200", None),), (3,))


def crowd(distances, takes_moves=True):
    """Gives a function that moves every player on, and returns the ids in the snapshot that follows."""
    here, interest, counts = Entities(), Interest(None, takes_moves=takes_moves), iter(range(1, 100))
    for id, metres in enumerate(distances):
        here.add(id, entity(id, metres))
    interests = [ZoneInterest("here", here, Entities(), Vec())]
    interest.snapshot(interests, VIEWER)

    def move(flags=3):
        count = next(counts)
        for id, player in here.items():
            player.update_player(player.position, row(id, count, flags))
        return ids_in(interest.snapshot(interests, VIEWER))

    return move


def test_far_players_take_turns_unless_they_stop():
    move = crowd([1, 9.9, 10.1, 30, 50, 70])
    first, second = move(), move()
    assert sorted(first + second) == [0, 0, 1, 1, 2, 3, 4, 5] and len(first) == 4
    assert move(flags=1) == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize("move", [lambda: crowd([50]), lambda: crowd([1, 50, 70], takes_moves=False)])
def test_nobody_waits_if_the_snapshot_would_be_empty_or_the_client_is_of_protocol_1(move):
    move = move()
    assert move() == move() == move() != []


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("takes_moves", [False, True])
def test_clients_that_hear_at_different_times_each_end_with_what_is_there(seed, takes_moves):
    random, zones = Random(seed), {"here": Entities(), "beyond": Entities()}
    interests = [ZoneInterest(name, entities, Entities(), Vec()) for name, entities in zones.items()]
    clients = [(own, Interest(own, takes_moves=takes_moves), LatestRows(), {}, {}) for own in (0, 1, None)]
    players, moves_seen = [entity(id, 3 * id, "a") for id in range(8)], 0
    for _ in range(2500):
        player = players[id := random.randrange(8)]
        home = next((it for it in zones.values() if id in it), None)
        if home and random.random() < 0.9:
            x = random.choice([*range(5), 2047, 2048, -2048, -2049, 32767, -32767])
            player.update_player(player.position, row(id, x, 3 if random.random() < 0.9 else 1))
            if random.random() < 0.05:
                player.appearance = random.choice("ab")
                home.add(id, player)
        else:
            if home:
                home.hide(id)
            if (entities := random.choice([*zones.values(), None])) is not None:
                entities.add(id, player)
        for own, interest, latest, rows, appearances in clients:
            if random.random() < 0.8:
                continue
            for _ in range(2):  # since far players take turns
                if snapshot := interest.snapshot(interests, VIEWER):
                    latest.forget(set(snapshot.left))
                    appearances |= {id: appearance for id, _, appearance in snapshot.entered}
                    for zone, whole, _, moves in snapshot.rows:
                        data, moves_seen = latest.whole(zone, whole, moves, lambda id: True), moves_seen + len(moves)
                        rows |= {data[at]: (zone, data[at : at + 11]) for at in range(0, len(data), 11)}
                    for id in snapshot.left:
                        del rows[id], appearances[id]
            there = {n: ((zone, it.row), it.appearance) for zone in zones for n, it in zones[zone].items() if n != own}
            assert {id: (rows[id], appearances[id]) for id in appearances} == there
    assert bool(moves_seen) == takes_moves
