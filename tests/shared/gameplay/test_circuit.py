from itertools import pairwise

import pytest

from tests.scenes import applied, room
from warpgarden_shared.gameplay.circuit import MAX_REACTIONS, Circuit
from warpgarden_shared.zones.zone import Edit, Item


class Bench:
    """Items are given as a kind, the ids of their sources, and their settings. The first has the id 1."""

    def __init__(self, *parts, latched=()):
        items = (
            Item(id, kind, "lab", (id % 30 - 15, 0, id // 30 - 15), (0, 0, 0, 1), None, None, None, 0, *rest)
            for id, (kind, *rest) in enumerate(map(self._fields, parts), 1)
        )
        self.zone, self.now = applied(room(), Edit(added=tuple(items))), 0
        self.circuit = Circuit(self.zone, latched)

    @staticmethod
    def _fields(part):
        kind, wires, settings = (*((part,) if isinstance(part, str) else part), (), {})[:3]
        return kind, tuple(dict(settings).items()), wires

    def on(self, id):
        return self.zone.with_flipped(frozenset(self.circuit.flipped)).is_on(self.zone.items[id])

    def use(self, id):
        self.circuit.use(id, self.now)

    def watch(self, id, ticks):
        """Its state after each of that many ticks, as ones and zeros."""
        states = ""
        for _ in range(ticks):
            self.now += 1
            self.circuit.tick(self.now)
            states += str(int(self.on(id)))
        return states

    def edit(self, removed=(), added=()):
        self.zone = self.zone.edited(edit := Edit(tuple(removed), tuple(added)))
        self.circuit.follow(self.zone, edit)


@pytest.mark.parametrize(
    ("settings", "table"),
    [({}, "0111"), ({"needs": "all"}, "0001"), ({"invert": True}, "1000"), ({"needs": "all", "invert": True}, "1110")],
)
def test_a_receiver_needs_any_or_all_of_its_wires_and_can_be_inverted(settings, table):
    bench = Bench("lever", "lever", ("lamp", (1, 2), settings))
    seen = bench.watch(3, 1)
    for levers in ([1], [1, 2], [1]):
        for lever in levers:
            bench.use(lever)
        seen += bench.watch(3, 1)
    assert seen == table


def test_a_signal_moves_one_wire_a_tick_whatever_the_order_of_the_items():
    instant = {"seconds": 0.0}
    bench = Bench(("door", (3,), {}), ("relay", (4,), instant), ("relay", (2,), instant), "lever")
    bench.watch(1, 1)
    bench.use(4)
    assert bench.watch(1, 4) == "0011"


def test_a_button_stays_on_for_its_time_and_a_relay_passes_even_a_shorter_pulse_on():
    bench = Bench(("button", (), {"seconds": 0.1}), ("relay", (1,), {"seconds": 0.2}))
    bench.use(1)
    assert bench.watch(2, 12) == "000000111000"
    assert bench.circuit.take_changes() == ((), (1, 2)) and bench.circuit.is_at_rest


def test_a_loop_blinks():
    assert Bench(("relay", (1,), {"seconds": 0.0, "invert": True})).watch(1, 6) == "101010"
    assert Bench(("relay", (1,), {"seconds": 0.1, "invert": True})).watch(1, 12) == "000111100001"


def test_a_relay_that_gets_more_changes_than_it_holds_still_ends_as_its_wire_is():
    bench = Bench("lever", ("relay", (1,), {"seconds": 2.0}))
    for _ in range(21):
        bench.use(1)
        bench.watch(2, 1)
    assert bench.watch(2, 100)[-10:] == "1" * 10


def test_more_loops_than_a_tick_takes_all_get_their_turn():
    count = MAX_REACTIONS + 50
    bench = Bench(*(("relay", (id,), {"seconds": 0.0, "invert": True}) for id in range(1, count + 1)))
    bench.watch(1, 1)
    assert len(bench.circuit.flipped) == MAX_REACTIONS
    assert sum(a != b for a, b in pairwise(bench.watch(count, 20))) > 10


def test_a_door_does_not_shut_and_a_bridge_does_not_come_while_something_is_in_the_way():
    bench = Bench("lever", ("door", (1,), {}), ("bridge", (1,), {"invert": True}))
    bench.circuit.touch(2, True, 0)
    assert bench.watch(2, 2) == "00"  # leaning on it opens nothing
    bench.use(1)
    bench.watch(2, 1)
    bench.circuit.touch(3, True, 0)
    bench.use(1)
    assert (bench.watch(2, 3), bench.on(3)) == ("111", False)
    for id in (2, 3):
        bench.circuit.touch(id, False, 0)
    assert (bench.on(2), bench.on(3)) == (False, True)


def test_what_is_left_by_hand_is_latched_and_nothing_else_is():
    bench = Bench("lever", "door", "lamp", "button", ("lamp", (1,), {"invert": True}))
    for id in (1, 2, 3, 4):
        bench.use(id)
    bench.watch(1, 2)
    assert bench.circuit.latched == {1, 2, 3}
    again = Bench("lever", "door", "lamp", "button", ("lamp", (1,), {"invert": True}), latched={1, 2, 3, 5, 99})
    again.watch(1, 1)
    assert [again.on(id) for id in range(1, 6)] == [True, True, False, False, False]


def test_a_wire_goes_with_its_source_and_comes_back_with_it_and_a_moved_lever_stays_pulled():
    bench = Bench("lever", ("door", (1,), {}))
    lever = bench.zone.items[1]
    bench.use(1)
    bench.edit([1], [lever._replace(position=(5, 0, 5))])
    assert bench.watch(2, 2) == "11"
    bench.edit([1])
    assert bench.watch(2, 2) == "00"
    bench.edit(added=[lever])
    bench.use(1)
    assert bench.watch(2, 2) == "11"
