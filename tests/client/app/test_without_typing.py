"""The whole window, worked by a mouse alone or by a gamepad alone."""

import asyncio
import importlib
import re
import sys
from pathlib import Path
from unittest.mock import Mock, patch

import pytest

from tests.processes import PATIENCE
from tests.worlds import configure, refused, running, until
from warpgarden_client.settings import pad_bindings
from warpgarden_client.settings.bindings import ACTIONS
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.appearance import GESTURE_SECONDS

PAGE = (Path(__file__).parents[3] / "docs/reference/commands.md").read_text(encoding="utf-8")
WAYS = dict(re.findall(r"^\| (`/.*?) \| (.+) \|$", PAGE.partition("### Without typing")[2], re.MULTILINE))
SIZE = (960, 540)


def _reads(shown, words):
    """A long label may be cut short."""
    return shown.startswith(words) or (len(shown) > 10 and shown[-1] == "…" and words.startswith(shown[:-1]))


class Hands:
    """They find a widget by its words. With `on_pad`, it must be one that the d-pad can come to."""

    def __init__(self, app, player):
        self.app, self.player, self.game, self.gui, self.on_pad = app, player, player.game, player.gui, False
        self.texts = {}

    def frame(self):
        self.texts, text, begin_modal = {}, self.gui.text, self.gui.begin_modal

        def noting(words, *arguments, **options):
            self.texts[words.removeprefix("• ")] = area = text(words, *arguments, **options)
            return area

        with patch.multiple(self.gui, text=noting, begin_modal=lambda: (self.texts.clear(), begin_modal())):
            self.app._draw()
        return self.texts

    async def until(self, condition):
        for _ in range(PATIENCE * 200):
            self.frame()
            if found := condition():
                return found
            await asyncio.sleep(0.002)
        return pytest.fail(f"The window shows {list(self.texts)}")

    async def settle(self):
        """Until every call has been answered."""
        while calls := self.game.calls._pending:
            await asyncio.wait(calls)
            self.game.calls.poll()

    def pad(self, *buttons):
        for button in buttons:
            for is_down in (True, False):
                self.app._router._on_gamepad_button(button, is_down)

    def widget(self, words):
        """Its place in the order of focus."""
        for area in (self.texts[it] for it in sorted(self.texts, key=len) if _reads(it, words)):
            if found := [at for at, it in enumerate(self.widgets) if it.area.contains(*area.middle)]:
                return found[-1:]
        return []

    @property
    def widgets(self):
        from warpgarden_client.ui.gui import _focusable

        return _focusable(self.gui._drawn)

    async def choose(self, *labels):
        for words in labels:
            self.work(*await self.until(lambda words=words: self.widget(words)))

    def work(self, widget):
        if self.on_pad:
            self.steer_to(widget)
            self.pad("a")
        else:
            area, router = self.widgets[widget].area, self.app._router
            assert area.x >= 0 and area.y >= 0 and area.right <= SIZE[0] and area.top <= SIZE[1]
            router.update_capture()
            router.on_mouse_press(*area.middle, 1, 0)
            router.on_mouse_release(*area.middle, 1, 0)

    def steer_to(self, widget):
        reached = [self.gui.focus]
        for start in reached:
            is_stepper = start is not None and start < len(self.widgets) and self.widgets[start].adjust
            for arrow in ("up", "down") if is_stepper else ("up", "down", "left", "right"):
                self.gui.focus = start
                if start == widget:
                    return
                self.pad(arrow)
                reached += [self.gui.focus] * (self.gui.focus not in reached)
        pytest.fail(f"The d-pad cannot come to widget {widget} among {list(self.texts)}")

    def open_menu(self):
        self.app._menus.show()
        self.game.modes.switch(self.game.modes.walk)
        self.pad("start") if self.on_pad else self.app._router._press("ESCAPE")

    async def write(self, text):
        """On the keyboard that is on the screen, with the d-pad and A."""
        from warpgarden_client.ui.pad_keyboard import KEYS

        await self.until(lambda: "Erase" in self.texts)
        keyboard = self.app._router.pad_typing._keyboard
        for letter in text:
            row, column = next((at, keys.index(letter)) for at, keys in enumerate(KEYS) if letter in keys)
            self.pad(*["down"] * ((row - self.gui.focus) % (len(KEYS) + 1)))
            self.pad(*["right"] * ((column - int(keyboard._share * len(KEYS[row]))) % len(KEYS[row])))
            self.frame()
            self.pad("a")


