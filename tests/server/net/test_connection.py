"""The server as a client written from the protocol's page meets it."""

import asyncio
import math
from random import Random

import msgpack
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from tests.raw import SECRET, call, errors, raw
from tests.worlds import configure, running, until
from warpgarden_server.net.websocket import FIRST_PING_SECONDS
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.requests import METHODS


async def test_the_handshake_names_the_world_and_hello_comes_first(world):
    async with raw(world) as websocket:
        assert websocket.response.headers["Warpgarden-World"] == world.server.id
        assert (await call(websocket, "say", "hi"))[0][0] == "forbidden"
        assert (await call(websocket, "hello", 1, "ada", "short"))[0][0] == "invalid"
        error, welcome = await call(websocket, "hello", 1, "ada", SECRET)
        assert error is None and "chair" in [kind["name"] for kind in welcome["catalogue"]]
        assert (await call(websocket, "hello", 1, "bob", SECRET))[0][0] == "forbidden"


@pytest.mark.parametrize(("hello", "remedy"), [((0, "ada", SECRET), "your Warpgarden"), ((3, {}), "the server")])
async def test_another_protocol_version_is_told_which_side_to_update(world, hello, remedy):
    async with raw(world) as websocket:
        (code, *words), _ = await call(websocket, "hello", *hello)
        assert code == "version" and words[-1].endswith(f"Update {remedy}.")


@pytest.mark.parametrize("name", [None, "mallory"])
@pytest.mark.parametrize(
    "frame",
    [
        "text",
        b"",
        b"\xc1",
        b"\x91" * 5000 + b"\x00",
        b"\x81\x90\x00",
        b"\xdd\xff\xff\xff\xff",
        b"\x00" * 300_000,
        msgpack.packb([1, 1, None, None]),
        msgpack.packb([0, "id", "ping", []]),
        msgpack.packb([2, "step", [1, [float("nan"), 0, 0, 0, False, False]]]),
        msgpack.packb([2, "step", [1, [50, 0, 0, 0, False, False]]]),
        msgpack.packb([2, "é" * 200, []]),
    ],
    ids=lambda frame: repr(frame)[:20],
)
async def test_a_malformed_message_costs_only_its_sender(world, caplog, name, frame):
    ada = await world.join("ada")
    async with raw(world, name) as websocket:
        with pytest.raises(ConnectionClosed):
            await websocket.send(frame)
            while True:
                await websocket.recv()
    await until(lambda: list(world.server.players.playing) == ["ada"])
    assert (await ada.place("chair", (5, 0, 5))).id in ada.items
    assert not errors(caplog)


NO_RATES = (
    "limits = { "
    + ", ".join(f"{it}_per_second = 99999" for it in ("messages", "edits", "commands", "shots", "chat"))
    + " }"
)
ATOMS = [None, True, 0, 1, -1, 2**53 - 1, 2**64 - 1, 0.5, 99999.0, 1e308, math.nan, -math.inf, 5e-324]
ATOMS += ["", "chair", "gate", "lab", "\x00", "é" * 301, b"x", {"kind": 1}, [], msgpack.ExtType(1, b"")]


def mutated(random, value):
    """The value with one part of it, at any depth, made wrong."""
    if isinstance(value, list) and value and random.random() < 0.85:
        at = random.randrange(len(value))
        return [*value[:at], mutated(random, value[at]), *value[at + 1 :]]
    if isinstance(value, dict) and random.random() < 0.85:
        return value | {(key := random.choice(list(value))): mutated(random, value[key])}
    if random.random() < 0.05:
        for _ in range(400):
            value = [value]
        return value
    return random.choice(ATOMS)


