"""Whatever a server sends is cleaned, or ends the session for good with one clear error."""

import asyncio
import math
import struct
from contextlib import suppress

import msgpack
import pytest

from tests.mock_server import WELCOME, hold, item, items, mock_server, narrow_line, own, portal
from tests.processes import PATIENCE
from tests.worlds import until
from warpgarden_client import Disconnected, Refused, connect
from warpgarden_client.session.bots import run_bots

ODD = "a\x1b[2J\x07\r\x9b\u202eb"
CLEANED = "a [2J    b"
HUGE = ODD * 100_000
LOOK = ("#112233", "#445566")
STILL_PROP = struct.pack("<H3h4hBB", 7, 0, 0, 0, 0, 0, 0, 32767, 0, 0)


@pytest.fixture
async def mock(caplog):
    async with mock_server() as mock:
        yield mock
    assert not [it for it in caplog.get_records("call") if it.exc_info and it.name != "websockets.server"]


@pytest.fixture
def impatient(monkeypatch):
    """Every deadline of a connection is a tenth as long."""
    monkeypatch.setattr("warpgarden_client.session.net.websocket.CHECK_SECONDS", 0.1)
    monkeypatch.setattr("warpgarden_client.session.login.PING_SECONDS", 0.3)


def is_plain(text, most=2100):
    return text.isprintable() and len(text) <= most


async def failure_of(address):
    with pytest.raises((Disconnected, Refused)) as caught:
        async with asyncio.timeout(PATIENCE), connect(address, name="ada"):
            pass
    assert is_plain(str(caught.value), 4200)
    return str(caught.value)


def climate(zone="lab", time=0, hour=0.5, weights=(0, 0, 0)):
    return ("climate", zone, time, (hour, True, "clear", weights, []))


def snapshot(zone="lab", players=b"", props=b"", entered=(), left=()):
    return ("snapshot", [(zone, players, props, b"")], entered, left)


NONSENSE = {  # the words that the error must have, and what is sent
    "a position that is no number": ("finite", own(position=(math.nan, 0, 0))),
    "a body far outside": ("outside lab", own(position=(9000, 0, 0))),
    "a huge velocity": ("own", own(velocity=(1e30, 0, 0))),
    "a speed past the cap": ("m/s", own(velocity=(50, 0, 50))),
    "a long frame": ("length 1", own(frame=(900, 0, 0, 900))),
    "a zero lean": ("length 1", own(lean=(0, 0, 0, 0))),
    "a huge facing": ("own", own(facing=1e300)),
    "a body in an unknown zone": ("moon", own(zone="moon")),
    "its own zone taken away": ("lab", ("forget", "lab"), own()),
    "watch for an avatar": ("watch", ("watch", "lab")),
    "items of an unknown zone": ("moon", items(zone="moon")),
    "an item of another zone": ("moon", items(item(zone="moon"))),
    "an item far outside": ("outside lab", items(item(position=(0, 0, 500)))),
    "a stretched item": ("length 1", items(item(rotation=(900, 0, 0, 900)))),
    "an item twice": ("item 1", items(item()), items(item())),
    "a tint that is no colour": ("a colour is written", items(item(tint="red"))),
    "an unknown item removed": ("item 5", items(removed=[5])),
    "an item removed twice": ("item 1", items(item()), items(removed=[1, 1])),
    "too many items": ("items", *(items(*(item(n * 7000 + i + 1) for i in range(7000)), more=True) for n in range(3))),
    "too many zones": ("zones", *(hold(f"zone{n}") for n in range(100))),
    "a huge zone name": ("hold", hold("z" * 5000)),
    "an odd shape": ("hold", ("hold", "moon", {"kind": HUGE}, True, [])),
    "builders of an unknown zone": ("moon", ("builders", "moon", [])),
    "climate of an unknown zone": ("moon", climate(zone="moon")),
    "an hour past the day": ("climate", climate(hour=1e308)),
    "more rain than there is": ("climate", climate(weights=(0, 1e9, 0))),
    "a zero normal": ("length 1", ("portals", [], [portal(normal=(0, 0, 0))])),
    "an up along the normal": ("square", ("portals", [], [portal(up=(0, 0, 1))])),
    "a third slot": ("portals", ("portals", [], [portal(slot=2)])),
    "a portal far outside": ("outside lab", ("portals", [], [portal(position=(0, 900, 0))]), own()),
    "an exit far outside": (
        "outside lab",
        ("portals", [], [portal(exit=("lab", (0, 900, 0), (0, 0, 1), (0, 1, 0)))]),
        own(),
    ),
    "a heap of portals": ("portals", ("portals", [], [portal(id) for id in range(3000)]), own()),
    "rows of an unknown zone": ("moon", snapshot(zone="moon")),
    "half a player's row": ("rows", snapshot(players=b"12345")),
    "half a prop's row": ("rows", snapshot(props=b"12345")),
    "a prop with no rotation": ("rotation", snapshot(props=bytes(18), entered=[(0, "cube", None)])),
    "too many rows": ("snapshot", snapshot(players=bytes(11 * 100_000))),
    "too many players": (
        "players and props",
        *(
            snapshot(players=struct.pack("<H9x", id), entered=[(id, f"p{id}", (LOOK,))])  # one at a time
            for id in range(1100)
        ),
    ),
    "a stretched seat": ("length 1", ("manner", LOOK, None, (1, (0, 0, 0), (9, 9, 9, 9)))),
    "an endless round": ("round", ("round", "bob", True, 1e308, 1)),
    "a huge speaker's name": ("chat", ("chat", HUGE, "hello")),
    "a number of a thousand digits": ("purse", ("purse", "9" * 1000)),
    "a text frame": ("MessagePack", "hello"),
    "no message": ("message", msgpack.packb(7)),
    "a frame that is too large": ("too big", bytes(9 * 2**20)),
}


