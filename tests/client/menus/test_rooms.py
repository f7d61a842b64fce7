"""The panel of rooms in the smallest window, worked by a gamepad alone against a real server."""

import asyncio
import importlib
import sys
from itertools import combinations
from unittest.mock import Mock, patch

import pytest

from tests.worlds import until
from warpgarden_client.settings.settings import Preferences, Settings


class Panel:
    def __init__(self, context, game):
        if sys.platform == "linux":
            importlib.import_module("pyglet.window.xlib")  # which pyglet.input takes for granted, even offscreen
        from warpgarden_client.app.event_router import EventRouter
        from warpgarden_client.menus.menu import Menus

        self.game, self.gui = game, game._gui
        self.gui.fit((480, 360))
        self.menus = Menus(self.gui, Preferences(Settings()))
        self.router = EventRouter(context, self.menus, Mock())
        self.router.game = game

    async def open(self):
        from warpgarden_client.menus.rooms import RoomsMenu

        self.menus.show(menu := RoomsMenu(self.menus, self.game))
        await until(lambda: self.frame() and menu.rooms is not None)

    def frame(self):
        """Draw one, and return its texts, each with its area."""
        self.game.calls.poll()
        texts, text = {}, self.gui.text

        def noting(words, *arguments, **options):
            texts[words] = area = text(words, *arguments, **options)
            return area

        with patch.object(self.gui, "text", noting):
            if self.menus.top:
                self.menus.top.declare(self.gui)
        self.gui.draw()
        texts.pop("", None)
        for words, area in texts.items():
            assert area.x >= 0 and area.y >= 0 and area.right <= 480 and area.top <= 360, words
        for (one, a), (other, b) in combinations(((it, area.grown(-6)) for it, area in texts.items()), 2):
            assert a.right <= b.x or b.right <= a.x or a.top <= b.y or b.top <= a.y, (one, other)
        return texts

    async def shows(self, words):
        return await until(lambda: next((area for it, area in self.frame().items() if words in it), None))

    def press(self, *buttons):
        for button in buttons:
            self.frame()
            self.router.gamepads.on_button_press(None, button)
            self.router.gamepads.on_button_release(None, button)

    async def focus(self, words):
        from warpgarden_client.ui.gui import _focusable

        middle = (await self.shows(words)).middle
        for _ in range(20):
            if self.gui.focus in [at for at, it in enumerate(_focusable(self.gui._drawn)) if it.area.contains(*middle)]:
                return
            self.press("down")
        pytest.fail(f"the pad never reaches {words}")

    async def choose(self, words):
        await self.focus(words)
        self.press("a")
        await asyncio.sleep(0)

    async def closes(self):
        await until(lambda: not self.frame())


@pytest.fixture
async def panel(context, game):
    return Panel(context, game)


async def test_a_gamepad_makes_links_visits_resizes_renames_and_deletes_a_room(panel):
    me, coins = panel.game.session, panel.game.session.coins
    await panel.open()
    await panel.choose("Make a room…")
    await panel.focus("Width")
    panel.press("left", "left")
    await panel.choose("Make “den”")
    await panel.shows("12 × 6 × 16 m · 0 items")
    await panel.choose("Put a gate")
    await panel.closes()
    assert (me.zone, [it.leads_to for it in me.portals.values() if it.zone == "lab"]) == ("lab", ["room:ada/den"])

    await panel.open()
    await panel.choose("den")
    await panel.choose("Go there")
    await panel.closes()
    assert me.zone == "room:ada/den"

    await panel.open()
    await panel.choose("den")
    await panel.choose("Put a gate")
    await panel.shows("You are in that room")
    await panel.choose("Resize…")
    await panel.focus("Depth")
    panel.press("left")
    await panel.choose("Resize it")
    await panel.shows("cut off the gate")
    await panel.focus("Depth")
    panel.press("right", "right")
    await panel.choose("Resize it")
    await panel.shows("12 × 6 × 18 m · 1 item")
    assert me.replica.zone.shape.size == (12, 6, 18)

    await panel.choose("Rename…")
    await panel.choose("Suggest")
    await panel.choose("Call it “workshop”")
    await panel.choose("Delete…")
    assert me.zone == "room:ada/workshop"
    panel.press("b")
    await panel.choose("Delete…")
    await panel.choose("Yes, delete it")
    await panel.shows("You have no rooms")
    assert (me.zone, me.coins) == ("home:ada", coins - 25)


async def test_twenty_long_names_are_paged_and_refusals_are_shown(panel):
    for number in range(20):
        await panel.game.session.call("make_room", f"{number:02}{'W' * 22}", (64, 64, 64))
    await panel.open()
    for _ in range(3):
        await panel.choose("›")
    await panel.choose("19W")
    await panel.choose("Rename…")
    panel.router.on_text("my den")
    await panel.choose("Call it")
    await panel.shows("with no spaces")
    panel.press("b", "b")
    await panel.choose("Make a room…")
    await panel.choose("Make “den”")
    await panel.shows("at most 20 rooms")
