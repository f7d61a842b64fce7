"""Uses every name of the released docs/reference/scripting.md: `python script.py ADDRESS SECRET`.

It needs a new default world in which ada, whose secret that is, is an admin. It also runs on the released client, so
add nothing that came later.
"""

import asyncio
import json
import math
import sys
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

from warpgarden_client import Disconnected, Refused, Session, connect

PATIENCE = 20
RED, BLUE = "#ef6f61", "#56aee8"


def near(point, other, within=1e-3):
    return len(point) == len(other) and math.dist(point, other) <= within


def about_y(degrees):
    return (0, math.sin(math.radians(degrees / 2)), 0, math.cos(math.radians(degrees / 2)))


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not (value := condition()):
            await asyncio.sleep(0.01)
    return value


@contextmanager
def refused(code):
    try:
        yield
    except Refused as refusal:
        assert refusal.code == code and isinstance(refusal.message, str) and refusal.message, refusal
    else:
        raise AssertionError(f"not refused with {code}")


async def stand(me, x, z):
    await me.command(f"/tp ada hall {x} 0 {z}")
    assert me.zone == "hall" and near(me.position, (x, 0, z))


async def on_the_commons(me, bob):
    assert isinstance(me, Session) and (me.zone, me.interrupted, me.ended) == ("commons", None, None)
    assert me.grounded and me.warps == 0 and me.carrying is None and me.coins > 0 and 0 <= me.ping < PATIENCE
    assert any(it.zone == "commons" for it in me.items.values())
    assert any(it.zone == "hall" for it in me.items.values())  # through its gate
    start = me.position
    await me.walk(0.4)
    await me.walk(seconds=0.2, forward=0, right=-1, run=True, jump=True)
    assert not me.grounded and math.hypot(*me.velocity) > 1
    await until(lambda: me.grounded and not any(me.velocity))
    assert math.dist(start, me.position) > 1
    assert near(me.up, [it / math.hypot(*me.position) for it in me.position])
    await until(lambda: "ada" in bob.players and near(bob.players["ada"].position, me.position, 0.05))
    assert bob.players["ada"].zone == "commons" and me.corrections == 0

    await me.command(line="/time commons 0.5")
    assert abs(me.sky.hour - 0.5) < 0.05 and me.sky.night == 0 and 0 <= me.sky.cloud <= 1
    assert me.sky.weather in ("clear", "cloudy", "rain", "snow")

    await me.say(text="héllo")
    await until(lambda: ("ada", "héllo") in [(line.name, line.text) for line in bob.chat])
    assert any(line.name is None and "bob" in line.text for line in me.chat)
    assert "bob" in await me.command("/who")
    assert [row[0] for row in await me.call("who")] == ["ada", "bob"]
    assert await me.call("say", "again") is None and me.chat[-1].text == "again"
    await me.emote(gesture="wave")
    for gesture in ("cheer", "bow", "dance"):
        await me.emote(gesture)
    with refused("invalid"):
        await me.emote("no such gesture")


async def layouts(me):
    """Ends with a bare hall, so that the rest depends on no furniture."""
    grid = [{"x": x * 0.5 - 5, "y": 0, "z": z * 0.3 + 2} for x in range(20) for z in range(15)]
    places = [{"name": "candle", "pos": it} for it in grid] + [
        {"name": "no such kind", "pos": {"x": 6, "y": 0, "z": 6}}
    ]
    Path("many.json").write_text(json.dumps({"savePlace": places}))
    Path("none.json").write_text('{"savePlace": []}')

    def here():
        return [it for it in me.items.values() if it.zone == "hall"]

    await stand(me, 0, 5)
    furniture = len(here())
    assert (await me.load_layout("none.json")).removed == furniture and not here()
    coins, plan = me.coins, await me.load_layout(path="many.json", merge=False, dry_run=True)
    assert (plan.added, plan.removed, plan.kept, list(plan.unknown)) == (301, 0, 0, ["no such kind"]) and not here()
    report = await me.load_layout(Path("many.json"))
    assert len(here()) == report.added == 301 and coins - me.coins == report.cost == plan.cost > 0
    await me.save_layout("all.json")
    await me.save_layout(path="two.json", only=[it.id for it in here() if it.kind == "candle"][:2])
    assert (await me.load_layout("all.json")).kept == 301
    report = await me.load_layout("two.json", merge=True)
    assert (report.added, report.removed, report.kept) == (0, 0, 2)
    ids = await me.stamp_layout(path="two.json", position=(4, 0, 3), turn=90)
    assert len(ids) == 2 and all(near(me.items[id].position, (4, 0, 3), 1) for id in ids)
    await me.load_layout("none.json")
    assert me.coins == coins and not here()


