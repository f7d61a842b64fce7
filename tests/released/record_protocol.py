"""Records the transcript of protocol 1: `python -m tests.released.record_protocol`.

Run it against a release only. Against anything later it would record the very break that the test is there to catch.
"""

import asyncio
from copy import deepcopy
from itertools import count, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import msgpack

from tests.released.wire import OWN_KINDS, PING_ID, TRANSCRIPT, facts, is_welcome, name_of, readable, staged

SETTLE_SECONDS = 0.25
HELD_SECONDS = 0.3  # a row that stood for this long does not depend on how steps fell into ticks
ROOM, PLANET = {"kind": "room", "size": [30.0, 9.0, 26.0]}, {"kind": "planet", "radius": 21.0}
IDLE = [0.0, 0.0, 0.0, 0.0, False, False, False]


async def play(r):
    call = r.call
    await r.do(by="page", opens={"Origin": "https://unlisted.example"})
    await r.do(by="ada", opens={})
    await call("ada", "ping", refused="forbidden")
    await call("ada", "hello", 0, "Ada", "a" * 32, refused="version")
    await call("ada", "hello", 1, "Ada", "a" * 32, True, None, ["#112233", "#ddccbb"])
    await r.join("bob", "Böb", "b" * 40)
    await r.do(by="eye", opens={})
    await call("eye", "hello", 1, "Ada", "x" * 32, False, refused="name_taken")
    await call("eye", "hello", 1, "Eye", "e" * 32, refused="limit")
    await call("eye", "hello", 1, "Eye", "e" * 32, False)
    await r.do(order="/op Ada")

    await call("ada", "ping")
    await call("ada", "say", "héllo 🌱")
    await call("bob", "slash", "/w Ada psst")
    await call("ada", "no_such_method", refused="not_found")
    await call("ada", "say", 5, refused="invalid")
    await call("eye", "drop", refused="forbidden")
    await call("ada", "slash", "/tp Ada lab 1.5 0 2.25")
    await call("ada", "slash", "/tp Böb lab -9 0 7.5")
    await call("eye", "slash", "/visit moon")
    await call("eye", "who")

    box = (await call("ada", "place", "test box", [5.25, 1.0, -3.5], 30.0, False, "#a1b2c3"))[0]
    second = (await call("ada", "place", "test box", [8.1, 0.5, 4.2], 0.0, True))[0]
    await call("bob", "place", "test box", [-9.0, 0.0, 7.5], refused="blocked")
    await call("bob", "place", "test throne", [-4.0, 0.0, 9.0], refused="no_coins")
    await call("ada", "move", box, [6.1, 0.25, -5.2], 15.0, False)
    await call("ada", "move", [second, box], [9.1, 0.0, 6.2], 90.0, True)
    copies = await call("ada", "copy", [box, second], [-4.25, 0.5, -6.5], 20.0, False)
    copies += await call("ada", "copy", box, [11.1, 0.0, -9.2], 0.0, True)
    await call("ada", "paint", [box, second], "#0a0b0c")
    await call("ada", "paint", box, None)
    await call("ada", "remove", copies[0])
    await call("ada", "undo")
    await call("ada", "redo")
    await call("ada", "remove", [*copies[1:], box, second])

    # Walking, running and aiming, and then a jump: each key changes the body in a way of its own.
    await r.steps(
        "ada",
        *[[1.0, 0.25, 130.0, -20.5, False, False, False]] * 2,
        *[[0.5, -0.75, 100.0, 10.5, True, False, False]] * 3,
        [0.75, 0.5, -140.0, 5.5, False, False, True],
        [0.25, 1.0, 95.0, -5.5, False, True, False],
        IDLE,
    )
    await call("ada", "slash", "/tp Ada lab 1.5 0 2.25")
    seat = (await call("ada", "place", "test seat", [2.75, 0.0, 2.5], 40.0))[0]
    await call("ada", "sit", seat)
    await call("ada", "dress", ["#445566", "#aa9988"])
    await call("ada", "emote", "bow", wait=2, ends_late="manner")
    await call("ada", "sit", None)

    panel = (await call("ada", "place", "test panel", [-5.0, 0.0, 6.0], 125.0))[0]
    await call("ada", "fire", 1, r.number, 120.0, 5.5)
    await call("ada", "fire", 0, r.number, 0.0, -28.5)
    await r.steps("ada", *[[0.75, 0.0, 0.0, 0.0, False, False, False]] * 22)  # into the floor, and out tipped over
    await call("ada", "clear_portals")
    await call("ada", "remove", [panel, seat])

    here = (await call("ada", "place", "test arch", [10.0, 0.0, -8.0], 155.0, False, "#c0ffee"))[0]
    await call("ada", "slash", "/tp Ada moon 6 18 9")
    there = (await call("ada", "place", "test arch", [-7.0, 19.0, 6.0], 65.0))[0]
    await call("ada", "link", there, here)
    spare = (await call("ada", "place", "test arch", [7.0, -19.0, 6.0]))[0]
    await call("ada", "links")
    await call("ada", "gates")
    await call("bob", "unlink", here, refused="forbidden")
    await call("ada", "unlink", here)
    await call("ada", "slash", "/weather moon snow", weather_is_set=True)
    await call("ada", "remove", spare)

    def boxes(*xs, tint=None):
        return [["test box", None, [x, 0.0, 10.5], None, tint, None] for x in xs]

    await call("ada", "slash", "/tp Ada lab 1.5 0 2.25")
    await call("ada", "upload", 0, boxes(-8.0, -6.0, -4.0, -2.0))
    await call("ada", "load", "lab", ROOM, True, False)
    await call("ada", "upload", 0, [*boxes(-8.0), *boxes(-6.0, tint="#123456")])
    far = r.items[there][3]
    entries = [
        ["test arch", None, [-10.0, 0.0, -7.0], [0.0, 0.8, 0.0, 0.6], "#654321", ["moon", far]],
        [None, 1001, [3.0, 0.0, -9.5], [0.1, 0.5, 0.3, 0.8], None, None],
        ["Piano (Clone)", 4242, [6.0, 0.0, -9.5], None, "#fedcba", None],
        [None, 4343, [9.0, 0.0, 9.5], None, None, None],
    ]
    await call("ada", "upload", 2, entries)
    assert await call("ada", "load", "lab", None) == [4, 3, 2, ["piano", "#4343"], -7, 1]
    await call("ada", "upload", 0, boxes(12.0))
    await call("ada", "load", "lab", ROOM, False, True)
    await call("ada", "upload", 0, boxes(1.0, 3.0))
    await call("ada", "stamp", ROOM, [8.25, 0.5, 1.5], 35.0, False)
    await call("ada", "upload", 0, [["test box", None, [0.0, 21.0, 0.0], None, None, None]])
    await call("ada", "stamp", PLANET, [-3.1, 0.0, -4.2], 0.0, True)

    await call("ada", "slash", "/tp Ada moon 6 18 9")
    await call("ada", "slash", "/prop moon cube 7.5 18.25 8", new_prop=True)
    await call("ada", "grab", r.prop, r.number)
    await call("ada", "drop")
    await call("ada", "grab", r.prop, r.number)
    await call("ada", "throw", r.number, 120.5, 10.5)
    await call("ada", "slash", "/resetprops moon")

    await r.do(by="eye", leaves=True)
    await r.join("back", "Eye", "e" * 32, False, [7, 3])
    # Who sees whom in the dark, and what a player's place is planted with, are no part of the protocol.
    await call("bob", "slash", "/visit cellar", skip={"snapshot"})
    await call("ada", "slash", "/visit cellar", skip={"snapshot"})
    await call("ada", "slash", "/seek", skip={"snapshot"})
    await call("ada", "slash", "/home", skip={"snapshot", "items", "portals", "own"}, late={"round", "chat"})
    await call("ada", "slash", "/trust Böb", skip={"own"})

    await call("ada", "slash", "/kick Böb enough", closes=["bob"])
    await r.join("again", "Ada", "a" * 32, closes=["ada"], skip={"snapshot", "items", "portals", "own"})
    await r.do(by="again", sends=[shown([2, "step", [1, [2.0, *IDLE[1:]]]])], closes=["again"], late={"chat"})
    await r.do(order="/ban 127.0.0.1 enough", closes=["back"])
    await r.do(by="banned", opens={})