@pytest.fixture
async def world(folder):
    configure(folder, "limits.commands_per_second = 1000\nlimits.chat_per_second = 1000")
    async with running(folder) as world:
        yield world


@pytest.fixture
async def hands(context, world, player):
    if sys.platform == "linux":
        importlib.import_module("pyglet.window.xlib")  # which pyglet.input takes for granted, even offscreen
    from warpgarden_client.app import app as module

    game, window = player.game, Mock(scale=1.0, width=SIZE[0], height=SIZE[1], get_size=lambda: SIZE)
    window.get_framebuffer_size = window.get_size
    with (
        patch.multiple(module, Gui=lambda window: player.gui, Renderer=lambda settings: game._renderer),
        patch.multiple("warpgarden_client.game.game", draw_scene=Mock(return_value=set()), draw_minimap=Mock()),
        patch.object(player.gui._batch, "draw"),
        patch("warpgarden_client.input.keyboard.allow_input_method"),
        patch.object(game, "_soundscape", Mock(**{"update.return_value": ()})),
    ):
        app = module._App(window, game._preferences, "ada", Mock())
        app._router.game, app._attempt, game._pause = game, Mock(for_friends=()), app._pause
        game.features.commands._services.ask.side_effect = app._ask
        await world.order("/op ada")
        await until(lambda: game.session.builder.admin)
        yield Hands(app, player)


@pytest.fixture
def ran(world):
    """The commands that came to their handlers, each with its words and the code of any refusal."""
    commands, ran = world.server.slash.commands, {}

    def noting(name, handler):
        async def handle(player, *words):
            try:
                reply = "Done." if name in ("addcourses", "invitation") else await handler(player, *words)
            except Refused as refusal:
                ran[name] = (words, refusal.code)
                raise
            ran[name] = (words, None)
            return reply

        return handle

    commands.update({name: it._replace(handler=noting(name, it.handler)) for name, it in commands.items()})
    return ran


async def test_every_command_has_a_way_in_the_reference_and_its_buttons_are_there(world, hands):
    assert {name for names in WAYS for name in re.findall(r"`/(\w+)", names)} == set(world.server.slash.commands)
    await world.join("bob")
    hands.on_pad, opened = True, None
    for way in sorted(it for it in WAYS.values() if it.startswith("**")):
        *steps, last = re.findall(r"\*\*(.+?)\*\*", way.replace("› a player", "**bob**"))
        if steps != opened:
            hands.open_menu()
            await hands.choose(*(opened := steps))
        hands.steer_to(*await hands.until(lambda last=last: hands.widget(last)))


async def test_a_gamepad_runs_every_command_from_its_form(world, hands, ran):
    ada, hands.on_pad = hands.game.session, True
    await world.join("bob")
    for line in ("/room den", "/home", "/save hut", "/share hut", "/visit ada"):
        await ada.command(line)
    hands.open_menu()
    await hands.choose("Commands")
    listing, rows = hands.game.mode, {}
    hands.frame()
    for command in ada.welcome.commands:  # the list is gone through once, since it is slow to draw
        if not hands.widget(command.usage):
            await hands.choose("For admins") if command.admin > listing._shows_admins else hands.pad("rightshoulder")
            hands.frame()
        hands.steer_to(*hands.widget(command.usage))
        rows[command.usage.split()[0][1:]] = hands.widgets[hands.gui.focus].on_click
    for open_form in rows.values():
        hands.game.modes.switch(listing)
        open_form()
        hands.frame()
        for row, argument in enumerate(hands.game.mode._arguments):
            if not (argument.is_optional or argument.value.text):
                await fill_in(hands, row)
        await hands.choose("Do it")
        await hands.settle()
        if hands.app._menus.top:  # a question
            hands.frame()
            hands.work(0)
            await hands.settle()
    assert set(rows) - set(ran) == {"help", "save", "load", "share"}  # which the client runs
    out_of_place = {"restart", "giveup", "publish", "fireworks", "gather", "seek", "roomgate"}  # alone in a room
    assert {name for name, (_, code) in ran.items() if code == "invalid"} <= out_of_place
    assert ran["rollback"] == (("bob", "5"), None) and ran["unshare"] == (("hut",), None)
    assert ran["w"] == (("bob", "a"), None) and ada.layouts_saved == 2


