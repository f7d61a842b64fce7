"""The parts of the interface that need no window."""

from random import Random

import pytest

from tests.worlds import fire_at, refused
from warpgarden_client.game.hints import HINTS, Hints
from warpgarden_client.input.move_look import MoveLook
from warpgarden_client.session.controls import Controls
from warpgarden_client.settings.bindings import ACTIONS, PRESETS, Bindings
from warpgarden_client.settings.settings import Preferences, Settings, read_settings
from warpgarden_client.ui.completion import Vocabulary, suggestions
from warpgarden_client.ui.text_input import TextInput


def keys_of(keymap):
    return {name: keymap.get(name, action.keys) for name, action in ACTIONS.items()}


def is_unambiguous(keymap):
    bindings = Bindings(keymap)
    return all(
        bindings.action(key, context) == name
        for name, keys in keys_of(keymap).items()
        for key in keys
        for context in ("walking", "building")
        if ACTIONS[name].context in ("always", context)
    )


@pytest.mark.parametrize("preset", PRESETS)
def test_no_key_ever_does_two_things(preset):
    random, keymap = Random(1), PRESETS[preset]
    used = sorted({key for keys in keys_of(keymap).values() for key in keys})
    for _ in range(100):
        assert is_unambiguous(keymap)
        action, key = random.choice(list(ACTIONS)), random.choice(used)
        keymap = Bindings(keymap).rebound(action, key)
        assert keys_of(keymap)[action] == (key,)


def test_taking_anothers_key_swaps_the_two():
    assert Bindings({}).rebound("jump", "B") == {"jump": ("B",), "build": ("SPACE",)}


def test_a_change_keeps_the_rest_of_the_file_and_a_broken_file_is_not_overwritten(saves):
    saves.mkdir()
    (file := saves / "settings.toml").write_bytes(
        b'\xef\xbb\xbf# mine\r\n[keys]\r\njump = "j"\r\n[cone]\r\nangle = 45\r\n'
    )
    preferences = Preferences(read_settings())
    preferences.change(volume=0.2, name="Даша")
    assert read_settings() == preferences.settings and "# mine" in file.read_text(encoding="utf-8")
    assert (preferences.settings.cone.angle, preferences.keys.action("J", "walking")) == (45, "jump")
    file.write_text("volume = ")
    preferences.change(volume=0.5)
    assert (preferences.settings.volume, file.read_text()) == (0.5, "volume = ") and "TOML" in preferences.save_error


@pytest.mark.parametrize(
    ("text", "cause"), [('keys.forwards = "W"', "nearest is forward"), ("keys.jump = 3", "keys.jump")]
)
def test_a_wrong_binding_is_named(saves, text, cause):
    saves.mkdir()
    (saves / "settings.toml").write_text(text)
    with refused("invalid", cause):
        read_settings()


def test_sensitivity_and_inverted_y_apply_to_the_mouse():
    def turn(**settings):
        move_look = MoveLook(controls := Controls(), Preferences(Settings(**settings)))
        controls.aim(0, 0)
        move_look.move_mouse(100, 100)
        return controls.yaw, controls.pitch

    assert (turn(), turn(sensitivity=2.0, invert_y=True)) == ((-15, 15), (-30, -30))


@pytest.mark.parametrize(
    ("typed", "lines"),
    [
        ("hello", []),
        ("/v", ["/visit "]),
        ("/W", ["/w ", "/weather "]),
        ("/visit M", ["/visit moon ", "/visit Mina "]),
        ("/w ", ["/w Mina ", "/w 민지 "]),
        ("/w Mina ho", ["/w Mina ho"]),
        ("/weather c", ["/weather clear ", "/weather cloudy "]),
        ("/load my p", ["/load my porch"]),
    ],
)
def test_commands_and_their_words_are_completed(typed, lines):
    usages = ["/visit ZONE", "/weather [ZONE] clear|cloudy", "/w NAME TEXT...", "/load NAME"]
    words = Vocabulary([(usage, "") for usage in usages], ["Mina", "민지"], ["moon"], ["my porch"])
    assert [it.line for it in suggestions(typed, words)] == lines


def test_an_entry_edits_at_its_caret_composes_accents_and_keeps_its_length():
    text_input = TextInput(6, "caf!")
    text_input.move(-1)
    for piece in ("e", "\u0301", "\r", "s and more"):
        text_input.type(piece)
    assert text_input.text == "cafés!"
    text_input.erase(-1)
    text_input.erase(1)
    assert (text_input.text, text_input.caret) == ("café", 4)


async def test_each_hint_goes_once_it_is_done_and_stays_gone(world):
    ada = await world.join("ada")
    hints = Hints(ada, Preferences(read_settings()))
    assert "W A S D" in hints.text(0)
    await ada.walk(0.2)
    seen = [hints.text(2), hints.text(0)][1:]
    await fire_at(ada, 1, (20, 2, 0))
    await fire_at(ada, 0, (0, 2, -20))
    for deed in (ada.call("ping"), ada.walk(1.6, run=True), ada.command("/home"), ada.place("chair", (2, 0, 2))):
        await deed
        seen += [hints.text(0), hints.text(0)][1:]
    await ada.command("/save snug")
    hints.text(0)
    assert [text.split()[0] for text in seen] == ["2/6", "3/6", "4/6", "5/6", "6/6"]
    assert read_settings().hints_done == tuple(HINTS) and Hints(ada, Preferences(read_settings())).text(0) == ""
