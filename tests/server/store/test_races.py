"""Several servers' stores on one PostgreSQL, which share nothing else, all at the same instant."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from typing import NamedTuple

import pytest

from tests.figures import box_mesh
from warpgarden_server.store import gallery, places, rooms
from warpgarden_server.store.models import StoredKind
from warpgarden_server.store.players import LastPosition, PlayerStore
from warpgarden_server.store.postgres.database import Postgres
from warpgarden_server.store.zones import ZoneSetup, ZoneStore
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.building.undo import EditRecord
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import REWARD
from warpgarden_shared.models.kinds import ModelSettings, kind_of
from warpgarden_shared.models.mesh import pack
from warpgarden_shared.zones.shape import Room
from warpgarden_shared.zones.zone import Edit, Item

NODES = 6
ROOM = Room(kind="room", size=(8, 8, 8))


class Node(NamedTuple):
    number: int
    zones: ZoneStore
    players: PlayerStore

    def buy(self, zone, *owners):
        chairs = tuple(Item(0, "chair", zone, (0.1, 0, 0), (0, 0, 0, 1), it, paid=10) for it in owners)
        with self.zones.numbered(Edit(added=chairs)) as edit:
            record = EditRecord("place", (), edit.added)
            return self.zones.commit(zone, Builder(owners[0], admin=False), record), edit.added


@pytest.fixture
def nodes(postgres):
    with ExitStack() as stack, ThreadPoolExecutor(NODES) as pool:
        url = postgres.new_database()
        databases = [stack.enter_context(closing(Postgres(url))) for _ in range(NODES)]
        nodes = [Node(at, it, PlayerStore(databases[at])) for at, it in enumerate(pool.map(ZoneStore, databases))]
        nodes[0].zones.set_up(ZoneSetup(f"zone{it}", ROOM, Edit()) for it in range(NODES))
        yield nodes


def race(nodes, job, rounds=1):
    """What `job` gave where it was not refused, and the refusals' codes."""
    start, results, codes = threading.Barrier(len(nodes), timeout=15), [], set()

    def run(node):
        for round in range(rounds):
            start.wait()
            try:
                results.append(job(node, round))
            except Refused as refusal:
                codes.add(refusal.code)

    with ThreadPoolExecutor(len(nodes)) as pool:
        list(pool.map(run, nodes))
    return results, codes


def test_one_name_has_one_account_and_no_look_alike(nodes):
    assert len({node.zones.world_id for node in nodes}) == 1
    accounts, codes = race(nodes, lambda node, round: node.players.claim(f"bob{round}", bytes([node.number]), 5), 5)
    assert (len(accounts), len(set(accounts)), codes) == (5 * NODES, 5, set())
    alike = ["ace", "аce", "aсe", "acе", "асe", "асе"]  # each but the first has Cyrillic letters
    accounts, codes = race(nodes, lambda node, round: node.players.claim(f"{alike[node.number]}{round + 2}", b"", 5), 5)
    assert (sorted(it.name[-1] for it in accounts), codes) == (list("23456"), {"name_taken"})


def test_coins_are_spent_once_and_the_higher_entry_has_the_later_balance(nodes):
    nodes[0].players.claim("ada", b"", 2**40 + 5)
    nodes[0].players.claim("bob", b"", 205)
    # Two zones name the purses in opposite orders, which is how transactions come to deadlock.
    orders = [("ada", "bob"), ("bob", "ada")]
    bought, codes = race(nodes, lambda node, _: node.buy(f"zone{node.number}", *orders[node.number % 2]), 6)
    assert (len(bought), codes) == (20, {"no_coins"})
    assert nodes[1].players.balances(["ada", "bob"]) == {"ada": 2**40 - 195, "bob": 5}
    assert [it.balances["bob"] for it in sorted(receipt for receipt, _ in bought)] == list(range(195, 0, -10))
    stored = [item for node in nodes for item in node.zones.items(f"zone{node.number}")]
    assert sorted(stored) == sorted(item for _, items in bought for item in items)
    assert len({item.id for item in stored}) == 40


def test_writers_of_many_players_do_not_deadlock_with_edits(nodes):
    names = [nodes[0].players.claim(f"player{it}", b"", 1000).name for it in "abcdefgh"]
    place = LastPosition("zone0", (0, 0, 0), (0, 0, 0, 1), 0)

    def job(node, round):
        order = names[:: 1 if node.number % 2 else -1]
        if node.number < 2:
            node.players.set_last_positions(dict.fromkeys(order, place), {})
        elif node.number < 4:
            node.zones.places.note_visits(order, round)
        else:
            node.buy(f"zone{node.number}", *order)

    assert race(nodes, job, 8)[1] == set()
    assert nodes[0].players.balances(names) == dict.fromkeys(names, 1000 - 2 * 8 * 10)


def test_no_limit_is_passed(nodes, monkeypatch):
    for module, name in ((gallery, "MAX_OWN_ENTRIES"), (places, "MAX_STARRED"), (rooms, "MAX_ROOMS")):
        monkeypatch.setattr(module, name, 2)
    hash = nodes[0].zones.meshes.put(pack(mesh := box_mesh()), "ada")
    settings = [ModelSettings(f"box{it}", 1) for it in range(NODES)]
    kinds = [StoredKind(kind_of(hash, mesh, it), None) for it in settings]

    def check_quota(sizes):
        if len(sizes) > 2:
            raise Refused("limit", "That is one too many.")

    for job in (
        lambda node, _: node.zones.gallery.put("ada", f"layout{node.number}", 1, b""),
        lambda node, _: node.zones.places.set_star("ada", f"friend{node.number}", True),
        lambda node, _: node.zones.rooms.create(f"room:ada/den{node.number}", ROOM),
        lambda node, _: node.zones.models.put(kinds[node.number], settings[node.number], "ada", 0, check_quota),
    ):
        done, codes = race(nodes, job)
        assert (len(done), codes) == (2, {"limit"})
    done, codes = race(nodes, lambda node, _: node.zones.rooms.create(f"room:bob/{'dD'[node.number % 2]}en", ROOM))
    assert (len(done), codes) == (1, {"name_taken"})


def test_a_mailbox_takes_as_much_from_a_race_as_from_a_queue(nodes):
    mail = nodes[0].zones.mail
    race(nodes[:1], lambda node, _: mail.add_letter("ada", "cy", "Hello", 0), 4 * NODES)
    race(nodes, lambda node, _: node.zones.mail.add_letter("ada", "bob", "Hello", 0), 4)
    assert mail.unread("bob") == mail.unread("cy") < 4 * NODES


def test_a_home_is_made_once_and_a_course_pays_once(nodes):
    def gate(zone):
        return ZoneSetup(zone, ROOM, Edit(added=(Item(0, "gate", zone, (0, 0, 0), (0, 0, 0, 1)),)))

    assert race(nodes, lambda node, _: node.zones.create_linked_pair((gate("near"), gate("far"))))[1] == set()
    (near,), (far,) = nodes[0].zones.items("near"), nodes[0].zones.items("far")
    assert [it[:3] for it in nodes[0].zones.links("near")] == [(near.id, far.id, "far")]

    nodes[0].players.claim("ada", b"", 0)
    nodes[0].zones.courses.publish("course:dash", "Dash", None, "print", b"")
    race(
        nodes,
        lambda node, _: node.zones.courses.record("course:dash", "print", ["ada"], 30 + node.number, b"", ["ada"]),
    )
    assert nodes[0].players.balances(["ada"]) == {"ada": REWARD}
    assert nodes[0].zones.courses.best_times("course:dash") == [("ada", pytest.approx(1))]
