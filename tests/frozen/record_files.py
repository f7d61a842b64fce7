"""Make the frozen files by playing on in the stored world of version 8: `python -m tests.frozen.record_files FOLDER`.

The files in `data/saves` came from here, and are never made again: that would record the very break that the tests are
there to catch. To freeze a later format, extend this, and record into a new folder.
"""

import asyncio
import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.frozen.sample_mesh import sample_mesh
from tests.models import write_block
from tests.test_stored import STORED
from tests.worlds import in_database, running, teleport
from warpgarden_client import connect
from warpgarden_client.session import saved_places
from warpgarden_client.session.layouts import layout_library
from warpgarden_client.session.net.address import LinkAddress
from warpgarden_client.session.net.secrets import Secrets
from warpgarden_server.folder import WorldFolder
from warpgarden_server.store.backup.backups import back_up
from warpgarden_shared.models.kinds import ModelSettings
from warpgarden_shared.models.mesh import pack
from warpgarden_shared.protocol.invitation_link import Link, Ticket

BLOCK = 'name = "block"\nmodel = "shapes/block.obj"\nheight = 0.75\nturn = 90\ncredit = "A carver"\n'
MODEL = ModelSettings("puppet", 1.25, 30.0, 7, "A maker", False, "lamp")
INVITATION = LinkAddress(Link(Ticket(bytes(range(32)), (), "", False), bytes(10)))


async def build(eve, saves):
    await eve.command("/visit planet:eve")
    fixtures = {kind.name for kind in eve.replica.zone.catalogue if kind.fixture}
    await eve.remove([it.id for it in eve.replica.zone.items.values() if it.kind not in fixtures])
    await eve.set_planet(theme="snow", radius=10, water=-2.5)
    await eve.sculpt((0, -1, 0), "flatten", altitude=2)
    await eve.paint_ground((0, -1, 0), "soil")
    await eve.place("carrots", (0, -13, 0))

    await eve.call("make_room", "den", (12, 5, 10))
    await eve.command("/room den")
    await eve.call("set_title", "room:eve/den", "Höhle")
    await eve.decorate(wallpaper="stripes", floor="tiles", ceiling="beams")
    await eve.decorate(wallpaper_colour="#102030", floor_colour="#405060", ceiling_colour="#708090")
    await eve.add_mesh(await eve.upload_mesh(pack(sample_mesh())), MODEL)
    await eve.place("puppet", (3, 0, 2), tint="#a1b2c3")
    await eve.place("guest_book", (1.5, 0, 0))
    lever, door = (await eve.place("lever", (-2, 0, 0))).id, (await eve.place("door", (-2, 0, 2))).id
    await eve.configure(door, locked=True, needs="all")
    await eve.wire(lever, door)
    await eve.link(*[(await eve.place("gate", (x, 0, -3))).id for x in (-3, 3)])
    await eve.save_layout(layout := saves / "layouts/den.json")
    (saves / "code.txt").write_text(f"{layout_library.code_of(layout)[0]}\n")
    await eve.share_layout(layout)
    await saved_places.save(eve)

    await eve.call("saving", False)
    await eve.command("/block bob")
    await eve.command("/visit planet:eve")
    await eve.sculpt((0, 0, 1), "raise", stroke=1)  # for the journal


async def visit(world, fay):
    """While eve is away."""
    await fay.call("send_letter", "eve", "Grüße!")
    await teleport(world, fay, "room:eve/den", 0, 0, 0)
    await fay.call("sign_book", one(fay, "guest_book").id, "Schön hier.")
    await teleport(world, fay, "planet:eve", 1.2, -12, 0)
    await fay.use(one(fay, "carrots").id)
    await world.server.visits.look()


def one(session, kind):
    (item,) = (it for it in session.replica.zone.items.values() if it.kind == kind)
    return item


async def play(saves):
    folder = saves / "world"
    write_block(folder / "catalogue/shapes/block.obj")
    (folder / "catalogue/block.toml").write_text(BLOCK)
    (folder / "world.toml").write_text(f'models.add = "everyone"\n{(folder / "world.toml").read_text()}')
    async with running(folder) as world:
        await world.order("/invite gus")
        async with connect(world.address, name="eve") as eve:
            await build(eve, saves)
        await visit(world, await world.join("fay"))
    with in_database(folder) as db:  # playing for it would add all the built-in courses to the world
        db.execute("INSERT INTO rewards (player, zone, coins) VALUES ('eve', 'course:portal', 250)")
    back_up(WorldFolder(folder), saves / "backup.zip")
    Secrets().store("invited", "eve", INVITATION, "e" * 32)
    print("The guest key is", Secrets().guest_key(INVITATION))


def main(target):
    with TemporaryDirectory() as temporary:
        os.environ["WARPGARDEN_SAVES"] = temporary
        asyncio.run(play(shutil.copytree(STORED / "8", Path(temporary), dirs_exist_ok=True)))
        shutil.copytree(temporary, target, ignore=shutil.ignore_patterns("world", "facts.json", "layout.json"))


if __name__ == "__main__":
    main(sys.argv[1])
