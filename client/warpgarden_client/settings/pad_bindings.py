"""What each of a gamepad's buttons does. They go by pyglet's names."""

_ALWAYS = {"a": "jump", "leftstick": "run", "start": "menu", "back": "build", "up": "play"}

# A pad has no cursor and no wheel, so building has some actions that no key has.
PAD_ACTIONS = {
    "walking": {
        **_ALWAYS,
        **{"righttrigger": "first_portal", "lefttrigger": "second_portal", "b": "clear_portals", "x": "use"},
        **{"y": "camera", "leftshoulder": "run", "rightshoulder": "gestures"},
        **{"down": "give_up", "left": "courses", "right": "join", "rightstick": "skip_hint"},
    },
    "building": {
        **_ALWAYS,
        **{"righttrigger": "click", "lefttrigger": "empty_hand", "b": "undo", "x": "configure", "y": "wire"},
        **{"leftshoulder": "turn_left", "rightshoulder": "turn_right", "rightstick": "delete"},
        **{"left": "previous_kind", "right": "next_kind", "down": "next_category"},
    },
}
PAD_BRUSH_ACTIONS = {
    **_ALWAYS,
    **{"righttrigger": "click", "lefttrigger": "redo", "b": "undo", "x": "weaker", "y": "stronger"},
    **{"leftshoulder": "smaller", "rightshoulder": "larger"},
    **{"left": "previous_kind", "right": "next_kind", "down": "planet", "up": "ground"},
}
# While the build camera is in use nobody jumps, and holding that button gives these instead.
PAD_VIEW_ACTIONS = {
    **{"rightshoulder": "zoom_in", "leftshoulder": "zoom_out"},
    **{"up": "storey_up", "down": "storey_down", "left": "cut_away", "right": "back_to_me"},
}
# The buttons run out, so these actions are in lists: More in the pause menu, and build mode's tools.
MORE_ACTIONS = (
    "build",
    "map",
    "camera",
    "people",
    "ground",
    "clear_portals",
    "screenshot",
    "help",
    "figures",
    "full_screen",
    "hide_hints",
)
LISTED_BUILD_ACTIONS = ("search", "copy", "joined", "link", "grid", "fine")
TALK_BUTTON = "back"  # while it is held. A tap still builds
MENU_KEYS = {
    "a": "ENTER",
    "b": "ESCAPE",
    "start": "ESCAPE",
    "leftshoulder": "PAGEUP",
    "rightshoulder": "PAGEDOWN",
    **{it: it.upper() for it in ("up", "down", "left", "right")},
}

_BUTTON_LABELS = {
    **{"righttrigger": "RT", "lefttrigger": "LT", "rightshoulder": "RB", "leftshoulder": "LB"},
    **{"rightstick": "R3", "leftstick": "L3", "up": "Pad ↑", "down": "Pad ↓", "left": "Pad ←", "right": "Pad →"},
}
PAD_LABELS = {
    action: _BUTTON_LABELS.get(button, button.capitalize())
    for actions in (PAD_BRUSH_ACTIONS, *PAD_ACTIONS.values())
    for button, action in actions.items()
}
PAD_LABELS |= {action: f"A + {_BUTTON_LABELS[button]}" for button, action in PAD_VIEW_ACTIONS.items()}
PAD_LABELS["talk"] = f"Hold {TALK_BUTTON.capitalize()}"
PAD_LABELS["people"] = PAD_LABELS["give_up"]  # outside a course, there is nothing to give up
PAD_LABELS |= {"walk": "Left stick", "restart": PAD_LABELS["play"]}  # playing a course that one is in restarts it
