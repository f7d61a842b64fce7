"""Protocol 1, byte for byte as the release spoke it. When this fails, mend the server: never record it anew."""

import asyncio
import json
from contextlib import suppress
from itertools import chain

import msgpack
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from tests.processes import PATIENCE
from tests.released.wire import TRANSCRIPT, decoded, facts, is_welcome, name_of, readable, staged
from tests.worlds import configure, running
from warpgarden_shared.zones.catalogue import PLACEHOLDER

STEPS = json.loads(TRANSCRIPT.read_text(encoding="utf-8"))

METHODS = """
    hello ping step say who slash place move copy remove paint undo redo link unlink links gates upload load stamp
    fire clear_portals grab throw drop dress emote sit
"""
CODES = "invalid not_found forbidden blocked no_coins limit name_taken version"
FIELD_COUNTS = {
    **{"hold": 5, "climate": 3, "builders": 2, "forget": 1, "items": 3, "portals": 2, "own": 10, "watch": 1},
    **{"snapshot": 3, "carrying": 1, "purse": 1, "chat": 4, "role": 1, "round": 4, "manner": 3},
}
# A released client refuses a whole Welcome for one key or one choice that it does not know.
KIND_KEYS = {
    "kind": "name index category price holds_items casts_shadow snap gate seats fixture solids parts lights",
    "snap": "size lift rise",
    "solids": "at size portal_faces",
    "parts": "at size shape colour taper rotate mirror glow tint",
    "lights": "at colour reach halo flickers",
}
CHOICES = {
    "shape": ("box", "cylinder", "ball", "wedge"),
    "mirror": ("", "x", "z", "xz"),
    "glow": (False, True, "night"),
}


def message_of(entry):
    return decoded(bytes.fromhex(entry["hex"]))


def keys_of(table, where="kind"):
    """Each key at every depth of a kind, with where it is and its value."""
    for key, value in table.items():
        yield where, key, value
        for inner in value if isinstance(value, list) else [value]:
            if isinstance(inner, dict):
                yield from keys_of(inner, key)


def test_the_transcript_has_every_method_notification_refusal_and_key_of_a_kind():
    methods, notifications, codes, keys = set(), set(), set(), set()
    for step in STEPS:
        got = [message_of(entry) for entries in step.get("gets", {}).values() for entry in entries]
        refusals = {it[2][0] for it in got if it[0] == 1 and it[2]}
        codes |= refusals
        methods |= set() if refusals else {message_of(entry)[-2] for entry in step.get("sends", ())}
        notifications |= {it[1] for it in got if it[0] == 2}
        keys |= {key[:2] for it in filter(is_welcome, got) for kind in it[3]["catalogue"] for key in keys_of(kind)}
    assert methods == set(METHODS.split()) and len(methods) == 28
    assert notifications == FIELD_COUNTS.keys() and len(notifications) == 15
    assert codes == set(CODES.split())
    assert keys == {(where, key) for where, names in KIND_KEYS.items() for key in names.split()}


def test_the_decoded_form_of_each_frame_is_what_its_bytes_say():
    for step in STEPS:
        for entry in chain(step.get("sends", ()), *step.get("gets", {}).values()):
            assert json.loads(readable(message_of(entry))) == entry["decoded"]


@pytest.mark.lone_server
async def test_the_server_answers_the_recorded_requests_with_the_recorded_bytes(tmp_path, monkeypatch):
    monkeypatch.setitem(vars(PLACEHOLDER), "price", 0)  # as in the release; a price is no part of the protocol
    async with staged(tmp_path / "world") as stage:
        for number, step in enumerate(STEPS):
            what = f"step {number}: {step['sends'][-1]['decoded'] if 'sends' in step else step}"
            handshake, spans = await stage.perform(step)
            assert handshake == step.get("handshake"), what
            for name, entries in step.get("gets", {}).items():
                for entry in entries:
                    await expect(stage.peers[name], spans[name], entry, f"{what}\n{name}")
            for name, ending in step.get("closes", {}).items():
                assert await stage.ending(name) == ending, what
    for peer in stage.everyone:
        check_shapes(peer.messages)
        check_order(peer.messages)


async def expect(peer, span, entry, who):
    wanted, late = message_of(entry), entry.get("late")
    options = entry.get("masked", ()), entry.get("loose_props", False)

    def alike():
        return [it for it in peer.messages[span.start : None if late else span.stop] if name_of(it) == name_of(wanted)]

    def missing():
        return facts(wanted, *options).difference(*(facts(it, *options) for it in alike()))

    with suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE):
            while late and missing() and await peer.news():
                pass
    if lacking := [msgpack.unpackb(it) for it in missing()]:
        pytest.fail(f"{who} did not get\n  {lacking}\nbut\n  {str(alike())[:3000]}", pytrace=False)


def check_shapes(messages):
    for message in messages:
        match message:
            case [2, name, list(fields)]:
                assert len(fields) == FIELD_COUNTS.get(name), message
            case [1, int(), None, {"catalogue": kinds}]:
                for where, key, value in (it for kind in kinds for it in keys_of(kind)):
                    assert key in KIND_KEYS[where].split(), (where, key)
                    assert value in CHOICES.get(key, [value]), (key, value)
            case [1, int(), None, _] | [1, int(), [str(), str()], None]:
                pass
            case _:
                pytest.fail(f"no message of protocol 1: {message}")


def check_order(messages):
    """However messages are grouped, a client relies on this much."""
    greeted, held, in_run = False, set(), False
    for message in messages:
        name = name_of(message)
        greeted |= is_welcome(message)
        assert greeted or name == "response", f"before the Welcome: {message}"
        assert not (in_run and name == "response"), f"a run has not ended with own or watch before {message}"
        in_run = name in ("hold", "forget", "items", "portals") or (in_run and name not in ("own", "watch"))
        match message:
            case [2, "hold", [zone, *_]]:
                held.add(zone)
            case [2, "forget", [zone]]:
                held.remove(zone)
            case [2, "items" | "climate" | "builders" | "watch", [zone, *_]] | [2, "own", [_, _, zone, *_]]:
                assert zone in held, message


@pytest.mark.lone_server
async def test_the_header_names_the_same_world_after_a_restart_and_on_a_429(folder):
    configure(folder, "limits.per_address = 1")
    async with running(folder) as world, connect(world.address, proxy=None) as websocket:
        world_id = websocket.response.headers["Warpgarden-World"]
    async with running(folder) as world, connect(world.address, proxy=None):
        with pytest.raises(InvalidStatus) as caught:
            await connect(world.address, proxy=None)
    response = caught.value.response
    assert (response.status_code, response.headers["Warpgarden-World"], bool(response.body)) == (429, world_id, True)
