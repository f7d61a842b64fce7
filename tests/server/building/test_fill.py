"""Drags, through a session."""

from collections import Counter

from pyglm import glm
from pytest import approx

from tests.scenes import path
from tests.worlds import refused, teleport, until
from warpgarden_shared.geometry import Vec, turn_between
from warpgarden_shared.movement.body import standing


async def test_a_house_of_two_storeys_takes_under_25_actions_and_each_edit_is_one_undo(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    for session in (ada, bob):
        await teleport(world, session, "moon", 0, 20, 0)
    coins, kinds = ada.coins, ["floor"]
    floors = [ada.items[id] for id in await ada.fill("floor", (0, 0, 20), (4, -6, 19))]
    middle, frame = sum((it.pose.position for it in floors), Vec()) / 12, floors[0].pose.rotation

    def at(*local):
        return middle + frame * Vec(*local)

    async def act(kind, start, end=None):
        kinds.append(kind)
        turn = turn_between(ada.replica.zone.shape.upright(at(*start)), frame)
        await (ada.fill(kind, at(*start), at(*end)) if end else ada.place(kind, at(*start), turn, snap=True, fit=True))

    await act("house_wall", (-2.8, 0.2, -3.8), (2.8, 0.2, 3.8))
    await act("doorway", (0, 1, 4.1))
    await act("stairs", (0, 0.2, 0))
    await act("floor", (-2, 0.2, -3), (2, 0.2, 3))
    await act("house_wall", (-2.8, 3.4, -3.8), (2.8, 3.4, 3.8))
    await act("roof", (-2, 3.4, -3), (2, 3.4, 3))
    await act("window_wall", (3.1, 1.5, -1), (3.1, 1.5, 1))
    await act("window_wall", (-3.1, 1.5, -1), (-3.1, 1.5, 1))
    await act("window_wall", (-2, 4.7, 4.1), (2, 4.7, 4.1))
    choices = sum(kind != last for kind, last in zip(kinds, ["", *kinds], strict=False))
    assert len(kinds) + choices == 18

    house = {"floor": 22, "house_wall": 20, "window_wall": 7, "doorway": 1, "doorstep": 1, "stairs": 1}
    house |= {"roof": 12, "gable": 8, "half_wall": 4}
    await until(lambda: Counter(item.kind for item in bob.items.values()) == house)
    zone = ada.replica.zone
    assert coins - ada.coins == sum(zone.catalogue[kind].price * count for kind, count in house.items())
    body = standing(zone, zone.shape.ground(at(0, 0, 8)))
    upstairs = path(body, zone, 3, forward=1, yaw=turn_between(body.frame, frame))[-1]
    assert glm.distance(upstairs.position, at(0, 3.4, -3.5)) < 0.3

    for _ in kinds:
        await ada.undo()
    assert (ada.items, ada.coins) == ({}, coins)


async def test_a_floor_lifts_whoever_stands_there_and_a_drag_keeps_to_rights(world):
    ada = await world.join("ada")
    await teleport(world, ada, "lab", 6, 0, 6)
    ids = await ada.fill("floor", (4, 0, 4), (8, 0, 6), tint="#ff0000")
    assert [ada.items[id].tint for id in ids] == ["#ff0000"] * 6
    await until(lambda: ada.position[1] == approx(0.2))
    assert ada.items_between((3, 0, 3), (7, 0, 5)) == ids[:2]
    await teleport(world, ada, "vault", 0, 0, 0)
    with refused("forbidden"):
        await ada.fill("floor", (3, 0, 3), (5, 0, 3))
