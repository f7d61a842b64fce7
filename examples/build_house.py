"""Build a furnished house, and save it as a layout that can be stamped anywhere.

    python examples/build_house.py ws://127.0.0.1:7470 NAME

It is built in the default world's hall, where everyone may build.
"""

import asyncio
import sys

from warpgarden_client import Session, connect

STOREY = 3.2  # metres from one floor to the next
WEST, EAST, NORTH, SOUTH = -3, 3, 2, 6  # the walls' lines, which are on the pieces' 2 m lattice


async def build(me: Session) -> list[int]:
    ids = []

    async def put(kind: str, x: float, y: float, z: float, turn: float = 0, tint: str | None = None) -> None:
        # With snap, a piece joins the ones before it, and may share a corner with them.
        ids.append((await me.place(kind, (x, y, z), turn, snap=True, tint=tint)).id)

    for x in (-2, 0, 2):
        for z in (3, 5):
            await put("floor", x, 0, z)
    await put("bed", -2, 1, 4.5, 0, "#56aee8")
    await put("table", 1.5, 1, 5)
    await put("teapot", 1.5, 2, 5)
    await put("chair", 1.5, 1, 4, 180)
    for x, front in ((-2, "window_wall"), (0, "doorway"), (2, "window_wall")):
        await put(front, x, 0.2, NORTH)
        await put("house_wall", x, 0.2, SOUTH, 180)
    for x in (WEST, EAST):
        for z, turn in ((5, 90), (3, -90)):
            await put("window_wall" if z == 3 else "house_wall", x, 0.2, z, 90 if x == WEST else -90)
            await put("gable", x, STOREY, z, turn)
    for x in (-2, 0, 2):
        await put("roof", x, STOREY, 5)
        await put("roof", x, STOREY, 3, 180)
    return ids


async def main(address: str, name: str) -> None:
    async with connect(address, name=name) as me:
        await me.command("/visit hall")
        ids = await build(me)
        await me.save_layout("house.json", only=ids)
        print(f"Built a house of {len(ids)} items in {me.zone}, and saved it as house.json.")
        print(f"{me.coins:,} coins are left.")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