@pytest.mark.parametrize("case", NONSENSE)
async def test_nonsense_ends_the_session_for_good_with_one_error(mock, case):
    words, *messages = NONSENSE[case]
    async with connect(mock.address, name="ada") as ada:
        waiting = [asyncio.create_task(ada.walk(3600)), asyncio.create_task(ada.say("unanswered"))]
        await until(lambda: "say" in mock.asked)
        await mock.send(*messages)
        async with asyncio.timeout(PATIENCE):
            errors = await asyncio.gather(*waiting, return_exceptions=True)
            errors += await asyncio.gather(ada.walk(1), ada.say("later"), ada.fire_portal(0), return_exceptions=True)
        assert ada.ended.startswith("The server sent nonsense: ") and words in ada.ended and is_plain(ada.ended)
        assert {(type(it), str(it)) for it in errors} == {(Disconnected, ada.ended)}
        assert (ada.interrupted, ada.zone, len(mock.connections)) == (None, "lab", 1)  # the last picture stays


@pytest.mark.parametrize(
    ("method", "result"), [("say", 7), ("who", [("bob", "lab")]), ("place", item(rotation=(0, 0, 0, 0)))]
)
async def test_a_result_that_is_nonsense_ends_the_session_too(mock, method, result):
    mock.answers[method] = (None, result)
    async with connect(mock.address, name="ada") as ada:
        with pytest.raises(Disconnected, match=f"nonsense: {method}") as caught:
            await ada.call(method)
        assert ada.ended == str(caught.value)


@pytest.mark.parametrize(
    "change",
    [
        {"colours": None},
        {"colours": ["red", "blue"]},
        {"catalogue": []},
        {"catalogue": [None] * 1_000_000},
        {"name": HUGE},
        {"session": -1},
        {"speeds": {"walk": 1e30}},
    ],
    ids=lambda change: next(iter(change)),
)
async def test_a_welcome_that_is_nonsense_fails_to_connect(mock, change):
    mock.answers["hello"] = (None, WELCOME | change)
    assert "nonsense" in await failure_of(mock.address)


async def test_nonsense_in_the_first_zone_fails_to_connect(mock):
    mock.opening = [own()]
    assert "nonsense" in await failure_of(mock.address)


async def test_a_session_does_not_keep_coming_back_to_nonsense(mock):
    async with connect(mock.address, name="ada") as ada:
        mock.answers["hello"] = (None, 7)
        mock.cut()
        assert "nonsense" in await until(lambda: ada.ended)
        assert len(mock.connections) == 2


async def test_what_an_honest_or_a_later_server_may_send_is_taken(mock):
    long_kind = "\u0635" * 1800
    mock.answers["hello"] = (None, WELCOME | {"later": 1})
    mock.opening += [
        items(
            item(1, long_kind, position=(20, 10, -20), saved_as=("\ufdfa" * 100, None)),
            (*item(2), 0, (), (), False, None, "later"),
        ),
        ("later", {"any": "thing"}),
        ("purse", -5, "later"),
        own(velocity=(60, 0, 0)),
        snapshot(props=STILL_PROP, entered=[(7, "later", None)], left=[99]),
    ]
    async with connect(mock.address, name="ada") as ada:
        await ada.walk(0.1)
        assert (ada.ended, ada.coins, ada.items[1].kind, len(ada.items)) == (None, -5, long_kind, 2)
        assert ada.props[7].kind == "cube"  # which the window can draw


