"""Voice on the game screen: the key that talks, the microphone's way to the session, and what shows who talks."""

import math
from collections.abc import Collection
from dataclasses import replace

from pyglm import glm

from ...modes.mode import Ask, Mode
from ...modes.panel import Panel
from ...render.scene import Scene
from ...session.session import Session, clock
from ...session.voice import Ear
from ...settings.settings import Preferences
from ...sound.speakers import Speakers
from ...sound.talkers import Talkers
from ...sound.transmitter import Transmitter
from ...ui.gui import Gui
from ...ui.hud import voice_hud
from ...ui.hud.course_hud import declare_notice
from ...ui.hud.voice_hud import Mark
from ...ui.theme import MARGIN, VOICE

NEAR_METRES = 8.0  # a player who comes this close brings up the hint
HINT_SECONDS, NOTE_SECONDS = 12.0, 4.0
HINT = "voice"  # in `hints_done`, once the player has been asked
QUESTION = (
    "Players near you will hear you while you hold {key}. A mark shows whenever you are sending, and nothing is "
    "stored.\n\nYou hear the others either way. Sound, in Settings, has more choices."
)


class VoiceControls:
    def __init__(self, session: Session, speakers: Speakers, preferences: Preferences, ask: Ask) -> None:
        self._session, self._speakers, self._preferences, self._ask = session, speakers, preferences, ask
        self._transmitter, self._talkers = Transmitter(session.voice.send, session.voice.finish), Talkers()
        self._held: set[str] = set()  # the keys that talk and are down
        # An open microphone starts muted in each world, since the player chose that setting among other people.
        self._is_muted = preferences.settings.talk == "open"
        self._has_focus = True
        self._note = ("", -math.inf)  # and the time at which it disappears
        self._hint, self._hint_seconds = "", HINT_SECONDS
        speakers.mixer.add(session.voice, "voices")
        session.voice.start()

    def close(self) -> None:
        self._transmitter.gate = "shut"
        self._speakers.microphone.remove_listener(self._transmitter.take)
        self._speakers.mixer.remove(self._session.voice)

    def press(self, key: str, *, may_ask: bool) -> None:
        talk = self._preferences.settings.talk
        if not self._is_allowed or talk == "push":
            self._held.add(key)
        elif talk == "open":
            self._is_muted ^= True
        elif may_ask:
            self._ask_to_turn_on()
        self._set_gate()

    def release(self, key: str) -> None:
        self._held.discard(key)
        self._set_gate()

    def interrupt(self) -> None:
        """Let go of the key at once, since the player has begun to type or has gone to another window."""
        self._held.clear()
        if self._transmitter.gate != "detecting":
            self._transmitter.gate = "shut"

    def set_focus(self, *, has_focus: bool) -> None:
        """Nothing is sent from behind another window, where the mark could not be seen."""
        self._has_focus = has_focus
        self.interrupt()
        self._set_gate()

    def update_scene(self, scene: Scene, now: float) -> Scene:
        session, settings, microphone = self._session, self._preferences.settings, self._speakers.microphone
        if settings.talk != "off" and self._is_allowed and not session.ended:
            microphone.add_listener(self._transmitter.take)
        else:
            microphone.remove_listener(self._transmitter.take)
        self._set_gate()
        session.voice.volumes = settings.player_volumes
        # The map does not turn as the player does, and a voice should come from the side on which it shows them.
        session.voice.ear = Ear((body := session.body).zone, body.eye, body.frame) if scene.map_camera else None
        voices = self._talkers.update(session.voice.levels, now)
        return replace(scene, voices=voices) if voices else scene

    def declare_talkers(self, gui: Gui, scene: Scene, tagged: Collection[str]) -> None:
        """List those who talk, unless their tags say so."""
        if names := sorted(it for it in scene.voices if it != self._session.name and it not in tagged):
            voice_hud.declare_talkers(gui, names)

    def declare_hint(self, gui: Gui, scene: Scene, top: float, seconds: float) -> float:
        """Say once in a session that there is voice, when there is someone to talk to. Return its lower edge."""
        settings = self._preferences.settings
        if self._hint_seconds <= 0 or settings.talk != "off" or HINT in settings.hints_done or not self._is_allowed:
            return top
        self._hint = self._hint or _reason_to_talk(scene)
        if not self._hint:
            return top
        self._hint_seconds -= min(seconds, 0.25)  # one slow frame must not use it up
        return declare_notice(gui, top, f"{self._hint}\nHold {self._key} to talk", VOICE, self._ask_to_turn_on)

    def declare_mark(self, gui: Gui, mode: Mode | None) -> None:
        """It keeps clear of a mode's widgets. Over a panel, or a menu in place of a mode, only the top is free."""
        if mark := self._mark():
            if mode is None or isinstance(mode, Panel):
                voice_hud.declare_mark(gui, mark, gui.size[1] - voice_hud.HEIGHT - MARGIN)
            else:
                voice_hud.declare_mark(gui, mark, max(mode.bottom_margin, 3 * MARGIN) + MARGIN)

    @property
    def _is_allowed(self) -> bool:
        return self._session.voice.problem is None

    @property
    def _why_unheard(self) -> str:
        voice, microphone = self._session.voice, self._speakers.microphone
        if (status := voice.status) is None:
            return voice.problem or "Voice is not connected."
        if self._speakers.check:
            return "You are testing your microphone."
        if status.is_muted:
            return "An admin has muted you."
        if microphone.is_missing:
            return "No microphone answers."
        return "Your microphone hears nothing." if microphone.is_dead else ""

    @property
    def _key(self) -> str:
        return self._preferences.shown_keys.talk_key

    def _mark(self) -> Mark | None:
        if self._held or self._transmitter.is_sending:
            if why := self._why_unheard:
                return voice_hud.unheard(why)
            if self._transmitter.is_sending:
                status = self._session.voice.status
                return voice_hud.sending(self._transmitter.loudness, status.party if status else ())
        if clock() < self._note[1]:
            return Mark(self._note[0])
        if self._preferences.settings.talk != "open" or not self._is_allowed or self._session.ended:
            return None
        if not self._has_focus:
            return Mark("Microphone shut until you come back")
        if self._speakers.check:
            return Mark("Microphone shut to others during the test")
        if not self._is_muted and (why := self._why_unheard):
            return voice_hud.unheard(why)
        key = self._preferences.shown_keys.label("talk")
        return Mark(f"Microphone shut · {key} opens" if self._is_muted else f"Microphone open · {key} shuts")

    def _set_gate(self) -> None:
        talk, transmitter = self._preferences.settings.talk, self._transmitter
        self._is_muted &= talk == "open"
        if talk == "off" or self._is_muted or self._speakers.check or not (self._has_focus and self._is_allowed):
            transmitter.gate = "shut"
        elif talk == "open":
            transmitter.gate = "detecting"
        elif self._held:
            transmitter.gate = "pushed"
        elif transmitter.gate != "released":
            transmitter.gate = "released" if transmitter.gate == "pushed" else "shut"

    def _ask_to_turn_on(self) -> None:
        preferences = self._preferences

        def turn_on() -> None:
            preferences.change(talk="push")
            self._note = (f"Hold {self._key} to talk", clock() + NOTE_SECONDS)

        preferences.mark_hint_done(HINT)
        self._ask("Turn your microphone on?", QUESTION.format(key=self._key), {"Turn on": turn_on, "No": lambda: None})


def _reason_to_talk(scene: Scene) -> str:
    """In a dark zone, even that someone is near is a secret."""
    if name := next(iter(scene.voices), None):
        return f"That is {name}'s voice."
    me = next((it.motion for it in scene.avatars if it.own), None)
    if me is None or scene.atlas[me.zone].cone:
        return ""
    others = (it for it in scene.avatars if it.motion.zone == me.zone and not (it.own or it.is_replay))
    near = (it.name for it in others if glm.distance(it.motion.pose.position, me.pose.position) < NEAR_METRES)
    return next((f"{name} is within earshot." for name in near), "")
