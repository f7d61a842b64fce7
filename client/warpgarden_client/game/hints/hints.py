"""The hints that lead a newcomer through the first minutes: which one is next, and the card that shows it.

Each goes for good once the player has done what it says, in any order, or has skipped it.
"""

from collections.abc import Callable
from functools import partial

from ...render.scene import Scene
from ...session.session import Session
from ...settings.hints_done import HINTS, hints_left, switched
from ...settings.settings import Preferences
from ...ui.gui import Callback, Gui
from ...ui.hud.hint_card import declare_hint, declare_praise
from ...ui.hud.waypoint import declare_waypoint
from .hint_steps import PRAISE, HintSteps

PRAISE_SECONDS, LAST_WORD_SECONDS = 4.0, 10.0
ALL_DONE = "That was the last hint. Now {build} builds whatever you like."
TURNED_OFF = "Settings, in the menu, brings the hints back."


class Hints:
    def __init__(self, session: Session, preferences: Preferences, play_sound: Callable[[str], None]) -> None:
        self._session, self._preferences, self._play_sound = session, preferences, play_sound
        self._steps: HintSteps | None = None  # while there are hints left
        self._praise, self._praise_seconds, self._owes_chime = "", 0.0, False
        self._is_shown = False

    def update(self, seconds: float) -> None:
        """Record what the player has done since the last frame."""
        self._is_shown = False
        if not (left := self._left):
            self._steps = None
            return
        self._steps = self._steps or HintSteps(self._session)
        for name in self._steps.done(left, seconds):
            self.complete(name)

    def complete(self, name: str) -> None:
        """For what only the menus know of. Nothing happens if that hint has gone already."""
        if name in self._left:
            self._preferences.mark_hint_done(name)
            self._say(f"✓ {PRAISE[name]}")
            self._owes_chime = True

    def act(self, action: str) -> bool:
        """Handle an action, and return whether it was for the hint on the screen."""
        if not (self._is_shown and self._left and action in ("skip_hint", "hide_hints")):
            return False
        if action == "skip_hint":
            self._preferences.mark_hint_done(self._left[0])
            self._say("")
        else:
            self._preferences.change(hints_done=switched(self._preferences.settings.hints_done))
            self._praise, self._praise_seconds = TURNED_OFF, PRAISE_SECONDS
        return True

    def declare(self, gui: Gui, scene: Scene, top: float, seconds: float, *, is_building: bool) -> float:
        """Declare the hint under `top`, and return the y of its lower edge. Praise waits until it can be seen."""
        keys = self._preferences.shown_keys
        if self._steps and (left := self._left):
            self._is_shown = True
            words, point, label = self._steps.step(left[0], on_pad=keys.on_pad, is_building=is_building)
            if point is not None:
                is_still = self._preferences.settings.reduced_motion
                declare_waypoint(gui, scene, self._session.zone, point, keys.format_keys(label), is_still=is_still)
            progress = [name not in left for name in HINTS]
            top = declare_hint(gui, top, keys.format_keys(words), progress, self._buttons(is_building))
        if self._praise and self._praise_seconds > 0:
            self._praise_seconds -= min(seconds, 0.25)  # one slow frame, as on arriving, must not use it up
            top = declare_praise(gui, top, keys.format_keys(self._praise))
            if self._owes_chime:
                self._owes_chime = False
                self._play_sound("checkpoint")
        return top

    @property
    def _left(self) -> list[str]:
        return hints_left(self._preferences.settings.hints_done)

    def _buttons(self, is_building: bool) -> dict[str, Callback]:
        """A builder's keys do other things, but a builder's mouse is free. A gamepad turns hints off in Settings."""
        keys, labels = self._preferences.shown_keys, {"skip_hint": "Skip", "hide_hints": "No hints"}
        shown = ["skip_hint"] * (not is_building) if keys.on_pad else labels
        return {f"{keys.label(it)}  " * (not is_building) + labels[it]: partial(self.act, it) for it in shown}

    def _say(self, praise: str) -> None:
        if self._left:
            self._praise, self._praise_seconds = praise, PRAISE_SECONDS
        else:
            self._praise, self._praise_seconds = f"{praise}\n{ALL_DONE}".strip(), LAST_WORD_SECONDS
