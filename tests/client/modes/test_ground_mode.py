import math
from itertools import pairwise
from unittest.mock import Mock

import numpy as np
from pytest import approx

from tests.hills import ahead
from tests.worlds import until
from warpgarden_client.modes.ground.brush import Brush
from warpgarden_client.settings.hints_done import HINTS
from warpgarden_shared.geometry import Vec, xyz
from warpgarden_shared.zones import terrain

SPOT, BESIDE = xyz(ahead(3, radius=20)), xyz(ahead(3, radius=20) + Vec(4, 0, 0))


async def brushing(player, zone="moon"):
    await player.session.command(f"/visit {zone}")
    player.game._preferences.change(reduced_motion=True, hints_done=HINTS)  # a hint would cover the ground
    player.press("H")
    player.frame()
    return player.session, player.game.features.planets.ground


def point_at(player, point):
    """The bar would cover much of so small a window."""
    player.point_at(*point)
    assert not player.gui.covers(*player.game.cursor)


async def test_a_held_brush_grows_a_hill_that_stays_put_and_is_one_undo(player):
    ada, _ = await brushing(player)
    player.press("PERIOD", "PERIOD")
    point_at(player, SPOT)
    for height in (1, 2):  # a second press goes on with the same hill
        player.game.mouse.press("MOUSE_LEFT")
        await player.until(lambda height=height: ada.ground_height(SPOT) > height)
        player.release()
        await ada.call("ping")
    planet = ada.replica.zone.shape
    corners = planet.ground_points(np.arange(len(planet.patches))).reshape(-1, 3)
    top = corners[np.linalg.norm(corners, axis=1).argmax()]
    assert math.dist(planet.base(Vec(*top)), SPOT) < 0.75
    assert math.dist(planet.base(player.scene.brush.dab.point), SPOT) < 0.05
    player.press("Z", "Z")
    await player.until(lambda: not ada.replica.zone.shape.terrain)
    player.press("Y")
    await player.until(lambda: ada.ground_height(SPOT) > 1)


async def test_flattening_keeps_the_altitude_at_which_the_drag_began_in_the_2d_view(player):
    ada, _ = await brushing(player)
    await ada.sculpt(SPOT, "raise", 3, 1)
    player.press("M", "3", "PERIOD", "PERIOD")
    player.drag(SPOT, BESIDE)
    await player.shows("Level at +1.0 m")
    await player.until(lambda: ada.ground_height(BESIDE) == approx(1, abs=0.03))
    player.release()
    assert ada.ground_height(SPOT) == approx(1, abs=0.03)


async def test_a_gamepad_chooses_a_paint_and_its_size(player):
    ada, mode = await brushing(player)
    player.press_pad("left", "left", "leftshoulder", "x", "righttrigger")
    player.game.pad.release("righttrigger")
    assert mode.brush == Brush("snow", 2.5, 2)
    await player.until(lambda: ada.replica.zone.shape.terrain)
    middle = np.array([xyz(player.scene.brush.dab.point)])
    assert terrain.SURFACES[terrain.sampled(ada.replica.zone.shape.corners, middle)[1][0]] == "snow"


async def test_the_ring_is_red_with_the_reason_and_a_refused_stroke_says_nothing_in_the_chat(player, world):
    ada, mode = await brushing(player)
    bob = await world.join("bob")
    await bob.command("/visit moon")
    await bob.place("tree", SPOT)
    await until(lambda: ada.items)
    point_at(player, SPOT)
    await player.shows("a tree that belongs to bob")
    assert not player.scene.brush.allowed
    player.game.chat.warn = said = Mock()
    player.game.mouse.press("MOUSE_LEFT")
    await player.until(lambda: mode._refusal)
    await player.shows("a tree that belongs to bob")
    assert not (said.called or ada.replica.zone.shape.terrain)


async def test_a_room_and_a_friends_planet_say_why_not_and_lead_to_ones_own(player, world):
    await world.join("bob")
    ada, _ = await brushing(player, "bob")
    await player.shows("Only bob and those whom they trust")
    await ada.command("/home")
    await player.shows("only a planet has ground")
    await player.click_on("Go to my planet")
    await player.shows("Strength")
    assert ada.zone == "planet:ada"


async def test_a_dry_pit_leads_to_the_panel_with_the_water_on(player):
    ada, _ = await brushing(player, "ada")
    await ada.set_planet(water="off")
    player.press("2")
    player.press_pad("righttrigger")
    await player.shows("no water yet")
    player.press_pad("down")
    await player.click_on("Apply")
    await player.shows("Strength")
    assert ada.replica.zone.shape.water == -0.4


async def test_dabs_are_steady_on_a_slow_line_and_a_quick_drag_leaves_no_gap(context, world):
    from warpgarden_client.modes.ground.stroke import MAX_IN_FLIGHT, Stroke

    ada = await world.join("ada")
    await ada.command("/visit moon")
    planet, brush = ada.replica.zone.shape, Brush()

    def dabs_in_two_seconds(ping):
        dabs, answers, now = [], [], 0.0

        def submit(work, on_error, on_result):
            work.close()
            answers.append((now + ping, on_result))
            assert len(answers) <= MAX_IN_FLIGHT

        stroke = Stroke(ada, submit, planet, ahead(0, radius=20), lambda dab, refusal: dabs.append(dab))
        stroke.follow(planet, end := ahead(12, radius=20), brush.radius)
        for now in np.arange(0, 3, 1 / 40):
            while answers and answers[0][0] <= now:
                answers.pop(0)[1](None)
            stroke.is_held = now < 2
            stroke.advance(planet, brush, end, now)
        return dabs

    quick, slow, slower = map(dabs_in_two_seconds, (0, 0.2, 0.4))
    assert len(quick) == len(slow) == approx(30, abs=1) and len(slower) == approx(20, abs=1)
    assert sum(it.amount for it in slower) == approx(sum(it.amount for it in quick), rel=0.1)
    assert max(math.dist(a.point, b.point) for a, b in pairwise(slow)) < brush.radius
    assert math.dist(slow[-1].point, ahead(12, radius=20)) < 0.01
