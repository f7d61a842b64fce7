"""A real window and game, given the events that pyglet makes on macOS, in its order."""

import importlib
import sys

import pytest

from tests.worlds import until
from warpgarden_client.settings.settings import Preferences, Settings


@pytest.fixture
def window(context, game):
    if sys.platform == "linux":
        importlib.import_module("pyglet.window.xlib")  # which pyglet.input takes for granted, even offscreen
    from warpgarden_client.app.event_router import EventRouter
    from warpgarden_client.app.hotkeys import Hotkeys
    from warpgarden_client.menus.menu import Menus
    from warpgarden_client.window.cocoa_events import CocoaEvents

    class RetinaWindow(CocoaEvents, type(context)):
        """As pyglet's own on macOS, it is made in points, and gives its size in pixels."""

        scale = 2.0

        def get_size(self):
            return 2 * self._width, 2 * self._height

        def set_exclusive_mouse(self, exclusive=True):
            self.has_mouse = exclusive

    window, preferences = RetinaWindow(64, 48), Preferences(Settings())
    window._enable_event_queue = False  # as in the main loop
    hotkeys = Hotkeys(window, game._gui, preferences, list)
    window.router = EventRouter(window, Menus(game._gui, preferences), hotkeys)
    window.router.game = game
    window.push_handlers(window.router)
    yield window
    window.close()
    context.switch_to()


def press(window, symbol, text):
    window.dispatch_event("on_text", text)
    window.dispatch_event("on_key_press", symbol, 0)


async def test_the_key_that_opens_the_chat_is_not_typed_and_the_next_is_though_they_overlap(window, game, key):
    press(window, key.T, "t")
    window.dispatch_event("on_text", "t")  # a repeat
    press(window, key.H, "h")
    window.dispatch_event("on_key_release", key.T, 0)
    press(window, key.I, "i")
    window.dispatch_event("on_text", "i")
    window.dispatch_event("on_draw")
    assert game.chat.draft.text == "hii"


async def test_what_an_input_method_hands_over_with_enter_is_sent(window, game, key):
    press(window, key.ENTER, "\r")
    window.dispatch_event("on_key_release", key.ENTER, 0)
    press(window, key.ENTER, "你好")
    await until(lambda: ("ada", "你好") in game.session.chat)


async def test_a_cyrillic_letter_walks_by_its_place(window, game):
    from warpgarden_client.window.cocoa_events import symbol_at

    press(window, symbol_at(0x0D), "ц")
    press(window, symbol_at(0x21), "х")  # which is no letter on a US keyboard
    assert game.move_look.is_held("forward")


async def test_the_mouse_stays_free_after_switching_away_and_back(window, game):
    game.mouse.press("MOUSE_LEFT")
    window.router.update_capture()
    assert window.has_mouse
    window.dispatch_event("on_deactivate")
    window.router.update_capture()
    window.set_exclusive_mouse(True)  # as pyglet does, just before it says so
    window.dispatch_event("on_activate")
    window.router.update_capture()
    assert not window.has_mouse


async def test_the_view_turns_as_far_with_a_button_held_as_without(window, game):
    game.mouse.press("MOUSE_LEFT")
    window.router.update_capture()
    window.dispatch_event("on_mouse_motion", 0, 0, 200, 0)
    assert game.session.controls.yaw == pytest.approx(-15)
    window.dispatch_event("on_mouse_drag", 0, 0, -100, 0, 1, 0)
    assert game.session.controls.yaw == pytest.approx(0)


async def test_leaving_full_screen_gives_the_window_its_old_size(window):
    window.screen.restore_mode = lambda: None
    window.set_fullscreen(True)
    window.set_fullscreen(False)
    assert window.get_size() == (128, 96)


async def test_a_trackpads_fractions_add_up_to_pages_and_to_whole_turns(window, game):
    from warpgarden_client.menus.menu import Menu

    def swipe():
        for _ in range(25):
            window.dispatch_event("on_mouse_scroll", 0, 0, 0, -0.1)

    game.press("B")
    before = game.modes.build._state.hand.yaw
    swipe()
    assert game.modes.build._state.hand.yaw - before == -2 * 15
    menus = window.router._menus
    menus.push(Menu(menus))
    swipe()
    assert menus.top.dialog._page == 3


async def test_a_text_box_selects_copies_cuts_and_pastes_by_keys(window, game, key):
    clipboard, box, router = [], game.chat.draft, window.router
    window.set_clipboard_text, window.get_clipboard_text = clipboard.append, lambda: clipboard[-1]
    game.chat.open("one two three")
    router.on_text_motion_select(key.MOTION_PREVIOUS_WORD)
    router.on_key_press(key.X, key.MOD_ACCEL)
    router.on_text_motion(key.MOTION_BEGINNING_OF_LINE)
    router.on_key_press(key.V, key.MOD_ACCEL)
    assert box.text == "threeone two "
    router.on_key_press(key.DELETE, key.MOD_CTRL)
    router.on_key_press(key.A, key.MOD_CTRL | key.MOD_ALT)  # AltGr
    assert (box.text, box.selected) == ("three two ", "")
    router.on_key_press(key.A, key.MOD_ACCEL)
    router.on_key_press(key.C, key.MOD_ACCEL)
    router.on_text_motion(key.MOTION_BACKSPACE)
    assert (box.text, clipboard) == ("", ["three", "three two "])


async def test_the_mouse_selects_by_a_drag_and_by_a_double_click(window, game, monkeypatch):
    gui, box, router = game._gui, game.chat.draft, window.router
    monkeypatch.setattr("warpgarden_client.app.text_editing.clock", lambda: 0)
    router._move_cursor = lambda x, y: setattr(gui, "pointer", (x, y))
    game.chat.open("one two three")
    game.chat.declare(gui, 0, 500, 0)
    gui.draw()

    def after(text):
        return gui.width_of(text) + 2, 10

    router.on_mouse_press(*after("on"), 1, 0)
    router.on_mouse_drag(*after("one two t"), 1, 0, 1, 0)
    router.on_mouse_release(*after("one two t"), 1, 0)
    assert box.selected == "e two t"
    for _ in range(2):
        router.on_mouse_press(*after("one t"), 1, 0)
    assert box.selected == "two"