class Recorder:
    def __init__(self, stage):
        self.stage, self.transcript = stage, []
        self.ids, self.number, self.items, self.prop = count(1), 0, {}, None
        self._bodies, self._has_commands = {}, False

    async def join(self, by, *params, **options):
        await self.do(by=by, opens={})
        await self.call(by, "hello", 1, *params, **options)

    async def call(self, by, method, *params, refused=None, **options):
        id = next(self.ids)
        await self.do(by=by, sends=[shown([0, id, method, params])], **options)
        peer = next(it for it in self.stage.everyone if any(message[:2] == [1, id] for message in it.messages))
        _, _, error, result = next(it for it in peer.messages if it[:2] == [1, id])
        assert (error and error[0]) == refused, (method, params, error)
        return deepcopy(result)

    async def steps(self, by, *commands):
        first, self.number = self.number + 1, self.number + len(commands)
        sends = [shown([2, "step", [number, it]]) for number, it in enumerate(commands, first)]
        await self.do(by=by, sends=sends, wait=2.5, late={"own"}, moving=True)

    async def do(self, *, wait=SETTLE_SECONDS, closes=(), late=(), skip=(), ends_late=None, moving=False, **step):
        new_prop, weather_is_set = step.pop("new_prop", False), step.pop("weather_is_set", False)
        request = step["sends"][0]["decoded"] if "sends" in step else [None] * 4
        handshake, spans = await self.stage.perform(step)
        await asyncio.sleep(wait)
        if handshake:
            step["handshake"] = handshake
        for name, span in spans.items():
            peer, said = self.stage.peers[name], set()
            for at in self._steady(peer, span.start) if moving else range(span.start, len(peer.messages)):
                message = peer.messages[at]
                what, in_time = name_of(message), at < span.stop
                if what in skip or message[:2] == [1, PING_ID] or self._repeats_body(name, message):
                    continue
                self._note(message)
                entry = shown(self._trimmed(message))
                if masked := list(masks(message, request, weather_is_set)):
                    entry["masked"] = masked
                is_first_row = new_prop and in_time and name == step["by"]
                if what == "snapshot" and not is_first_row and any(props for _, _, props in message[2][0]):
                    entry["loose_props"] = True
                is_ticks = what == "snapshot" and not (in_time and name == step.get("by") and request[2] == "slash")
                if is_ticks or what in late or "leaves" in step or (what == ends_late and not in_time):
                    entry["late"] = True
                assert in_time or "late" in entry, message
                if (news := facts(message, (), "loose_props" in entry)) - said:
                    said |= news
                    step.setdefault("gets", {}).setdefault(name, []).append(entry)
        if closes:
            step["closes"] = {name: await self.stage.ending(name) for name in closes}
        self.transcript.append(step)

    def _steady(self, peer, start):
        """Of a walk, the body after its last command, and at rest once the server has stepped it by itself."""
        span = range(start, len(peer.messages))
        owns = [at for at in span if name_of(peer.messages[at]) == "own" and peer.messages[at][2][0] == self.number]
        rows = [at for at in span if name_of(peer.messages[at]) == "snapshot"]
        held = [at for at, then in pairwise(rows) if peer.times[then] - peer.times[at] > HELD_SECONDS]
        return sorted({*owns[:1], *owns[-1:], *held, *rows[-1:]})

    def _repeats_body(self, name, message):
        if name_of(message) not in ("own", "watch"):
            return False
        before, self._bodies[name] = self._bodies.get(name), message
        return before == message

    def _note(self, message):
        match message:
            case [2, "items", [_, _, added]]:
                self.items |= {item[0]: item for item in added}
            case [2, "snapshot", [_, [[number, "cube", None]], _]]:
                self.prop = number

    def _trimmed(self, message):
        """A Welcome without the built-in kinds, and with the commands only once: they would be most of the file."""
        if not is_welcome(message):
            return message
        welcome = message[3]
        kinds = [kind for kind in welcome["catalogue"] if kind["name"].startswith(OWN_KINDS)]
        commands, self._has_commands = [] if self._has_commands else welcome["commands"], True
        return [*message[:3], welcome | {"catalogue": kinds, "commands": commands}]


