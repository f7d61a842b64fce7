"""Three players send every request and slash command in a seeded mix, and what must always hold is checked.

WARPGARDEN_FUZZ_SECONDS makes it go on for that long with further seeds, which start at WARPGARDEN_FUZZ_SEED.
"""

import asyncio
import json
import math
import os
import time
from collections import Counter
from functools import partial
from itertools import count
from random import Random

import pytest

from tests.models import add_box
from tests.raw import errors
from tests.worlds import in_database, on_both_databases, running, until
from warpgarden_client import Refused
from warpgarden_server.store import shapes
from warpgarden_shared.protocol.requests import METHODS, Seen

SECONDS = float(os.environ.get("WARPGARDEN_FUZZ_SECONDS", 0))
FIRST_SEED = int(os.environ.get("WARPGARDEN_FUZZ_SEED", 0))
ROUNDS, COINS = 250, 3000
NAMES = ("ada", "bob", "eve")
ZONES = ("lab", "lab", "moon", "cellar", "planet:ada", "home:ada", "planet:bob", "room:ada/den", "room:bob/nook")
ROOMS = ("den", "den", "nook")
KINDS = ("chair", "table", "crate", "gate", "gate", "wall", "floor", "rug", "teapot", "platform")
KINDS += ("door", "lever", "plate", "relay", "dispenser", "bridge", "launch_pad", "field", "hazard", "start", "finish")
TOOLS = ("raise", "lower", "flatten", "smooth")
WORLD = f"""
spawn = "lab"
coins.start = {COINS}
limits = {{ {", ".join(f"{it}_per_second = 9999" for it in ("messages", "edits", "commands", "shots", "chat"))} }}
zones.lab = {{ size = [16, 8, 16], build = "everyone", props = [{{ kind = "cube", position = [1, 0.3, -2] }}] }}
zones.moon = {{ radius = 8, build = "everyone" }}
zones.cellar = {{ size = [12, 5, 12], build = "everyone", sight = "cone", seek = {{ count = 0.1, seconds = 0.3 }} }}
"""