async def fill_in(hands, row):
    """With the first that is offered, or else with a letter."""
    hands.frame()
    hands.work(row)
    if not hands.game.text_input:
        await hands.settle()
        hands.frame()
        if "There is none to choose from." not in hands.texts:
            return hands.work(0)
        await hands.choose("Search, or write")
    await hands.write("a")
    hands.pad("start")
    return await hands.choose("Use “a”") if hands.frame() and hands.widget("Use “a”") else None


@pytest.mark.parametrize("on_pad", [False, True], ids=["mouse", "gamepad"])
async def test_an_owner_sets_house_rules_and_an_admin_bans_after_a_question(world, hands, ran, on_pad):
    ada, bob, hands.on_pad = hands.game.session, await world.join("bob"), on_pad
    hands.open_menu()
    await hands.choose("I'm stuck")
    await hands.until(lambda: "unstuck" in ran)
    hands.open_menu()
    await hands.choose("House rules", "Keep out", "Forbid saving")
    await hands.until(lambda: hands.game.mode._rules == (False, True, False))
    with refused("forbidden", "closed"):
        await bob.command("/visit ada")
    with refused("forbidden", "Only admins"):
        await bob.call("members")
    hands.open_menu()
    await hands.choose("Admin", "bob", "Ban", "Cancel", "Mute", "Mute")
    await hands.until(lambda: "Unmute" in hands.texts)
    assert "ban" not in ran
    await hands.choose("Ban", "Ban")
    await hands.until(lambda: bob.ended)
    assert await ada.call("members", "B") == ((("bob", False, False, True, True),), (("bob", ""),))
    await hands.choose("Close", "Bans", "Lift the ban")
    await hands.until(lambda: "Nobody is banned." in hands.texts)


async def test_a_gamepad_writes_in_the_chat_and_in_a_menus_box(world, hands):
    bob, hands.on_pad = await world.join("bob"), True
    hands.open_menu()
    await hands.choose("Chat")
    hands.frame()
    hands.pad("lefttrigger")
    await hands.write("hix")
    hands.pad("x", "y", "lefttrigger")
    await hands.write("1")
    hands.pad("start")
    await until(lambda: ("ada", "Hi :") in bob.chat)
    hands.open_menu()
    await hands.choose("Your rooms", "Make a room")
    assert "Erase" not in hands.frame()
    await hands.choose("Type a name")
    await hands.write("den")
    await hands.choose("Done", "Make “den”")
    await hands.choose("Go there")
    await hands.until(lambda: hands.game.session.zone == "room:ada/den")


async def test_every_action_that_has_a_key_has_a_way_on_a_gamepad(hands):
    sticks = {"forward", "left", "back", "right", "look_left", "look_right", "look_up", "look_down"}
    by_another = {*GESTURE_SECONDS, *(f"kind_{it}" for it in range(1, 10)), "chat", "command", "pick", "layouts"}
    listed = {*pad_bindings.MORE_ACTIONS, *pad_bindings.LISTED_BUILD_ACTIONS}
    assert set(ACTIONS) - set(pad_bindings.PAD_LABELS) - sticks - by_another - listed == set()
    hands.on_pad = True
    hands.open_menu()
    await hands.choose("More", "Build")
    hands.frame()
    hands.pad("x")
    await hands.choose("Fine and free")
    assert hands.game.modes.build._state.is_fine
    hands.frame()
    hands.pad("x")
    await hands.choose("Search kinds")
    await hands.write("bed")
    hands.pad("start")
    assert hands.game.modes.build._state.hand.kind.name == "bed"


async def test_the_menu_leads_straight_to_photo_mode(hands):
    hands.open_menu()
    await hands.choose("Take photos")
    await hands.until(lambda: any("take a picture" in it for it in hands.texts))
