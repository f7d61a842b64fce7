from random import Random

from warpgarden_client.session.voice.jitter_buffer import LATE, JitterBuffer

FRAME = 0.02


def played(lateness, count, buffer=None, start=0.0):
    """For each 20 ms, the numbers of the packets that were played, with None for a frame that was made up."""
    buffer, arrivals, due, turns = buffer or JitterBuffer(), [], 0, []
    for number in range(count):
        arrivals.append((due := max(due, start + number * FRAME + lateness(number)), str(number).encode()))
    arrivals.append((due, b""))
    for turn in range(count + 40):
        now = start + turn * FRAME + 0.001
        while arrivals and arrivals[0][0] <= now:
            arrived, packet = arrivals.pop(0)
            buffer.put(packet, arrived)
        turns.append([None if it == LATE else int(it) for it in buffer.take(now)])
    return turns


def delay(turns, turn):
    """In frames."""
    return turn - turns[turn][-1]


def test_a_steady_line_is_played_whole_two_frames_late():
    assert played(lambda number: 0, 300) == [[], [], *([it] for it in range(300)), *[[]] * 38]


def test_a_late_packet_is_concealed_and_still_played_and_the_delay_comes_back():
    turns = played(lambda number: 0.1 * (number == 20), 500)
    assert turns[21:26] == [[19], [None], [None], [None], [20]]
    assert [it for turn in turns for it in turn if it is not None] == list(range(500))
    assert delay(turns, 30) == 5 and delay(turns, 400) <= 2


def test_it_learns_what_an_uneven_line_needs_and_remembers_that():
    random, buffer = Random(1), JitterBuffer()
    first = played(lambda number: random.uniform(0, 0.12), 1000, buffer)
    assert first[100:1000].count([None]) <= 3 and delay(first, 900) <= 8
    assert played(lambda number: random.uniform(0, 0.12), 100, buffer, start=60).count([None]) <= 1


def test_it_catches_up_after_each_stall_so_that_delay_never_builds():
    turns = played(lambda number: 1.0 * (number % 400 == 100), 2000)
    for stall in range(100, 2000, 400):
        assert turns[stall + 40] == [] and delay(turns, stall + 60) <= 16
        assert delay(turns, stall + 110) <= 6 and delay(turns, stall + 295) <= 4


def test_a_speaker_whose_clock_runs_fast_builds_no_delay():
    turns = played(lambda number: 0.6 - number * FRAME * 0.01, 3000)
    assert delay(turns, 2990) <= 5 and [None] not in turns


def test_what_nobody_took_in_time_is_not_played_later():
    buffer = JitterBuffer()
    buffer.put(b"old", 0)
    assert buffer.take(5) == ()