def honest_params(item, gate, prop):
    point, room = [3, 0, -3], {"kind": "room", "size": [40, 10, 40]}
    entry = ["chair", 0, [-6, 0, -6], [0, 0, 0, 1]]
    return {
        "hello": [1, "ada", SECRET, True, [1, 1]],
        "step": [1, [0, 0, 0, 0, False, False]],
        "side_ticket": ["download"],
        "say": ["hi"],
        "send_letter": ["ada", "hi"],
        "read_letter": [1],
        "delete_letter": [1],
        "guest_book": [item],
        "sign_book": [item, "hi"],
        "remove_note": [1],
        "places_of": ["ada"],
        "planets": ["a", [1, "b"], True],
        "look_at_place": ["planet:ada"],
        "people": ["a"],
        "star": ["ada", True],
        "report": ["ada", "hi"],
        "invitation": ["look"],
        "make_room": ["den", [8, 5, 8]],
        "seen": ["lab", 1],
        "configure": [item, [["invert", True]]],
        "wire": [gate, item],
        "unwire": [gate, item],
        "use": [item],
        "courses": [0, "lab"],
        "best_times": ["lab"],
        "course_preview": ["lab"],
        "slash": ["/visit lab"],
        "place": ["crate", point, 0, False, "#ff0000"],
        "move": [[item], point, 0, True],
        "copy": [item, point, 0, False],
        "remove": [[item, gate]],
        "paint": [item, None],
        "fill": ["floor", point, point, 0, True, None],
        "sculpt": [point, "raise", 3, 1, 0, None],
        "paint_ground": [point, "sand", 2, 0],
        "decorate": ["dots", "tiles", None, "#102030", "default", None],
        "set_planet": ["snow", 30, "off"],
        "upload_terrain": [[[0, b""]]],
        "link": [gate, item],
        "unlink": [gate],
        "upload": [0, [entry]],
        "load": ["lab", room, False, False],
        "stamp": [room, point, 0, True],
        "share": ["house", b"x"],
        "unshare": [1],
        "gallery": [1],
        "gallery_layout": [1],
        "saving": [False],
        "members": ["a"],
        "titles": [["home:ada", "commons"]],
        "add_model": ["0" * 64, ["pot", 1.0, 0.0, 10, "", True, "none"], False],
        "remove_model": ["pot"],
        "set_title": ["home:mallory", "Nook"],
        "pack_place": ["home:mallory"],
        "bring": ["home:ada", room, True, False],
        "fire": [0, 0, 10, -30],
        "grab": [prop, 0],
        "throw": [0, 0, 0],
        "dress": [["#ff0000", "#00ff00"]],
        "emote": ["wave"],
        "wear": ["hat", ""],
        "sit": [item],
    }


@pytest.mark.parametrize("phase", ["stranger", "watcher", "avatar"])
async def test_generated_requests_are_each_answered_and_touch_nothing_of_others(folder, caplog, phase):
    configure(folder, NO_RATES)
    random, answers = Random(1), set()
    async with running(folder) as world, raw(world) as websocket:
        ada = await world.join("ada")
        own = [await ada.place("chair", (9, 0, 9)), await ada.place("gate", (-9, 0, 9))]
        coins, prop = ada.coins, int((await world.order("/prop lab ball 1 1 1")).split()[2])
        if phase != "stranger":
            await call(websocket, "hello", 1, "mallory", SECRET, phase == "avatar")
        honest = honest_params(own[0].id, own[1].id, prop)
        assert {name for name, method in METHODS.items() if method.params._fields} == set(honest)
        for method in list(METHODS) * (8 if phase == "stranger" else 40):
            params = honest.get(method, [0] * random.randrange(2))
            params = [*params[: random.randrange(9)]] if random.random() < 0.3 else mutated(random, [params])
            params = params[0] if isinstance(params, list) and params and isinstance(params[0], list) else params
            if not isinstance(params, list) or len(msgpack.packb(params)) > 2000:
                continue
            error, _ = await call(websocket, method, *params)
            answers.add(error and error[0])
        await ada.call("ping")
        assert [ada.items[item.id] for item in own] == own and ada.coins == coins
    assert (None in answers) == (phase != "stranger") and {"invalid", "forbidden"} <= answers
    assert not errors(caplog)