async def test_text_from_the_server_is_plain_and_bounded(mock):
    help = {"usage": HUGE, "summary": HUGE, "admin": False}
    mock.answers["hello"] = (None, WELCOME | {"world": HUGE, "name": ODD, "zones": [ODD], "commands": [help]})
    mock.opening = [
        hold(ODD),
        items(item(kind=HUGE, zone=ODD, owner=ODD, saved_as=(ODD, 1)), zone=ODD),
        own(ODD),
        snapshot(ODD, players=bytes(11), entered=[(0, ODD, (LOOK,))]),
        ("round", ODD, False, 1, 1),
        ("chat", ODD, f"{ODD}\nc", ODD),
        ("chat", None, HUGE),
    ]
    mock.answers |= {
        "who": (None, [(ODD, ODD, 1)]),
        "load": (None, (0, 0, 0, [HUGE], 0)),
        "later": (None, {ODD: [ODD]}),
    }
    async with connect(mock.address, name="ada") as ada:
        placed, (help,) = ada.items[1], ada.welcome.commands
        names = [ada.name, ada.zone, *ada.welcome.zones, *ada.players, placed.owner, placed.saved_as[0]]
        assert {*names, ada.replica.round.seeker, *(await ada.call("who"))[0][:2]} == {CLEANED}
        assert ada.chat[0] == (CLEANED, f"{CLEANED} c")
        assert await ada.call("later") == {CLEANED: (CLEANED,)}
        (unknown,) = (await ada.call("load")).unknown
        for text in (ada.welcome.world, ada.chat[1].text, placed.kind, help.usage, help.summary, unknown):
            assert is_plain(text) and text.startswith(CLEANED) and text.endswith("…")


async def test_a_reply_keeps_its_lines_but_not_any_number_of_them(mock):
    async with connect(mock.address, name="ada") as ada:
        mock.answers["slash"] = (None, f"one\n{ODD}\n👩\u200d🌾")
        assert await ada.command("/help") == f"one\n{CLEANED}\n👩\u200d🌾"
        for flood in ("\n" * 10**6, f"{ODD * 100}\n" * 1000):
            mock.answers["slash"] = (None, flood)
            lines = (reply := await ada.command("/help")).split("\n")
            assert all(map(is_plain, lines)) and len(lines) <= 2000 and len(reply) <= 200_000 and reply.endswith("…")


@pytest.mark.parametrize("refusal", [(HUGE, HUGE, HUGE), ("invalid", "", "")], ids=["huge", "empty"])
async def test_a_refusal_is_plain_and_bounded_and_says_something(mock, refusal):
    mock.answers["say"] = (refusal, None)
    async with connect(mock.address, name="ada") as ada:
        with pytest.raises(Refused) as caught:
            await ada.say("hello")
        assert caught.value.cause and all(map(is_plain, (caught.value.code, caught.value.cause, caught.value.remedy)))


@pytest.mark.parametrize("closing", [[("closing", "forbidden", HUGE)], []], ids=["closing", "close frame"])
async def test_the_reason_for_closing_is_plain_and_bounded(mock, closing):
    async with connect(mock.address, name="ada") as ada:
        await mock.send(*closing)
        await mock.connections[0].close(1008, ODD)
        assert is_plain(await until(lambda: ada.ended)) and ada.ended.startswith(CLEANED)


@pytest.mark.parametrize(
    ("status", "headers"),
    [(403, {"Warpgarden-World": "mock"}), (302, {"Location": "ws://["}), (302, {"Location": "z" * 6000})],
    ids=["refusal", "broken redirect", "endless redirect"],
)
async def test_an_odd_answer_to_the_handshake_is_one_plain_error(status, headers):
    def respond(websocket, request):
        response = websocket.respond(status, ODD * 10_000)
        response.headers.update(headers)
        return response

    async with mock_server(process_request=respond) as mock:
        await failure_of(mock.address)


@pytest.mark.parametrize("part", ["advance", "apply"])
async def test_a_fault_in_the_client_ends_the_session_in_the_same_way(mock, monkeypatch, part):
    async with connect(mock.address, name="ada") as ada:
        monkeypatch.setattr(ada.replica, part, lambda *_: 1 / 0)
        await mock.send(own())
        with pytest.raises(Disconnected, match="client failed: ZeroDivisionError") as caught:
            async with asyncio.timeout(PATIENCE):
                await ada.walk(3600)
        assert ada.ended == str(caught.value)
        await asyncio.wait_for(mock.connections[0].wait_closed(), PATIENCE)


