"""How a walker, a login and a ban fare while one connection sends the costliest form of each request at its rate."""

import asyncio
import gc
import itertools
import multiprocessing
import os
import sqlite3
import sys
import tempfile
import time
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from pathlib import Path

import msgpack
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.benchmarks.rig import BOTS_CORE, OPEN_DOOR, pinned, serving, timed, verdict
from tests.raw import SECRET, call
from tests.scenes import CATALOGUE, UPRIGHT, applied, room
from tests.worlds import spread
from warpgarden_server.folder import WorldFolder
from warpgarden_shared.building import layout_code, layout_file
from warpgarden_shared.protocol.rate_limits import Rates
from warpgarden_shared.protocol.requests import METHODS
from warpgarden_shared.zones.zone import Edit, Item

SECONDS = 3  # for each form, by a player who is new, so that no earlier form has used up their bursts
DRAIN_SECONDS = 12
SIZE = (120, 12, 120)
PROPS = ", ".join(f'{{ kind = "cube", position = [{it % 10 + 8}, 9, {it // 10 + 8}] }}' for it in range(99))
WORLD = f"""spawn = "yard"
{OPEN_DOOR}
zones.yard = {{ radius = 30 }}
zones.large = {{ radius = 200 }}
zones.full = {{ size = {list(SIZE)}, layout = "full.json", build = "everyone", props = [{PROPS}] }}
zones.dark = {{ size = {list(SIZE)}, layout = "full.json", sight = "cone", seek = {{ count = 0, seconds = 0.5 }} }}
"""