async def test_generated_slash_commands_fail_only_with_a_reason(folder, caplog):
    configure(folder, NO_RATES)
    random = Random(2)
    words = [
        "nan",
        "-1",
        "1e999",
        "0.5",
        "9" * 40,
        "lab",
        "home:",
        "planet:bob",
        "bob",
        "::",
        "%s",
        "ball",
        "\x00",
        "٣",
    ]
    async with running(folder) as world, raw(world, "mallory") as websocket:
        await world.join("bob", reconnect=False)
        await world.order("/op mallory")
        for name, command in list(world.server.slash.commands.items()) * 12:
            count = random.choice([len(command.usage.split()) - 1, random.randrange(6)])
            await call(websocket, "slash", " ".join([name, *random.choices(words, k=count)]))
    assert not errors(caplog)


async def test_messages_may_come_split_fragmented_and_between_control_frames(world):
    def frame(opcode, data, fin=True):
        return Frame(opcode, data, fin).serialize(mask=True)

    def request(number):
        return msgpack.packb([0, number, "who", []])

    stream = b"".join(
        [
            frame(Opcode.BINARY, request(1)),
            frame(Opcode.BINARY, request(2)[:3], fin=False),
            frame(Opcode.PING, b"there?"),
            frame(Opcode.CONT, request(2)[3:]),
            frame(Opcode.BINARY, request(3)),
            frame(Opcode.BINARY, msgpack.packb([0, 4, "say", ["long " * 50]])),
            frame(Opcode.BINARY, request(5)),
        ]
    )
    async with raw(world, "bob") as websocket:
        await asyncio.sleep(2 * FIRST_PING_SECONDS)  # or the library's pong would land inside one of these frames
        for size in (1, 5, 14, 15, len(stream)):
            for start in range(0, len(stream), size):
                websocket.transport.write(stream[start : start + size])
                await asyncio.sleep(0.001)
            answered = []
            while len(answered) < 5:
                if (message := msgpack.unpackb(await websocket.recv()))[0] == 1:
                    answered.append(message[1:3])
            assert answered == [[number, None] for number in range(1, 6)]


async def test_what_is_sent_just_before_a_close_arrives(world):
    async with raw(world, "bob") as websocket:
        await call(websocket, "ping")  # or the zone would still be queued ahead of it
        bob, received = world.server.players.named("bob"), []
        bob.connection._websocket.write(b"last words")
        world.server.sessions.expel(bob, Refused("forbidden", "Goodbye."))
        with pytest.raises(ConnectionClosed, match="Goodbye"):
            while True:
                received.append(await websocket.recv())
    assert b"last words" in received


async def test_a_still_world_sends_nothing(world):
    await world.join("ada")
    async with raw(world, "bob") as websocket:
        await call(websocket, "ping")
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(websocket.recv(), 0.5)


@pytest.mark.parametrize("seed", range(3))
async def test_steps_are_all_run_however_they_are_cut_up_and_mixed_with_other_frames(world, seed):
    def frame(opcode, data, fin=True):
        return Frame(opcode, data, fin).serialize(mask=True)

    def step(number):
        return msgpack.packb([2, "step", [number, [0.0, 0.0, float(number), 0.0, False, False, True]]])

    random, stream = Random(seed), b""
    for number in range(1, 13):
        whole = frame(Opcode.BINARY, step(number))
        halves = frame(Opcode.BINARY, step(number)[:9], False) + frame(Opcode.CONT, step(number)[9:])
        decoy = frame(Opcode.BINARY, step(99))  # inside another frame, where it is no step
        ping = b"\x89" + bytes([0x80 | len(decoy)]) + bytes(4)
        stream += random.choice([whole, halves]) + random.choice([b"", ping + b"|cut|" + decoy + b"|cut|"])
    async with raw(world, "ada") as websocket:
        websocket.transport.pause_reading()  # or its answer to a ping might land in the middle of a frame
        for part in stream.split(b"|cut|"):
            middle = random.choice([0, random.randrange(len(part) + 1)])
            for piece in (part[:middle], part[middle:]):
                websocket.transport.write(piece)
                await asyncio.sleep(0.01)
        websocket.transport.resume_reading()
        assert (await call(websocket, "ping"))[0] is None
        mover = world.server.players.named("ada").avatar.mover
        await until(lambda: mover.steps.done >= 12)
        assert (mover.steps.done, mover.steps_run, mover.yaw) == (12, 12, 12)
