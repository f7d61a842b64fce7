from random import Random

import pytest

from warpgarden_client.settings.bindings import ACTIONS, PRESETS, Bindings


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


def test_older_settings_keep_their_keys_and_the_actions_that_lose_theirs_get_spare_ones():
    older = {"forward": ("I",), "left": ("J",), "back": ("K",), "right": ("L",), "undo": ("P",), "wave": ("H",)}
    keys = Bindings(older)
    assert [keys.action(key, "building") for key in "JLP"] == ["left", "right", "undo"]
    assert [keys.label(it) for it in ("play", "join", "give_up", "restart")] == ["U", "F6", "F7", "G"]
    assert keys.action("F7", "walking") == "give_up"


@pytest.mark.parametrize("action", ["back", "wave", "grid"])
def test_a_key_that_a_player_has_bound_never_talks(action):
    keys = Bindings({action: ("K",)})
    assert "talk" not in (keys.action("K", "walking"), keys.action("K", "building"))
    assert keys.label("talk") == "U"


def test_taking_anothers_key_swaps_the_two():
    assert Bindings({}).rebound("jump", "B") == {"jump": ("B",), "build": ("SPACE",)}