def masks(message, request, weather_is_set):
    _, _, method, params = request if request[0] == 0 else [None] * 4
    match message:
        case [1, _, [_, _], _]:
            yield [2, 1]
        case [1, *_] if method in ("slash", "undo", "redo"):
            yield [3]
        case [1, *_] if method == "hello" and not (len(params) > 4 and params[4]):
            yield [3, "session"]
        case [1, _, _, rows] if method == "who":
            yield from ([3, at, 2] for at in range(len(rows)))
        case [2, "chat", [name, _, _, number]]:
            yield from [[2, 1]] * (name is None) + [[2, 3]] * (number > 0)
        case [2, "round", [str(), *_]]:
            yield [2, 2]
        case [2, "climate", [_, _, [_, runs, _, _, changes]]]:
            yield from [[2, 1]] + [[2, 2, 0]] * runs
            for at in range(len(changes)):  # unless it was ordered, the next weather is chance
                yield from [[2, 2, 4, at, 0]] + [[2, 2, 4, at, 1]] * (not weather_is_set)


def shown(message):
    return {"decoded": message, "hex": msgpack.packb(message).hex()}


def laid_out(value, indent=""):
    """JSON with a line for each key of a step or a frame."""
    inner = indent + " "
    if isinstance(value, dict) and value:
        lines = [
            f"{inner}{readable(key)}: {readable(it) if key == 'decoded' else laid_out(it, inner)}"
            for key, it in value.items()
        ]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[" + ", ".join(laid_out(it, indent) for it in value) + "]"
    return readable(value)


async def main():
    with TemporaryDirectory() as temporary:
        async with staged(Path(temporary) / "world") as stage:
            await play(recorder := Recorder(stage))
    TRANSCRIPT.write_text(laid_out(recorder.transcript) + "\n", encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(main())