async def building(me, address, secret):
    coins = me.coins
    chair = await me.place(kind="chair", position=(1.25, 2, 5), turn=90, snap=False, tint=RED)
    assert (chair.kind, chair.zone, chair.owner, chair.tint) == ("chair", "hall", "ada", RED) and me.coins < coins
    assert near(chair.position, (1.25, 0, 5)) and near(chair.rotation, about_y(90)) and chair.id in me.items
    await me.sit(id=chair.id)
    await me.sit(None)
    crate = await me.place("crate", (4.1, 0, -2.9), snap=True)
    assert near(crate.position, (4, 0, -3)) and crate.tint is None
    with refused("blocked"):
        await me.sit(crate.id)
    with refused("not_found"):
        await me.place("no such kind", (0, 0, 0))

    moved = await me.move(id=chair.id, position=(-4.1, 0, 2.1), turn=-45, snap=False)
    assert moved.id == chair.id and near(moved.position, (-4.1, 0, 2.1)) and near(moved.rotation, about_y(45))
    (copy,) = await me.copy(id=crate.id, position=(6.1, 0, 6.1), turn=90, snap=True)
    assert near(me.items[copy].position, (6, 0, 6)) and near(me.items[copy].rotation, about_y(90))
    await me.move([crate.id, copy], (3, 0, -4))
    assert near(me.items[copy].position, (5, 0, 5))
    copies = await me.copy([crate.id, copy], (-6, 0, -4))
    await me.paint(id=copy, tint=RED)
    await me.paint(copies, BLUE)
    assert [me.items[id].tint for id in (copy, *copies)] == [RED, BLUE, BLUE]
    await me.remove(id=copy)
    await me.undo()
    assert copy in me.items
    await me.redo()
    assert copy not in me.items

    gate, other = await me.place("gate", (-3, 0, -5)), await me.place("gate", (6, 0, 0), 90)
    await me.link(gate_id=gate.id, other_gate_id=other.id)
    assert me.portals[-gate.id].slot is None and me.portals[-other.id].zone == "hall"
    await me.unlink(gate_id=gate.id)
    assert -other.id not in me.portals

    async with connect(address, name="ada", secret=secret, avatar=False) as tool:
        await tool.command("/visit hall")
        await tool.remove([chair.id, crate.id, *copies, gate.id, other.id])
    await me.call("ping")
    assert me.ended is None and me.coins == coins and chair.id not in me.items


async def portals_and_props(me):
    await stand(me, 0, 5)
    for slot, point in [(1, (8, 2, 1)), (0, (0, 2, -8))]:
        me.look_at(point=point)
        portal = await me.fire_portal(slot=slot)
    assert (portal.owner, portal.slot, portal.zone, portal.colour[0], len(portal.colour)) == ("ada", 0, "hall", "#", 7)
    assert near(portal.position, (0, 2, -8), 0.1) and near(portal.normal, (0, 0, 1)) and near(portal.up, (0, 1, 0))
    assert me.portals[portal.id].id == portal.id and near(me.look, (0, 0, -1), 0.1)
    outline = me.view_cone(angle=60, distance=4)
    assert near(outline[0], me.position) and all(abs(math.dist(it, me.position) - 4) < 0.1 for it in outline[1:])
    assert abs(math.dist(outline[1], outline[-1]) - 4) < 0.1 and near(me.view_cone()[0], me.position)
    await me.walk(1.2, run=True)
    await until(lambda: not any(me.velocity))
    await me.clear_portals()
    assert (me.warps, me.corrections) == (1, 0) and portal.id not in me.portals
    assert abs(me.position[2] - 1) < 0.1 and near(me.look, (-1, 0, 0), 0.1)

    await stand(me, 0, 5)
    await me.command("/prop hall cube 0 0.3 3")
    (prop,) = await until(lambda: [it for it in me.props.values() if it.zone == "hall"])
    assert prop.kind == "cube" and near(prop.position, (0, 0.3, 3), 0.1) and near(prop.rotation, (0, 0, 0, 1), 0.1)
    me.look_at((0, 2, -8))
    await me.grab(id=prop.id)
    assert me.carrying == prop.id
    await me.drop()
    assert me.carrying is None
    await me.grab(prop.id)
    await me.throw()
    assert me.carrying is None
    await until(lambda: me.props[prop.id].position[2] < 0)


@asynccontextmanager
async def relay(address):
    """Another way to the server, and a function that cuts it."""
    writers, pumps = [], []

    async def pump(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def accept(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", int(address.rpartition(":")[2]))
        writers.extend([writer, far_writer])
        pumps.append(asyncio.gather(pump(reader, far_writer), pump(far_reader, writer)))

    def cut():
        while writers:
            writers.pop().transport.abort()

    async with await asyncio.start_server(accept, "127.0.0.1", 0) as server:
        try:
            yield f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}", cut
        finally:
            cut()
            await asyncio.gather(*pumps)


async def cuts(address):
    with refused("name_taken"):
        async with connect(address, name="bob", secret="x" * 32):
            pass
    async with (
        relay(address) as (way, cut),
        connect(way, name="cy", moved=True) as cy,
        connect(way, name="di", reconnect=False) as di,
    ):
        cut()
        assert isinstance(await until(lambda: cy.interrupted), str)
        assert isinstance(await until(lambda: di.ended), str)
        await cy.say("back")
        assert (cy.interrupted, cy.ended, cy.chat[-1].text) == (None, None, "back")
        try:
            await di.say("gone")
        except Disconnected as error:
            assert isinstance(error, ConnectionError)
        else:
            raise AssertionError("a session that has ended took a call")


async def main(address, secret):
    async with (
        connect(address, name="ada", secret=secret, look=(RED, "#ffdfbd")) as me,
        connect(address=address, name="bob") as bob,
    ):
        await on_the_commons(me, bob)
        await layouts(me)
        await building(me, address, secret)
        await portals_and_props(me)
        await cuts(address)
    print("done")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
