"""What each key does. Keys go by name, such as "W", "LSHIFT" or "MOUSE_LEFT"."""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from warpgarden_shared.gameplay.appearance import GESTURE_SECONDS

from .pad_bindings import PAD_LABELS

Context = Literal["always", "walking", "building"]
Keymap = Mapping[str, tuple[str, ...]]  # the names of the keys, by action


class Action(NamedTuple):
    """Something that a key can be bound to, with its default keys."""

    context: Context
    label: str
    keys: tuple[str, ...]


def _actions(context: Context, **rows: tuple[str, str]) -> dict[str, Action]:
    return {name: Action(context, label, tuple(keys.split())) for name, (label, keys) in rows.items()}


ACTIONS = {
    **_actions(
        "always",
        forward=("Forward", "W"),
        left=("Left", "A"),
        back=("Back", "S"),
        right=("Right", "D"),
        run=("Run", "LSHIFT RSHIFT"),
        jump=("Jump", "SPACE"),
        look_left=("Look left", "LEFT"),
        look_right=("Look right", "RIGHT"),
        look_up=("Look up", "UP"),
        look_down=("Look down", "DOWN"),
        chat=("Chat", "ENTER T"),
        talk=("Talk", "K"),
        command=("Command", "SLASH"),
        build=("Build", "B"),
        ground=("Shape the ground", "H"),
        planet=("Your planet", "N"),
        map=("Map", "M"),
        play=("Test or play a course", "P"),
        join=("Join a friend, next round", "J"),
        fine=("Fine and free", "LCTRL RCTRL"),
        menu=("Menu", "ESCAPE"),
        help=("List the keys", "F1"),
        screenshot=("Screenshot", "F2"),
        figures=("Frame time, ping", "F3"),
        camera=("Camera", "F5"),
        full_screen=("Full screen", "F11"),
    ),
    **_actions(
        "walking",
        first_portal=("First portal, throw", "MOUSE_LEFT"),
        second_portal=("Second portal", "MOUSE_RIGHT"),
        clear_portals=("Close my portals", "R"),
        use=("Use, pick up, sit", "E"),
        people=("Places and friends", "TAB"),
        courses=("Courses", "C"),
        restart=("Restart the course", "G"),
        give_up=("Give up the course", "L"),
        skip_hint=("Skip the hint", "BACKSPACE"),
        hide_hints=("Turn the hints off", "DELETE"),
        gestures=("Wheel of gestures", "Q MOUSE_MIDDLE"),
        **{it: (it.capitalize(), str(number)) for number, it in enumerate(GESTURE_SECONDS, start=1)},
    ),
    **_actions(
        "building",
        next_kind=("Next kind", "TAB"),
        search=("Search kinds", "F"),
        empty_hand=("Empty hand", "Q"),
        pick=("Pick the kind pointed at", "I"),
        grid=("Grid", "V"),
        joined=("Select joined", "G"),
        copy=("Copy", "C"),
        delete=("Delete", "DELETE BACKSPACE X"),
        link=("Link a gate", "L"),
        wire=("Wire tool", "R"),
        configure=("An item's settings", "E"),
        undo=("Undo", "Z"),
        redo=("Redo", "Y"),
        layouts=("Layouts", "O"),
        smaller=("Smaller brush", "BRACKETLEFT"),
        larger=("Larger brush", "BRACKETRIGHT"),
        weaker=("Weaker brush", "COMMA"),
        stronger=("Stronger brush", "PERIOD"),
        zoom_in=("Zoom in", "EQUAL PLUS NUM_ADD"),
        zoom_out=("Zoom out", "MINUS NUM_SUBTRACT"),
        back_to_me=("Camera back to me", "HOME"),
        storey_up=("A storey up", "PAGEUP"),
        storey_down=("A storey down", "PAGEDOWN"),
        cut_away=("Cut-away on, off", "END"),
        **{f"kind_{number}": (f"Kind {number}", str(number)) for number in range(1, 10)},
    ),
}

# Settings that are older than these actions may use their keys for something else. They then get a spare one.
_LATER_ACTIONS = (
    *("play", "join", "courses", "restart", "give_up"),
    *("wire", "configure", "pick", "ground", "planet", "talk"),
)
_SPARE_KEYS = ("H", "N", "U", "K", "I", "F6", "F7", "F8", "F9", "F10", "F4", "F12")