class Actor:
    def __init__(self, world, name, random, file, done):
        self.world, self.name, self.random, self.file, self.done = world, name, random, file, done

    async def join(self):
        self.me = await self.world.join(self.name, reconnect=False)

    def point(self):
        return [value + self.random.uniform(-5, 5) for value in self.me.position]

    def ids(self, gates=False):
        zone = self.me.replica.zone
        ids = [id for id, it in self.me.items.items() if it.kind == "gate"] if gates else list(zone.items)
        return self.random.sample([*ids, 99999], min(len(ids) + 1, 2 if gates else self.random.choice([1, 1, 3])))

    def mechanism(self):
        return self.random.choice([*self.me.replica.zone.mechanisms.items] or [99999])

    async def add_model(self):
        behaviour = self.random.choice(["none", "door", "lamp", "crop", "plate"])
        await add_box(self.me, "piano", self.random.uniform(0.2, 3), behaviour=behaviour, replace=True)

    async def unwire(self):
        await self.me.wire(*(ends := (self.mechanism(), self.mechanism())))
        await self.me.unwire(*ends)

    async def set_planet(self):
        choose = self.random.choice
        await self.me.command(f"/visit {self.name}")
        await self.me.set_planet(theme=choose([None, "snow"]), radius=choose([None, 18, 22]), water=choose(["off", -1]))

    async def decorate(self):
        await self.me.command("/home")
        await self.me.decorate(floor=self.random.choice(["tiles", "mats"]), wallpaper_colour="#8090a0")

    async def upload_terrain(self):
        await self.me.call("upload", 0, [])
        await self.me.call("upload_terrain", [[self.random.randrange(9), self.random.randbytes(578)]])
        await self.me.call("load", self.me.zone, {"kind": "planet", "radius": 10.0})

    async def use(self):
        items = self.me.replica.zone.mechanisms.items.values()
        await self.me.use(min(items, key=lambda it: math.dist(it.position, self.me.position)).id if items else 99999)

    def slash(self):
        choose, other = self.random.choice, self.random.choice(NAMES)
        usage = choose(
            [it.usage for it in self.me.welcome.commands if it.admin == (self.random.random() < 0.1)] or ["/who"]
        )
        words = {"NAME": other, "NAME|ADDRESS": "nobody", "ZONE": choose(ZONES), "HOUR": "dusk", "MINUTES": "1"}
        words |= {axis: str(self.random.randrange(4)) for axis in "XYZ"}
        if "room" in usage.split()[0]:
            return self.room_command(usage.split()[0])
        line = " ".join(
            words.get(it) or choose(it.split("|")) for it in usage.split() if "[" not in it and "]" not in it
        )
        # Coming back is an action of its own, and an open invitation would reach out.
        return line.replace("/kick", "/whois").replace("/invitation", "/invitation off")

    def size(self):
        return [self.random.randint(4, 20) for _ in range(3)]

    def room_command(self, command):
        choose = self.random.choice
        rest = {"/room": choose([[], self.size()]), "/renameroom": [choose(ROOMS)], "/deleteroom": ["confirm"]}
        return " ".join(map(str, [command, choose(ROOMS), *rest.get(command, [])])) if command != "/rooms" else command

    def actions(self):
        me, random, target = self.me, self.random, (self.point(), self.random.uniform(0, 360))
        snap = random.random() < 0.4
        return {
            "hello": self.join,
            "step": lambda: me.walk(random.uniform(0, 0.15), run=True, jump=snap),
            "clock": me.set_clock,
            "ping": lambda: me.call("ping"),
            "say": lambda: me.say("hi"),
            "who": lambda: me.call("who"),
            "invitation": lambda: me.call("invitation", random.choice(["look", "close"])),
            "slash": lambda: me.command(self.slash()),
            "place": lambda: me.place(random.choice(KINDS), *target, snap=snap, fit=random.random() < 0.5),
            "fill": lambda: me.fill(
                random.choice(["floor", "house_wall", "doorway", "roof", "fence", "tree", "chair"]),
                target[0],
                [it + random.uniform(-3, 3) for it in target[0]],
            ),
            "move": lambda: me.move(self.ids(), *target, snap=snap),
            "copy": lambda: me.copy(self.ids(), *target, snap=snap),
            "remove": lambda: me.remove(self.ids()),
            "paint": lambda: me.paint(self.ids(), random.choice([None, "#ff0000"])),
            "sculpt": lambda: me.sculpt(target[0], random.choice(TOOLS), 4, random.uniform(0.1, 3), stroke=int(snap)),
            "paint_ground": lambda: me.paint_ground(target[0], "sand", stroke=2),
            "decorate": self.decorate,
            "set_planet": self.set_planet,
            "upload_terrain": self.upload_terrain,
            "configure": lambda: me.configure(self.mechanism(), invert=snap),
            "wire": lambda: me.wire(self.mechanism(), self.mechanism()),
            "unwire": self.unwire,
            "use": self.use,
            "seen": lambda: me._server.notify(Seen(me.zone, random.randrange(99))),
            "courses": lambda: me.call("courses"),
            "best_times": lambda: me.best_times(random.choice(ZONES)),
            "course_preview": lambda: me.call("course_preview", random.choice(ZONES)),
            "side_ticket": lambda: me.call("side_ticket", random.choice(["download", "upload", "voice"])),
            "parties": lambda: me.call("parties"),
            "titles": lambda: me.call("titles", random.sample(ZONES, 2)),
            "models": me.models,
            "model_allowance": me.model_allowance,
            "add_model": self.add_model,
            "remove_model": lambda: me.remove_model("piano"),
            "set_title": lambda: me.call("set_title", random.choice(ZONES), random.choice(["", "Nook"])),
            "mail": me.mail,
            "send_letter": lambda: me.call("send_letter", random.choice(NAMES), "hello"),
            "read_letter": lambda: me.call("read_letter", random.randrange(4)),
            "delete_letter": lambda: me.call("delete_letter", random.randrange(4)),
            "places_of": lambda: me.call("places_of", random.choice([None, "ada", "nobody"])),
            "planets": lambda: me.places(random.choice(["", "b"])),
            "look_at_place": lambda: me.call("look_at_place", random.choice([me.zone, "home:ada"])),
            "people": lambda: me.call("people", random.choice(["", "b"])),
            "star": lambda: me.call("star", "ada", random.random() < 0.5),
            "report": lambda: me.call("report", "ada", "Rude."),
            "place_rules": lambda: me.call("place_rules"),
            "members": lambda: me.call("members", random.choice(["", "a", "%"])),
            "address_book": lambda: me.call("address_book"),
            "guest_book": lambda: me.guest_book(self.mechanism()),
            "sign_book": lambda: me.call("sign_book", self.mechanism(), "hello"),
            "remove_note": lambda: me.call("remove_note", random.randrange(4)),
            "undo": me.undo,
            "redo": me.redo,
            "link": lambda: me.link(*[*self.ids(gates=True), 0][:2]),
            "unlink": lambda: me.unlink(self.ids(gates=True)[0]),
            "links": lambda: me.save_layout(self.file, only=random.choice([None, self.ids()])),
            "gates": lambda: me.call("gates"),
            "rooms": lambda: me.call("rooms"),
            "make_room": lambda: me.call("make_room", random.choice(ROOMS), self.size()),
            "upload": lambda: me.call("upload", random.randrange(2), [["piano", None, self.point(), None]]),
            "load": lambda: me.load_layout(self.file, merge=not snap),
            "stamp": lambda: me.stamp_layout(self.file, *target),
            "share": lambda: me.share_layout(self.file),
            "unshare": lambda: me.unshare(random.randrange(9)),
            "gallery": me.gallery,
            "gallery_layout": lambda: me.call("gallery_layout", random.randrange(9)),
            "saving": lambda: me.call("saving", random.choice([None, True, False])),
            "own_places": lambda: me.call("own_places"),
            "pack_place": lambda: me.call("pack_place", random.choice(ZONES)),
            "bring": lambda: me.bring(self.file, random.choice(ZONES), dry_run=snap),
            "fire": lambda: me.fire_portal(random.randrange(2)),
            "clear_portals": me.clear_portals,
            "grab": lambda: me.grab(random.choice([*me.props, 0])),
            "throw": me.throw,
            "drop": me.drop,
            "wear": lambda: me.call("wear", "hat", ""),
            "dress": lambda: me.call("dress", ["#102030", "#405060"]),
            "emote": lambda: me.emote("wave"),
            "sit": lambda: me.sit(random.choice([None, *self.ids()])),
        }

    async def act(self):
        self.me.look_at(self.point())
        actions = self.actions()
        assert actions.keys() == METHODS.keys()
        name = self.random.choice([*actions, *["place", "slash"] * 5, *["fire", "undo", "step", "link"] * 2])
        if self.random.random() < 0.12:  # or a room would seldom change with anyone in it
            command = self.random.choice(["/room", "/room", "/room", "/roomgate", "/renameroom", "/deleteroom"])
            name, actions = "slash", {"slash": lambda: self.me.command(self.room_command(command))}
        try:
            await actions[name]()
            self.done[name] += 1
        except Refused as refusal:
            assert refusal.code not in ("internal", "storage"), refusal