def full_zone():
    """9,000 items: pillars that leave no room round the point of arrival, two heaps at the limit, and gates."""
    heaps = [("rug", (40 + it / 999, 0.02 * (it % 2), 40)) for it in range(900)]
    heaps += [("stairs", (-40, 0, 40 + it / 99)) for it in range(900 // len(CATALOGUE["stairs"].solids))]
    gates = [("gate", (-56 + 3.5 * it, 0, -55)) for it in range(30)]
    pillars = [("pillar", point) for point in [(0, 0, 0), (1, 0, 1), (-1, 0, -1), (1, 0, -1), (-1, 0, 1)]]
    pillars += [("pillar", point) for point in spread(9000 - len(heaps + gates + pillars), 0.75)]
    items = tuple(Item(0, kind, "lab", point, UPRIGHT) for kind, point in heaps + gates + pillars)
    return applied(room(SIZE), Edit(added=items))


def forms(zone):
    """By name: where its sender stands, and the requests that it repeats. The sender is an admin, who may do most."""
    ids, gates, surface = list(zone.items), list(zone.gates), {"kind": "room", "size": SIZE}
    long = "\ufdfa" * 100
    entries = [[long, None, point, None] for point in spread(10_000, 0.7)]
    stairs = [["stairs", None, point, None] for point in spread(900, 3.5)]
    centre, heap, edge = "full 0 0 0", "full 40 0.1 40", "full 36 0 -50"

    def upload(some):
        return [("upload", at, some[at : at + 250]) for at in range(0, len(some), 250)]

    def each(*lines):
        return [("slash", line) for line in lines]

    # The ceiling is so low that a resize must look at the corners of every item.
    in_a_room = [["stairs", None, point, None] for point in spread(600, 2.2)]  # nearly all that its coins buy
    furnish = [*each("/room big 64 5 64"), *upload(in_a_room), ("load", "room:{name}/big", None)]

    # As many wires as a zone takes, in loops that blink in every tick. The first item of a load has the next id.
    blink = [["seconds", 0.0], ["invert", True]]
    loops = [["relay", None, at, None, None, None, blink, it, [it]] for it, at in enumerate(spread(1000, 0.7))]
    signs = [["sign", None, (x, 3, z), None, None, None, [["text", long * 2]]] for x, _, z in spread(1000, 1.6)]
    ends = [[kind, None, (0, 0, 0), None] for kind in ("start", "finish")]
    course = [*each("/room big 64 8 64"), *upload(loops + signs + ends), ("load", "room:{name}/big", None)]
    play = ("slash", "/play room:{name}/big")

    # The largest planet, with thousands of items, under the widest brush.
    trees = [["bush", None, (x, 220, z), None] for x, _, z in spread(1500, 1.6)]
    patches = [[it, bytes(range(2, 36)) * 17] for it in range(1536)]
    terrain = [("upload_terrain", patches[at : at + 400]) for at in range(0, len(patches), 400)]
    large = [*upload(trees), *terrain, ("load", "large", {"kind": "planet", "radius": 200.0})]

    shared = layout_code.packed(layout_file.dump(zone, only=ids[:2000]))

    requests = {
        "share": (centre, [("share", "big", shared), ("share", "bomb", layout_code.packed(bytes(10**8)))]),
        "gallery": (centre, [("share", "big", shared), *[("gallery",), ("gallery_layout", 1), ("unshare", 0)] * 99]),
        "oversight": (centre, [("place_rules",), ("members", "")]),
        "saving": (centre, [("saving", False), *each("/saving allow", "/share x", "/unshare x")]),
        "titles": (
            centre,
            [*[("titles", ["home:{name}"] * 64), ("set_title", "commons", "x")] * 99, *each("/title x")],
        ),
        "models": (
            centre,
            [("models",), ("model_allowance",), ("add_model", "0" * 64, ["pot"]), ("remove_model", "pot")],
        ),
        "pack_place": (centre, [*furnish, *[("own_places",), ("pack_place", "room:{name}/big")] * 99]),
        "bring": (centre, [*upload(in_a_room), ("bring", "room:{name}/new", {"kind": "room", "size": (64, 5, 64)})]),
        "upload_terrain": ("large 0 200 0", [*large, ("undo",)]),
        "sculpt": (
            "large 0 200 0",
            [*large, *[("sculpt", (0, 1, 0), it, 40, 1, 1) for it in ("raise", "smooth")] * 99],
        ),
        "paint_ground": ("large 0 200 0", [("paint_ground", (0, 1, 0), it, 40) for it in ("sand", "snow")]),
        "set_planet": (centre, [*each("/visit {name}"), *[("set_planet", None, it) for it in (45, 21)] * 99]),
        "/planet": (centre, each("/visit {name}", "/planet theme snow", "/planet water off", "/planet theme desert")),
        "decorate": (centre, [*furnish, *[("decorate", it) for it in ("dots", "logs")] * 99]),
        "/decorate": (centre, each("/home", "/decorate floor tiles", "/decorate floor mats")),
        "configure": (centre, [*course, *[("configure", ids[0], [["text", long]])] * 99]),
        "wire": (centre, [("wire", *ids[:2]), ("unwire", *ids[:2]), ("use", ids[0])]),
        "seen": (centre, [("seen", "full", 1)]),
        "courses": (
            centre,
            [*course, play, *[("parties",), ("slash", "/publish"), ("courses",), ("best_times", "room:{name}/big")] * 9]
            + [("course_preview", "room:{name}/big")] * 99,
        ),
        "hello": (centre, [("hello",)]),
        "clock": (centre, [("clock",)]),
        "ping": (centre, [("ping",)]),
        "step": (heap, [("step", 1), ("step", -1)]),
        "step, in the dark": ("dark 36 0 -50", [("step", 1)]),
        "say": (centre, [("say", long * 3)]),
        "mail": (centre, [("send_letter", "{name}", long * 3), ("mail",), ("address_book",)]),
        "read_letter": (centre, [("send_letter", "{name}", long), ("read_letter", 1), ("delete_letter", 2)]),
        "guest_book": (centre, [("guest_book", ids[0]), ("sign_book", ids[0], long), ("remove_note", 1)]),
        "planets": (centre, [("planets", "", None, True), ("planets", "zz"), ("places_of",), ("people", "a")]),
        "look_at_place": (centre, [("look_at_place", centre.split()[0]), ("look_at_place", "planet:{name}")]),
        "star": (centre, [("star", "{name}"), ("report", "{name}", long)]),
        "side_ticket": (centre, [("side_ticket", "download"), ("side_ticket", "upload")]),
        "who": (centre, [("who",)]),
        "invitation": (centre, [("invitation", "look")]),  # opening it would reach out
        "place": (heap, [("place", "stairs", (-40, 3, 40), 0, True), ("place", "x" * 100, (0, 0, 0))]),
        "fill": (edge, [("fill", "floor", (-55, 0, 25), (-28, 0, 52)), ("fill", "flowers", (0, 0, 0), (9, 0, 0))]),
        "move": (edge, [("move", ids, (0, 0, 1)), ("move", ids[:900], (40, 0, 44))]),
        "copy": (edge, [("copy", ids[:900], (50, 0, -40)), ("undo",), ("copy", ids, (0, 0, 0))]),
        "remove": (heap, [("remove", ids[:900:2]), ("undo",), ("remove", ids), ("undo",)]),
        "remove, with wrong ids": (centre, [("remove", [None] * 260_000)]),
        "paint": (centre, [("paint", ids, "#102030"), ("paint", ids, None)]),
        "paint, one item": (centre, [("paint", ids[0], "#102030"), ("paint", ids[0], None)]),
        "undo": (centre, [("remove", ids), *[("undo",), ("redo",)] * 9, ("undo",)]),
        "redo": (centre, [("paint", ids, "#405060"), *[("undo",), ("redo",)] * 99]),
        "link": (edge, [("link", gates[0], gate) for gate in gates[1:]]),
        "unlink": (edge, [("link", *gates[:2]), ("unlink", gates[0])]),
        "links": (edge, [("links",)]),
        "gates": (edge, [("gates",)]),
        "rooms": (centre, [*furnish, *[("rooms",)] * 99]),
        "make_room": (centre, [("make_room", f"r{it}", (64, 64, 64)) for it in range(21)]),
        "upload": (centre, upload(entries)),
        "load": (centre, [*upload(entries), ("load", "full", surface), ("undo",)]),
        "stamp": (edge, [*upload(stairs), ("stamp", surface, (0, 8, 0)), ("undo",)]),
        "fire": (edge, [("fire", it % 2, 0, 144 + it, -1 - it % 7) for it in range(20)]),
        "clear_portals": (edge, [("fire", 0, 0, 0, 89), ("fire", 1, 0, 0, -89), ("clear_portals",)]),
        "grab": (edge, [("grab", prop, 0) for prop in range(1, 99)]),
        "throw": (
            "full 12 8 12",
            [request for prop in range(1, 99) for request in [("grab", prop, 0), ("throw", 0, 0, 0)]],
        ),
        "drop": (centre, [("drop",)]),
        "wear": (centre, [("wear", "hat", "no such model"), ("wear", "body", "")]),
        "dress": (centre, [("dress", ["#102030", "#405060"]), ("dress", ["#405060", "#102030"])]),
        "emote": (centre, [("emote", "wave"), ("emote", "bow")]),
        "sit": (heap, [("sit", ids[0])]),
    }
    lines = {
        "/visit": [f"/visit {it}" for it in ("full", "dark", "home:walker", "walker", "victim")],
        "/meet": ["/meet victim"],
        "/w": [f"/w victim {long * 2}"],
        "/mail": [f"/mail victim {long * 2}", "/mail"],
        "/link": ["/link victim"],
        "/trust": ["/trust victim", "/untrust victim"],
        "/close": ["/close", "/open"],
        "/block": ["/block victim", "/unblock victim"],
        "/portals": ["/portals forbid", "/portals allow", "/portals clear"],
        "/time": ["/time dusk", "/time noon"],
        "/weather": ["/weather rain", "/weather snow"],
        "/op": ["/op victim", "/deop victim"],
        "/mute": ["/mute victim", "/unmute victim"],
        "/ban": ["/ban 192.0.2.0/24", "/unban 192.0.2.0/24"],
        "/invitation": ["/invitation off"],
        "/invite": ["/invite victim", "/uninvite victim"],
        "/tp": ["/tp victim full 0 0 0", "/tp victim dark 0 0 0"],
        "/prop": ["/prop full cube 40 1 40 0 -60 0", "/resetprops full"],
        "/help": [
            *("/help", "/who", "/bans", "/whois victim", "/wave", "/cheer", "/bow", "/dance", "/clearportals"),
            *("/clap", "/laugh", "/shrug", "/point"),
            *("/save x", "/load x", "/kick nobody", "/resetsecret victim", "/home"),
        ],
        "/gather": ["/gather victim", "/gather"],
        "/sendhome": ["/tp victim home:{name} 0 0 0", "/sendhome victim"],
        "/ball": ["/ball"],
        "/fireworks": ["/visit walker", *["/fireworks"] * 9],
        "/announce": [f"/announce {long}"],
        "/unstuck": ["/unstuck"],
        "/addcourses": ["/addcourses"],
    }
    return (
        requests
        | {name: (centre, each(*some)) for name, some in lines.items()}
        | {
            "/seek": ("dark 36 0 -50", each("/tp victim dark 30 0 -50", "/seek")),
            "/room": (centre, [*furnish, *each("/room big 63 5 63", "/room big 64 5 64") * 99]),
            "/renameroom": (centre, [*furnish, *each("/renameroom big vast", "/renameroom vast big") * 99]),
            "/deleteroom": (centre, [*furnish, *each("/rooms", "/deleteroom big confirm")]),
            "/roomgate": (centre, [*furnish, *each("/tp {name} full 0 0 0", *["/roomgate big"] * 99)]),
            "/play": (centre, [*course, play, *each("/restart") * 99, *each("/giveup", "/unpublish")]),
            "/undo": (centre, [("paint", ids, "#708090"), *each("/undo", "/redo") * 99]),
            "/rollback": (centre, [("remove", ids), *each("/rollback {name} 999") * 99]),
        }
    )


@asynccontextmanager
async def client(address, name, secret=SECRET, *hello):
    async with connect(address, proxy=None, max_queue=None, max_size=None, close_timeout=0) as websocket:
        error, welcome = await call(websocket, "hello", 2, name, secret, *hello)
        assert error is None, error
        await call(websocket, "ping")
        websocket.welcome = welcome
        yield websocket


async def order(console, *lines):
    async with client(console.address, "console", console.secret, False, None, None, False) as websocket:
        for line in lines:
            error, _ = await call(websocket, "slash", line)
            assert error is None, error


def step(number, forward=1):
    return msgpack.packb([2, "step", [number, [forward, 0, number / 7 % 180, 0, True, number % 40 == 0, False]]])


async def send_form(address, console, name, where, requests, pipe):
    """It keeps requests waiting at the server, but sends no faster than the rate of each."""
    rates, answers = Rates(), []
    async with client(address, name) as websocket:
        await order(console, f"/op {name}", f"/tp {name} {where}")
        await call(websocket, "ping")
        budgets = {it["usage"].split()[0]: it["budget"] for it in websocket.welcome["commands"]}
        room_to_wait, sent = asyncio.Semaphore(8), 0

        async def read():
            with suppress(ConnectionClosed):
                async for frame in websocket:
                    if frame[1] == 1:
                        answers.append(msgpack.unpackb(frame)[2])
                        room_to_wait.release()

        reading = asyncio.create_task(read())
        pipe.send("started")
        with suppress(TimeoutError):
            async with asyncio.timeout(SECONDS):
                for number, (method, *params) in enumerate(itertools.cycle(requests), 1):
                    if method == "step":
                        await websocket.send(step(number, params[0] * (-1) ** (number // 4)))
                        await asyncio.sleep(1 / 30)
                        continue
                    if method == "seen":
                        await websocket.send(msgpack.packb([2, method, params]))
                        await asyncio.sleep(1 / rates.messages_per_second)
                        continue
                    if method == "hello":  # which a connection may say only once
                        answers.append(await log_in(address, name))
                        continue
                    params = [it.replace("{name}", name) if isinstance(it, str) else it for it in params]
                    budget = budgets[params[0].split()[0]] if method == "slash" else METHODS[method].budget
                    await room_to_wait.acquire()
                    await websocket.send(frame := msgpack.packb([0, number, method, params]))
                    sent += 1
                    messages = (1 + len(frame) // 32768) / rates.messages_per_second
                    await asyncio.sleep(max(messages, 1 / rates.of(budget) if budget else 0))
        with suppress(TimeoutError):  # the costliest are seen through to their end, unless their sender is held back
            async with asyncio.timeout(DRAIN_SECONDS):
                while len(answers) < sent and not reading.done():
                    await asyncio.sleep(0.1)
    refusals = [error[1] for error in answers if error]
    pipe.send((len(answers), f"{len(refusals)} refused, such as: {refusals[0][:60]}" if refusals else "none refused"))


def attack(address, console, name, form, pipe):
    asyncio.run(send_form(address, console, name, *forms(full_zone())[form], pipe))


async def walk(websocket, arrivals, phase=0.0, forward=1):
    async def read():
        async for frame in websocket:
            if frame.startswith(b"\x93\x02\xa8snapshot"):
                arrivals.append(time.perf_counter())

    reading, start = asyncio.create_task(read()), time.perf_counter() + phase / 30
    try:
        for number in itertools.count(1):
            await websocket.send(step(number, forward))
            await asyncio.sleep(start + number / 30 - time.perf_counter())
    finally:
        reading.cancel()


async def log_in(address, name):
    async with client(address, name):
        pass


async def during(form, number, address, console, arrivals):
    """The snapshots a second, the longest gap between two, and the slowest login and ban."""
    ours, theirs = multiprocessing.Pipe()
    sender = multiprocessing.get_context("spawn").Process(
        target=attack, args=(address, console, f"eve{number}", form, theirs)
    )
    sender.start()
    theirs.close()
    await asyncio.to_thread(ours.recv)
    start, logins, bans = time.perf_counter(), [], []
    ending = asyncio.create_task(asyncio.to_thread(ours.recv))
    while not ending.done():
        name = f"guest{number}-{len(logins)}"
        logins.append(await timed(log_in(address, name)))
        bans.append(await timed(order(console, f"/ban {name}")))
        await asyncio.sleep(0.2)
    times = [start, *(it for it in arrivals if it > start), end := time.perf_counter()]
    figures = (len(times) - 2) / (end - start), max(b - a for a, b in itertools.pairwise(times)), max(logins), max(bans)
    line = "{:<24} {:4.1f} snapshots/s, gap {:.2f} s, login {:.2f} s, ban {:.2f} s; {} answered, {}"
    print("     " + line.format(form, *figures, *ending.result()), flush=True)
    await asyncio.to_thread(sender.join)
    return figures


async def restore(console, name, database):
    """Put the full zone back as it was, with the same ids, or the next form would find nothing to work on."""
    async with client(console.address, "console", console.secret, False, None, None, False) as websocket:
        await call(websocket, "slash", "/visit full")
        await call(websocket, "remove", 0)  # it waits for the zone's lock, and so for the sender's last edit
    await order(console, f"/rollback {name} 99")
    with closing(sqlite3.connect(database)) as db:
        assert db.execute("SELECT count(*), max(id) FROM items WHERE zone = 'full'").fetchone() == (9000, 9000)


async def measure(address, console, database, only):
    every, arrivals, results = forms(full_zone()), [], []
    gc.disable()  # or a pause of this process would be taken for one of the server
    async with AsyncExitStack() as stack:
        names = ("walker", "victim", "left", "middle", "right")
        walker, victim, *others = [await stack.enter_async_context(client(address, name)) for name in names]
        sent = {request[0] for _, requests in every.values() for request in requests}
        typed = {it[1].split()[0] for _, requests in every.values() for it in requests if it[0] == "slash"}
        missing = (sent | typed) ^ {*METHODS, *(it["usage"].split()[0] for it in walker.welcome["commands"])}
        assert not missing, missing
        # The others step at different moments, so that in every tick there is something to tell the walker.
        tasks = [asyncio.create_task(walk(it, [], number / 3)) for number, it in enumerate(others)]
        tasks.append(asyncio.create_task(walk(victim, [], forward=0)))  # or it would stand where an undo puts an item
        tasks.append(asyncio.create_task(walk(walker, arrivals)))
        for number, form in enumerate(only or every):
            if number:
                await restore(console, f"eve{number - 1}", database)
            await order(console, "/tp victim full 30 0 -50")
            results.append(await during(form, number, address, console, arrivals))
        for task in tasks:
            task.cancel()
    rate, gap, login, ban = (
        worst(it) for worst, it in zip((min, max, max, max), zip(*results, strict=True), strict=True)
    )
    verdict("The walker's snapshots", f"{rate:.1f} a second at least", "28", rate >= 28)
    verdict("The longest gap", f"{gap:.2f} s", "0.2 s", gap <= 0.2)
    verdict("The slowest login and ban", f"{login:.2f} s and {ban:.2f} s", "1 s", max(login, ban) <= 1)


def main(only=()):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["WARPGARDEN_SAVES"] = name
        (folder / "world.toml").write_text(WORLD)
        (folder / "full.json").write_bytes(layout_file.dump(full_zone()))
        with serving(folder) as (_, address), pinned(BOTS_CORE):
            asyncio.run(measure(address, WorldFolder(folder).console_access(), folder / "world.db", only))


if __name__ == "__main__":
    main(sys.argv[1:])
