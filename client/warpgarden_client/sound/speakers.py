"""The window's sound: the mixer, its devices, and the effects that are playing."""

import random
from collections.abc import Callable, Iterable

from ..settings.settings import Settings
from .devices import Microphone, Output
from .effects import Clip
from .microphone_check import MicrophoneCheck
from .mixer import Mixer
from .music.playback import Playback
from .spatialization import Sound, StereoGain

MAX_EFFECTS = 10  # at once
RAIN_PITCHES = (1.0, 0.93)  # a loop for each ear, so that rain is all around

NO_OUTPUT = "There is no sound, since no output device answers. It comes back when one does."
NO_MICROPHONE = "No microphone answers. Plug one in, and check that your system lets Warpgarden use it."
DEAD = "Your microphone hears nothing. It may be muted, or your system may not let Warpgarden use it."


class Speakers:
    def __init__(self) -> None:
        self.mixer = Mixer()
        self.output, self.microphone = Output(self.mixer), Microphone()
        self.check: MicrophoneCheck | None = None  # while one listens or plays back
        self._effects: list[tuple[Sound, Clip]] = []
        self._rain: list[Clip] = []
        self._music: Playback | None = None
        self._told: set[str] = set()

    @property
    def troubles(self) -> list[str]:
        """What is wrong with the devices now, in sentences for the player."""
        output, microphone = self.output, self.microphone
        troubles = [
            f"“{it.absent}” is not plugged in, so the system's choice is used."
            for it in (output, microphone)
            if it.is_running and it.absent
        ]
        checks = ((NO_OUTPUT, output.is_missing), (NO_MICROPHONE, microphone.is_missing), (DEAD, microphone.is_dead))
        return troubles + [words for words, applies in checks if applies]

    def take_new_troubles(self) -> list[str]:
        """Return each trouble once. Only one with the output is told again, if it comes back after sound has."""
        new = [it for it in self.troubles if it not in self._told]
        self._told.update(new)
        if self.output.is_running:
            self._told.discard(NO_OUTPUT)
        return new

    def update(self, settings: Settings, seconds: float) -> None:
        """Call it in each frame, in the menus too."""
        self.mixer.volumes = {
            "effects": settings.volume * settings.effects_volume,
            "music": settings.volume * settings.music_volume,
            "voices": settings.volume * settings.voices_volume,
        }
        self.output.update(settings.output_device, seconds)
        self.microphone.update(settings.microphone, seconds)
        if check := self.check:
            check.update()
            if check.has_ended or (self.output.is_missing and not check.seconds_left):
                self.stop_check()

    def start_check(self) -> None:
        self.check = self.check or MicrophoneCheck(self.microphone, self.mixer)

    def stop_check(self) -> None:
        if self.check:
            self.check.stop()
        self.check = None

    def play(
        self, sounds: Iterable[Sound], rain: StereoGain, gains_now: Callable[[Sound], StereoGain] | None = None
    ) -> None:
        """Start these sounds, set the rain's gains, and give each sound that is playing its `gains_now`."""
        self._effects = [(sound, clip) for sound, clip in self._effects if not clip.has_ended]
        if not (self.output.is_running and self.mixer.volumes["effects"]):
            sounds, rain = (), StereoGain()
        if gains_now:
            for sound, clip in self._effects:
                clip.gains = gains_now(sound)
        for sound in sounds:
            if len(self._effects) < MAX_EFFECTS:
                variation = random.uniform(0.88, 1.12) if sound.name.startswith("step") else 1.0  # no two are alike
                self._effects.append((sound, clip := Clip(sound.name, sound.gains, sound.pitch * variation)))
                self.mixer.add(clip, "effects")
        self._set_rain(rain)

    def play_sample(self) -> None:
        """Let the player hear how loud the effects are."""
        if self.output.is_running:
            self.mixer.add(Clip("place", StereoGain(0.7, 0.7)), "effects")

    def set_music(self, music: Playback | None) -> None:
        if music is not self._music:
            if self._music:
                self.mixer.remove(self._music)
                self._music.stop()
            if music:
                self.mixer.add(music, "music")
            self._music = music

    def close(self) -> None:
        self.microphone.close()
        self.output.close()

    def _set_rain(self, gains: StereoGain) -> None:
        if max(gains) < 0.005:
            while self._rain:
                self.mixer.remove(self._rain.pop())
            return
        if not self._rain:
            self._rain = [Clip("rain", StereoGain(), pitch, loops=True) for pitch in RAIN_PITCHES]
            for clip in self._rain:
                self.mixer.add(clip, "effects")
        self._rain[0].gains, self._rain[1].gains = StereoGain(left=gains.left), StereoGain(right=gains.right)
