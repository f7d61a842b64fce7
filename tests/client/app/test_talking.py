"""Voice in the whole window. The microphone's frames are handed in by the test, and go to a real server."""

from unittest.mock import Mock

import numpy as np
import pytest

from tests.client.app.test_without_typing import hands as hands
from tests.worlds import WORLD_TOML, teleport, until
from warpgarden_client.settings.settings import read_settings

VOWEL = (8000 * np.sin(np.arange(960) * np.pi / 96)).astype(np.int16)


@pytest.fixture
async def window(hands):
    voice = hands.game.voice
    voice._speakers, hands.router = hands.app._speakers, hands.app._router
    hands.microphone, hands.preferences = voice._speakers.microphone, hands.game._preferences
    await until(lambda: hands.game.session.voice.is_connected or hands.game.session.voice.problem)
    return hands


@pytest.fixture
def no_voice(folder):
    (folder / "world.toml").write_text(WORLD_TOML + "[voice]\nenabled = false\n")


def is_sent(window, frame=VOWEL):
    """Whether a fifth of a second is sent to its end, which the mark must agree with."""
    window.frame()
    transmitter = window.game.voice._transmitter
    send = transmitter._send
    for _ in range(10):
        transmitter._send = watched = Mock(wraps=send)
        for listener in window.microphone._listeners:
            listener(frame)
    transmitter._send = send
    assert watched.called == ("Talking" in window.frame())
    return watched.called


async def test_the_first_press_asks_and_then_the_key_talks_anywhere_but_in_a_text_box(window, key):
    router, game = window.router, window.game
    router.on_key_press(key.K, 0)
    assert not is_sent(window) and not window.microphone.is_wanted
    router.on_key_release(key.K, 0)
    await window.choose("Turn on")
    assert not is_sent(window) and read_settings().talk == "push"

    for arrange in (lambda: game.act("", "build"), game.features.places.open_panel, window.open_menu):
        arrange()
        router.on_key_press(key.K, 0)
        assert is_sent(window)
        router.on_key_release(key.K, 0)
        assert not is_sent(window)
    for letter in "IMSTUCK":
        router.on_key_press(getattr(key, letter), 0)
    assert not is_sent(window)

    router.on_key_press(key.ESCAPE, 0)
    for interrupt in (router.on_deactivate, lambda: router.on_key_press(key.T, 0)):
        router.on_activate()
        router.on_key_press(key.K, 0)
        assert is_sent(window)
        interrupt()
        assert not is_sent(window)
        router.on_key_press(key.K, 0)
        assert not is_sent(window)
        router.on_key_release(key.K, 0)

    was_open = []
    game.autosave = Mock(save_before_leaving=lambda: was_open.append(window.microphone.is_wanted))
    window.app._leave()
    assert was_open == [False]


async def test_a_gamepad_builds_with_a_tap_and_talks_with_a_hold(window, monkeypatch):
    window.preferences.change(talk="push")
    window.pad("back")
    assert window.game.has_build_camera
    monkeypatch.setattr("warpgarden_client.input.long_press.HOLD_SECONDS", 0)
    window.router._on_gamepad_button("back", True)
    assert is_sent(window)
    window.router._on_gamepad_button("back", False)
    assert not is_sent(window) and window.game.has_build_camera


async def test_an_open_microphone_is_shut_by_the_key_and_says_when_it_is_muted(world, window, key):
    window.preferences.change(talk="open")
    assert not is_sent(window, VOWEL // 1000)
    assert is_sent(window)
    window.router.on_key_press(key.K, 0)
    assert not is_sent(window) and "Microphone shut · K opens" in window.texts
    window.router.on_key_press(key.K, 0)
    await world.order("/deop ada")
    await world.order("/mute ada")
    await window.until(lambda: "Nobody can hear you. An admin has muted you." in window.texts)


async def test_an_open_microphone_is_shut_on_entering_a_world(window, key):
    window.preferences.change(talk="open")
    (earlier := window.game.voice).close()
    window.game.voice = type(earlier)(window.game.session, earlier._speakers, window.preferences, Mock())
    assert not is_sent(window, VOWEL // 1000) and not is_sent(window) and "Microphone shut · K opens" in window.texts
    window.router.on_key_press(key.K, 0)
    assert is_sent(window)


async def test_nobody_else_hears_the_microphones_test_and_it_ends_under_another_menu(window, key):
    window.preferences.change(talk="open")
    window.open_menu()
    await window.choose("Sound", "Test the microphone")
    window.router.on_key_press(key.F1, 0)
    assert not is_sent(window, VOWEL // 1000) and not is_sent(window)
    assert "Microphone shut to others during the test" in window.texts
    window.preferences.change(talk="push")
    window.router.on_key_press(key.K, 0)
    assert not is_sent(window) and "Nobody can hear you. You are testing your microphone." in window.texts
    window.preferences.change(talk="off")
    window.frame()
    for listener in window.microphone._listeners * 150:
        listener(VOWEL)
    window.frame()
    assert not window.microphone.is_wanted


async def test_where_voice_is_off_the_key_says_so_and_opens_nothing(no_voice, window, key):
    window.preferences.change(talk="push")
    window.router.on_key_press(key.K, 0)
    assert "Nobody can hear you. The host has turned voice off in this world." in window.frame()
    assert not window.microphone.is_wanted


async def test_a_friend_is_heard_anywhere_listed_and_turned_down(world, window):
    ada, bob = window.game.session, await world.join("bob")
    await teleport(world, bob, ada.zone, *ada.position)
    await window.until(lambda: "bob is within earshot.\nHold K to talk" in window.texts)
    for one, other in ((ada, "bob"), (bob, "ada")):
        await one.command(f"/trust {other}")
    await bob.command("/home")
    await bob.voice.ready()
    bob.voice.party = True
    window.open_menu()
    await window.choose("Party", "Hear friends anywhere", "Close")

    def is_listed():
        bob.voice.send(VOWEL)
        return ada.voice.read(960).any() and "bob" in window.frame()

    await window.until(is_listed)
    window.game.features.places.open_panel()
    await window.choose("…")
    await window.until(lambda: "Voice" in window.texts)
    window.widgets[window.widget("Voice")[0]].adjust(-1)
    window.frame()
    assert ada.voice.volumes == read_settings().player_volumes == {"bob": 0.75}