async def test_a_walk_that_outlives_its_session_ends(mock):
    async with connect(mock.address, name="ada") as ada:
        walking = asyncio.create_task(ada.walk(3600))
        await until(lambda: ada.position != (0, 0, 0))
    with pytest.raises(Disconnected):
        await asyncio.wait_for(walking, PATIENCE)


async def test_calls_that_wait_for_their_turn_fail_with_the_session(mock):
    mock.answers["hello"] = (None, WELCOME | {"rates": {"edits_per_second": 1}})
    async with connect(mock.address, name="ada") as ada:
        calls = asyncio.gather(*(ada.undo() for _ in range(500)), return_exceptions=True)
        await until(lambda: "undo" in mock.asked)
        await mock.send("nonsense")
        assert set(map(str, await asyncio.wait_for(calls, PATIENCE))) == {ada.ended}


@pytest.mark.parametrize("withheld", ["hello", "ping", "own"])
async def test_a_server_that_only_chatters_does_not_hold_connect(mock, impatient, withheld):
    mock.answers.pop(withheld, None)
    mock.opening = [it for it in mock.opening if it[0] != withheld]
    joining = asyncio.create_task(failure_of(mock.address))
    await until(lambda: "hello" in mock.asked)
    while not joining.done():
        await mock.send(("chat", None, "Any moment now."))
        await asyncio.sleep(0.02)
    assert "did not answer" in await joining


async def test_a_refused_ping_does_not_hold_connect(mock):
    mock.answers["ping"] = (("invalid", "Not today.", ""), None)
    assert await failure_of(mock.address) == "Not today."


async def test_a_call_that_is_never_answered_ends_the_session(mock, impatient, monkeypatch):
    monkeypatch.setattr("warpgarden_client.session.net.connection.ANSWER_SECONDS", 20)
    async with connect(mock.address, name="ada") as ada:
        with pytest.raises(Disconnected, match="did not answer"):
            await asyncio.wait_for(ada.say("hello"), PATIENCE)
        assert ada.ended


async def test_a_line_that_goes_silent_counts_as_a_cut(mock, impatient):
    async with connect(mock.address, name="ada") as ada:
        mock.connections[0].transport.pause_reading()  # so that no ping is answered
        await until(lambda: len(mock.connections) > 1)
        mock.connections[0].transport.abort()
        assert ada.ended is None


@pytest.mark.parametrize("bulk", ["many chunks", "one chunk", "welcome"])
async def test_what_is_still_arriving_on_a_slow_line_is_waited_for(mock, impatient, bulk):
    """1 MB at 32 kB/s, with the line ten times as fast, as the deadlines are."""
    crates = [item(id, "x" * 1000) for id in range(1, 1001)]
    if bulk == "welcome":
        mock.answers["hello"] = (None, WELCOME | {"later": crates})
    else:
        chunks = [items(it, more=True) for it in crates] if bulk == "many chunks" else [items(*crates, more=True)]
        mock.opening = [hold(), *chunks, items(), own()]
    async with narrow_line(mock.address, 320_000) as address, connect(address, name="ada", reconnect=False) as ada:
        assert len(ada.items) == (0 if bulk == "welcome" else 1000)


@pytest.mark.parametrize("answer", [b"", b"\x94\x01", b"\x93\x01\x01\x01", None], ids=str)
async def test_bots_end_with_one_error_too(mock, monkeypatch, answer):
    monkeypatch.setattr("warpgarden_client.session.bots.JOIN_SECONDS", 1)
    mock.answers, mock.opening = {}, [] if answer is None else [answer]
    with pytest.raises(Disconnected):
        await asyncio.wait_for(run_bots(mock.address, 1, 0.1), PATIENCE)


async def test_wss_to_a_plain_server_suggests_ws(world):
    assert "starts with ws://" in await failure_of(world.address.replace("ws:", "wss:"))


@pytest.mark.parametrize("answer", [b"", b"\x15\x03\x03\x00\x02\x02\x46"], ids=["hanging up", "an alert"])
async def test_ws_to_a_server_of_tls_suggests_wss(answer):
    async def refuse(reader, writer):
        with suppress(ConnectionError):
            await reader.read(5)
            writer.write(answer)
            writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1", 0) as server:
        assert "starts with wss://" in await failure_of(f"127.0.0.1:{server.sockets[0].getsockname()[1]}")