async def check(world, actors, folder):
    for actor in actors:
        await actor.me.call("ping")
    with in_database(folder) as db:
        for actor in actors:
            me = actor.me
            worth = "SELECT coalesce(sum(paid), 0) FROM items WHERE owner = name"
            paid = f"SELECT coins, ({worth}) FROM players WHERE name = ?"
            coins, in_items = db.execute(paid, (me.name,)).fetchone()
            shell = db.execute("SELECT shell FROM zones WHERE name = ?", (f"planet:{me.name}",)).fetchone()
            in_items += json.loads(shell[0]).get("paid", 0) if shell else 0
            assert (me.coins, coins + in_items, me.ended) == (coins, COINS, None)
            for name, zone in (it for it in me.replica.atlas.items() if not it[0].startswith("copy:")):
                assert zone.shape == shapes.shape_of(db.execute(shapes.READ, (name,)).fetchall())
                stored = db.execute("SELECT id, kind, x, y, z, tint FROM items WHERE zone = ?", (name,))
                assert {(it.id, it.kind, *it.position, it.tint) for it in zone.items.values()} == set(stored)
    for server in world.servers:
        for live in list(server.zones.all()):
            await until(partial(has_its_entities, world, server, live))
        for live in server.zones.all():
            for opening in live.zone.open_portals:
                far = server.zones[opening.exit.zone].open_portals
                assert any((it.portal.as_exit, it.exit) == (opening.exit, opening.portal.as_exit) for it in far)

    def portals_agree(me):
        (zones,) = (it.zones for it in world.servers if it.players.find(me.name))
        return all(
            name in zones
            and {it for it in me.portals.values() if it.zone == name} == {it.portal for it in zones[name].openings}
            for name in me.replica.atlas
        )

    await until(lambda: all(portals_agree(actor.me) for actor in actors))


def has_its_entities(world, server, live):
    """On a cluster, that takes a moment."""
    if server.zones.find(live.name) is not live:
        return True
    names = [it.name for node in world.servers for it in node.players.in_zone(live.name) if it.avatar]
    props = [id for it in world.servers if it.channel.keeps(live.name) for id in it.keepers[live.name].props.props]
    return sorted(it.name for it in live.avatars.values()) == sorted(names) and sorted(live.props) == sorted(props)


async def play(folder, seed, done):
    folder.mkdir()
    (folder / "world.toml").write_text(WORLD)
    async with running(folder) as world:
        actors = [Actor(world, name, Random(f"{seed} {name}"), folder / "shared.layout", done) for name in NAMES]
        for actor in actors:
            await actor.join()
        await actors[0].me.save_layout(actors[0].file)
        for round in range(ROUNDS):
            if round % 50 == 0:
                await world.order("/op ada")
            await asyncio.gather(*(actor.act() for actor in actors))
            if round % 5 == 0:
                await check(world, actors, folder)


@pytest.mark.timeout(SECONDS + 200)
@on_both_databases
async def test_no_mix_of_requests_breaks_the_world_or_parts_a_client_from_it(tmp_path, caplog):
    deadline, done = time.monotonic() + SECONDS, Counter()
    for seed in count(FIRST_SEED):
        print(f"seed {seed}")
        await play(tmp_path / str(seed), seed, done)
        assert not errors(caplog)
        if time.monotonic() > deadline:
            break
    print(f"{done.total():,} requests were done: {dict(done)}")
    assert len(done) > 0.75 * len(METHODS)