# AZERTY's top row gives these symbols without Shift. Its accented letters are named by keycode, so need no entry.
_AZERTY_DIGITS = {
    "1": "AMPERSAND",
    "3": "DOUBLEQUOTE",
    "4": "APOSTROPHE",
    "5": "PARENLEFT",
    "6": "MINUS",
    "8": "UNDERSCORE",
}
PRESETS: dict[str, Keymap] = {
    "QWERTY": {},
    "AZERTY": {
        **{
            name: (*it.keys, _AZERTY_DIGITS[it.keys[0]]) for name, it in ACTIONS.items() if it.keys[0] in _AZERTY_DIGITS
        },
        **{"forward": ("Z",), "left": ("Q",), "undo": ("W",), "empty_hand": ("A",), "command": ("SLASH", "COLON")},
        "gestures": ("A", "MOUSE_MIDDLE"),
        "zoom_out": ("PARENRIGHT", "NUM_SUBTRACT"),
        **{"smaller": ("DOLLAR",), "larger": ("ASTERISK",), "stronger": ("SEMICOLON",)},
    },
}

_LABELS = {
    **{"ESCAPE": "Esc", "SLASH": "/", "LSHIFT": "Shift", "RSHIFT": "Right Shift", "LCTRL": "Ctrl"},
    **{"RCTRL": "Right Ctrl", "MOUSE_LEFT": "Left click", "MOUSE_RIGHT": "Right click", "MOUSE_MIDDLE": "Middle click"},
    **{"LEFT": "←", "RIGHT": "→", "UP": "↑", "DOWN": "↓"},
    **{
        "BRACKETLEFT": "[",
        "BRACKETRIGHT": "]",
        "COMMA": ",",
        "PERIOD": ".",
        "DOLLAR": "$",
        "ASTERISK": "*",
        "SEMICOLON": ";",
    },
    **{"EQUAL": "+", "MINUS": "−", "PARENRIGHT": ")", "PAGEUP": "PgUp", "PAGEDOWN": "PgDn"},
}


class Bindings:
    """The default keys, with the player's changes applied. With `on_pad`, labels name a gamepad's buttons."""

    def __init__(self, changed: Keymap, *, on_pad: bool = False) -> None:
        self.on_pad = on_pad
        # A key that the player has chosen is taken from whatever had it by default.
        self._keys = {
            name: changed[name]
            if name in changed
            else tuple(key for key in action.keys if not any(key in changed[it] and _clash(name, it) for it in changed))
            for name, action in ACTIONS.items()
        }
        spare = [key for key in _SPARE_KEYS if not any(key in keys for keys in self._keys.values())]
        for name in _LATER_ACTIONS:
            if name not in changed and not self._keys[name] and spare:
                self._keys[name] = (spare.pop(0),)

    def action(self, key: str, context: Context) -> str | None:
        """Return the action that a key performs in that context, if any."""
        found = (name for name, keys in self._keys.items() if key in keys)
        return next((name for name in found if ACTIONS[name].context in ("always", context)), None)

    def label(self, action: str) -> str:
        """Return an action's first key, as it is shown to the player."""
        if self.on_pad and action in PAD_LABELS:
            return PAD_LABELS[action]
        key = next(iter(self._keys[action]), "none")
        return _LABELS.get(key) or key.replace("_", " ").capitalize()

    @property
    def talk_key(self) -> str:
        """For a sentence that says to hold it. A gamepad's label has that word already."""
        return self.label("talk").removeprefix("Hold ")

    def format_keys(self, text: str) -> str:
        """Replace each {action} in a text by the label of its key."""
        return text.format_map(self._labels)

    @cached_property
    def _labels(self) -> dict[str, str]:
        walk = " ".join(map(self.label, ("forward", "left", "back", "right")))
        return {name: self.label(name) for name in ACTIONS} | {"walk": walk} | (PAD_LABELS if self.on_pad else {})

    def rebound(self, action: str, key: str) -> Keymap:
        """Return the changes from the defaults after binding `key` to `action`.

        Another action that loses its only key gets the one that `action` had.
        """
        keys, spare = self._keys | {action: (key,)}, list(self._keys[action])
        for name in [name for name in ACTIONS if name != action and key in keys[name] and _clash(name, action)]:
            free = (it for it in spare if not any(it in keys[other] and _clash(name, other) for other in ACTIONS))
            keys[name] = tuple(it for it in keys[name] if it != key) or tuple(free)[:1]
        return {name: keys[name] for name in ACTIONS if keys[name] != ACTIONS[name].keys}


def _clash(first: str, second: str) -> bool:
    """Whether two actions can apply at the same time, and so cannot share a key."""
    contexts = {ACTIONS[first].context, ACTIONS[second].context}
    return len(contexts) == 1 or "always" in contexts
