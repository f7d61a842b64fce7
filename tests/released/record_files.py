"""Makes the stored files through the real command and interface: `python -m tests.released.record_files`.

Run it against a release only. Against anything later it would record the very break that the test is there to catch.
"""

import asyncio
import json
import os
import shutil
import time
from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.processes import PATIENCE, hosting, succeed
from warpgarden_client import connect
from warpgarden_client.settings.settings import Preferences, read_settings

FILES = Path(__file__).parent / "data/files"

# A day is a year long, so that the weather that was set lasts through a test, whenever that runs.
WORLD_TOML = """\
name = "Kept garden"
spawn = "lab"
invite_only = true
movement = { walk = 4.5, run = 11.0 }
climate = { day_seconds = 31536000, transition_seconds = 30 }
backups = { minutes = 0, keep = 3 }
coins = { enabled = true, start = 4321 }

[network]
proxies = ["192.0.2.1"]
origins = ["https://garden.example"]
metrics = ["127.0.0.0/8"]

[limits]
players = 12
per_address = 30
new_names_per_hour = 50
messages_per_second = 501
edits_per_second = 102
commands_per_second = 103
shots_per_second = 104
chat_per_second = 105

[zones.lab]
kind = "room"
size = [30, 9, 26]
build = "everyone"
props = [{ kind = "ball", position = [-12, 0.3, 10] }]

[zones.moon]
kind = "planet"
radius = 17
build = "everyone"

[zones.cellar]
size = [12, 5, 14]
layout = "cellar.json"
hour = 0.125
weather = "rain"
sight = "cone"
cone = { angle = 75, distance = 8 }
seek = { count = 5, seconds = 90 }
"""
LANTERN = """\
name = "lantern"
index = 1001
category = "outdoors"
price = 7
solids = [{ at = [0, 0.5, 0], size = [0.4, 1, 0.4] }]
parts = [{ shape = "ball", at = [0, 0.8, 0], size = [0.4, 0.4, 0.4], colour = "#ffd66e", glow = true }]
lights = [{ at = [0, 0.8, 0], reach = 5 }]
"""
SETTINGS = {
    "name": "Zoë",
    "clothes": "#112233",
    "skin": "#ddccbb",
    "keys": {"forward": ["I"], "jump": ["SPACE", "MOUSE_MIDDLE"], "undo": ["U"], "wave": ["F7"], "kind_3": ["K"]},
    "sensitivity": 2.5,
    "invert_y": True,
    "drag_to_look": True,
    "field_of_view": 75,
    "interface_scale": 1.25,
    "reduced_motion": True,
    "volume": 0.25,
    "cone": {"angle": 120.0, "distance": 14.0, "rays": 60},
    "minimap": False,
    "quality": "high",
    "sky": {"clear_day": {"file": "day.png", "exposure": 1.5}, "cloudy_night": {"file": "night.png", "exposure": 1.0}},
    "portal_depth": 3,
    "hints_done": ["walk", "build"],
    "recent_servers": ["garden.example:7470", "wss://garden.example/world/"],
}


def layout(path, name, x, y, z, **more):
    path.write_text(json.dumps({"savePlace": [{"name": name, "pos": {"x": x, "y": y, "z": z}, **more}]}) + "\n")
    return path


async def live(address, saves):
    def order(*lines):
        succeed("console", "--world", saves / "world", input="\n".join(lines))

    order(*(f"/invite {name}" for name in ("Zoë", "bob", "cy", "mutt", "troll", "guest")))
    async with AsyncExitStack() as stack:
        players = [await stack.enter_async_context(connect(address, name=it)) for it in ("Zoë", "bob", "cy", "mutt")]
        zoe, bob, cy, _ = players
        async with connect(address, name="troll"):
            order("/op Zoë", "/mute mutt", "/ban troll rude", "/ban 192.0.2.128/25 noisy")

        gates = []
        for zone, (x, y, z) in (("moon", (3, 16, 5)), ("lab", (5, 0, 7))):
            await zoe.command(f"/visit {zone}")
            await zoe.load_layout(layout(saves / "odd.json", "Piano (Clone)", -x, y, z, index=4242), merge=True)
            await zoe.place("lantern", (x, y, z), 30, tint="#a1b2c3")
            gates.append((await zoe.place("gate", (x, y, -z), 160)).id)
        await zoe.link(*gates)
        await bob.place("table", (-6, 0, 4), 15)
        await bob.place("lantern", (-6, 2, 4))

        await bob.command("/trust cy")
        await bob.command("/close")
        await bob.command("/block cy")
        await cy.command("/portals forbid")
        await cy.command("/visit home:bob")
        await cy.place("lantern", (2, 0, 2), tint="#00ff7f")

        undoable, redoable = await bob.place("lantern", (9, 0, -2)), await bob.place("lantern", (11, 0, -2), 45)
        await bob.undo()

        zones = {}
        for zone in ("lab", "moon", "cellar", "planet:bob", "home:bob"):
            await zoe.command(f"/visit {zone}")
            here = sorted((it for it in zoe.items.values() if it.zone == zone), key=lambda it: it.id)
            zones[zone] = [[it.id, it.kind, it.owner, it.tint, *it.position, *it.rotation] for it in here]
        for zone in ("lab", "moon"):
            succeed("layout", "save", saves / f"layouts/{zone}.json", "--zone", zone, "--world", saves / "world")
        await zoe.command("/tp Zoë moon -9 -12 8")
        await zoe.command("/time moon 0.75")
        await zoe.command("/weather moon snow")  # last, so that the server stops before it books the next
        return {
            "made_at": time.time(),
            "coins": {it.name: it.coins for it in players},
            "stands": zoe.position,
            "gates": gates,
            "undoable": undoable.id,
            "redoable": redoable.position,
            "settings": SETTINGS,
            "zones": zones,
        }


def main():
    with TemporaryDirectory() as temporary:
        os.environ["WARPGARDEN_SAVES"] = temporary
        saves = Path(temporary)
        world = saves / "world"
        (world / "catalogue").mkdir(parents=True)
        (world / "world.toml").write_text(WORLD_TOML)
        (world / "catalogue/lantern.toml").write_text(LANTERN)
        layout(world / "cellar.json", "barrel", 4, 0, 5)
        with hosting(world) as (process, address):
            facts = asyncio.run(live(address, saves))
            process.terminate()
            assert process.wait(PATIENCE) == 0
        succeed("backup", saves / "backup.zip", "--world", world)
        (saves / "settings.toml").write_text("# A player's own comment.\n")
        Preferences(read_settings()).change(**SETTINGS)
        lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in facts.items())
        (saves / "facts.json").write_text(f"{{\n{lines}\n}}\n")
        shutil.rmtree(FILES, ignore_errors=True)
        shutil.copytree(saves, FILES, ignore=shutil.ignore_patterns("odd.json", "server.lock", "*-shm", "*-wal"))


if __name__ == "__main__":
    main()
