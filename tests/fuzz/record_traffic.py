"""Record the session that the fuzzes mutate: `python -m tests.fuzz.record_traffic`. Do so when the protocol grows."""

import asyncio
import os
import tempfile
from pathlib import Path
from unittest.mock import patch

import msgpack

from tests.fuzz.mutations import RECORDING
from tests.models import box_mesh
from tests.worlds import WORLD_TOML, fire_at, running, teleport, until
from warpgarden_client.session.net.websocket import WebSocket
from warpgarden_shared.models.kinds import ModelSettings
from warpgarden_shared.models.mesh import pack

MORE_TOML = """
sight = "cone"

[[zones.lab.props]]
kind = "cube"
position = [1, 1, -2]
"""


async def play(world, ada, folder):
    bob = await world.join("bob")
    await world.order("/op ada")
    await asyncio.gather(ada.walk(0.2, jump=True), bob.walk(0.3, right=1))
    await ada.grab(next(iter(ada.props)))
    await ada.throw()
    await ada.drop()
    await teleport(world, ada, "lab", 0, 0, -16)
    chair = await ada.place("chair", (1.5, 0, -16), tint="#aabbcc")
    await ada.sit(chair.id)
    await ada.emote("wave")
    await ada.wear("hat", None)
    await ada.call("dress", ("#112233", "#445566"))
    await ada.dress(hat="straw")
    book = await ada.place("guest_book", (-1.5, 0, -16))
    await ada.call("sign_book", book.id, "A note")
    await ada.call("remove_note", (await ada.guest_book(book.id))[0].id)
    await bob.call("send_letter", "ada", "A letter")
    for method in ("read_letter", "delete_letter"):
        await ada.call(method, (await ada.mail())[0].id)
    await ada.call("address_book")
    await ada.call("star", "bob")
    await ada.places()
    await ada.call("people")
    await ada.call("look_at_place", "home:bob")
    await bob.call("report", "ada", "A report")
    await ada.call("report", "bob", "A report")
    await ada.copy(chair.id, (9, 0, 9))
    await ada.move(chair.id, (5, 0, 5), 30)
    await ada.paint(chair.id, None)
    await ada.remove(chair.id)
    await ada.undo()
    await ada.redo()
    gates = [(await ada.place("gate", (x, 0, 12))).id for x in (-12, 12)]
    await ada.link(*gates)
    await ada.call("gates")
    await ada.save_layout(folder / "all.json")
    await ada.save_layout(folder / "one.json", only=gates[:1])
    await ada.load_layout(folder / "all.json")
    await ada.stamp_layout(folder / "one.json", (-12, 0, 0))
    await ada.share_layout(folder / "one.json")
    (entry,) = await ada.gallery()
    await ada.save_from_gallery(entry.id, folder / "copy.json")
    await ada.unshare(entry.id)
    await ada.call("saving", False)
    await ada.call("place_rules")
    await ada.call("members", "a")
    await ada.call("titles", ["home:ada", "commons"])
    await ada.call("set_title", "home:ada", "The Nook")
    hash = await world.server.model_files.add_draft(pack(box_mesh()), "ada")  # side connections are not recorded
    await ada.add_mesh(hash, ModelSettings("crate_of_mine"))
    await ada.models()
    await ada.model_allowance()
    await ada.remove_model("crate_of_mine")
    await ada.call("own_places")
    await ada.call("pack_place", "home:ada")
    await ada.bring(folder / "one.json", "room:ada/hall", dry_run=True)
    await ada.unlink(gates[0])
    await fire_at(ada, 0, (0, 2, -20))
    await teleport(world, ada, "moon", 0, 20, 0)
    await ada.command("/weather rain")
    await fire_at(ada, 1, (0, 19, -6))
    await teleport(world, ada, "lab", 0, 0, -18)
    await teleport(world, bob, "lab", 0, 0, -17)
    for player in (ada, bob):
        player.look_at((0, 1.6, -20))
    await asyncio.gather(ada.walk(1.2), bob.walk(1.2))
    await ada.clear_portals()
    await ada.say("Hello.")
    await ada.call("who")
    await ada.command("/visit home:ada")
    await ada.command("/trust bob")
    await ada.decorate(floor="tiles", wallpaper_colour="#8090a0")
    await ada.fill("floor", (-3, 0, -1), (-3, 0, 1))
    await ada.command("/visit ada")
    await ada.sculpt((0, -1, 0), "raise", stroke=1)
    await ada.paint_ground((0, -1, 0), "sand")
    await ada.set_planet(theme="snow", water="off")
    await ada.call("upload", 0, [])
    await ada.call("upload_terrain", [(0, bytes(578))])
    await ada.call("make_room", "den", (8, 5, 8))
    await ada.call("rooms")
    await ada.command("/room den")
    kinds = {"start": (0, 0, 0), "finish": (0, 0, -2), "lever": (1.5, 0, 0), "door": (-2, 0, 2)}
    lever, door = [(await ada.place(kind, point)).id for kind, point in kinds.items()][2:]
    await ada.configure(door, locked=True, needs="all")
    await ada.wire(lever, door)
    await ada.use(lever)
    for _ in range(3):  # a test, the first time, and a race against its ghost
        await ada.command("/play room:ada/den")
        await ada.walk(0.4)
        await until(lambda: ada.course.finished)
        await ada.command("/publish")
    for request in (["courses"], ["parties"], ["best_times", "room:ada/den"], ["course_preview", "room:ada/den"]):
        await ada.call(*request)
    await ada.command("/giveup")
    await ada.call("side_ticket", "download")
    await ada.set_clock()
    await ada.unwire(lever, door)
    await bob.command("/gather ada")
    for line in ("/visit ada", "/fireworks"):
        await ada.command(line)
    for player in (bob, ada):
        await player.command("/visit vault")
    await ada.command("/seek")
    await ada.walk(0.2)


async def record(folder):
    frames, first = {"sent": [], "received": []}, []
    send, recv = WebSocket.send, WebSocket.recv

    def note(websocket, way, data):
        first.append(websocket)
        if websocket is first[0]:
            frames[way].append(data)
        return data

    async def sending(websocket, data):
        await send(websocket, note(websocket, "sent", data))

    async def receiving(websocket):
        return note(websocket, "received", await recv(websocket))

    os.environ["WARPGARDEN_SAVES"] = str(folder / "saves")
    (folder / "world.toml").write_text(WORLD_TOML + MORE_TOML)
    with patch.multiple(WebSocket, send=sending, recv=receiving):
        async with running(folder) as world:
            await play(world, await world.join("ada", secret="x" * 32), folder)
    RECORDING.write_bytes(msgpack.packb(frames))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(record(Path(folder)))
