"""The Sound screen: the volumes, the devices, and a check of the microphone."""

import math
from collections.abc import Callable
from functools import partial

from ...settings.settings import Talk
from ...sound.devices import Device
from ...sound.speakers import Speakers
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.slider import declare_slider
from ...ui.stepping import next_choice
from ...ui.theme import ALARM, CARD, GOLD, MARGIN, MUTED, ROW_HEIGHT, SHADE, Colour
from ..menu import Menu, Menus

WIDTH, PITCH, NOTE_HEIGHT = 600, ROW_HEIGHT + 6, 44
VOLUMES = {"Overall": "volume", "Voices": "voices_volume", "Effects": "effects_volume", "Music": "music_volume"}
VOLUME_STEPS = 20
METER_BARS, METER_DECIBELS = 20, 60  # its range, below full scale
METER_GREEN: Colour = (126, 206, 110, 255)
TALK_LABELS: dict[Talk, str] = {"off": "Off", "push": "Push to talk", "open": "Open microphone (needs headphones)"}
TALK_NOTES: dict[Talk, str] = {
    "off": "Your microphone stays closed. You still hear the others.",
    "push": "Players near you hear you while you hold {key}.",
    "open": "You are heard whenever you speak. Loudspeakers would echo to your friends.",
}
CHECK_NOTE = "The test listens for three seconds, and then plays your voice back to you alone."

Row = Callable[[Gui, Area], None]


class SoundMenu(Menu):
    def __init__(self, menus: Menus, speakers: Speakers) -> None:
        super().__init__(menus)
        self._speakers = speakers

    def declare(self, gui: Gui) -> None:
        rows = self._rows()
        inside = self.dialog.frame(gui, "Sound", WIDTH, 60 + len(rows) * PITCH + NOTE_HEIGHT, self.back, icon="sound")
        above = inside._replace(y=inside.y + NOTE_HEIGHT, height=inside.height - NOTE_HEIGHT)
        for declare_row, area in self.dialog.rows(gui, rows, above, PITCH):
            declare_row(gui, area)
        trouble = " ".join(self._speakers.troubles)
        note, ink = (trouble, GOLD) if trouble else (self._note(), MUTED)
        gui.text(note, inside.x, inside.y + NOTE_HEIGHT / 2, anchor_y=0.5, size=10, width=inside.width, ink=ink)

    def on_close(self) -> None:
        self._speakers.stop_check()

    def _rows(self) -> list[Row]:
        return [
            *(partial(self._declare_volume, label, key) for label, key in VOLUMES.items()),
            partial(self._declare_device, "Output", "output_device", self._speakers.output),
            partial(self._declare_device, "Microphone", "microphone", self._speakers.microphone),
            self._declare_talk,
            self._declare_check,
        ]

    def _note(self) -> str:
        if not (check := self._speakers.check):
            preferences = self.menus.preferences
            key = preferences.shown_keys.talk_key
            return f"{TALK_NOTES[preferences.settings.talk].format(key=key)}\n{CHECK_NOTE}"
        return "Say something. The meter should reach yellow." if check.seconds_left else "This is how you sound."

    def _declare_volume(self, label: str, key: str, gui: Gui, area: Area) -> None:
        volume = getattr(self.menus.preferences.settings, key)

        def move(place: int) -> None:
            if place / VOLUME_STEPS != volume:
                self.menus.preferences.change(**{key: place / VOLUME_STEPS})
                if key in ("volume", "effects_volume"):
                    self._speakers.play_sample()

        declare_slider(gui, area, label, f"{volume:.0%}", round(volume * VOLUME_STEPS), VOLUME_STEPS + 1, move)

    def _declare_device(self, label: str, key: str, device: Device, gui: Gui, area: Area) -> None:
        device.refresh_names()
        chosen, names = getattr(self.menus.preferences.settings, key), ["", *device.names]

        def choose(step: int) -> None:
            name = next_choice(names, chosen, step)
            self.menus.preferences.change(**{key: name})

        gui.stepper(label, chosen or "The system's choice", area, choose, wide=True)

    def _declare_talk(self, gui: Gui, area: Area) -> None:
        talk, choices = self.menus.preferences.settings.talk, list(TALK_LABELS)

        def choose(step: int) -> None:
            # It does not wrap round, so that one step back from Off never opens the microphone.
            self.menus.preferences.change(talk=choices[min(max(choices.index(talk) + step, 0), len(choices) - 1)])

        gui.stepper("Talking", TALK_LABELS[talk], area, choose, wide=True)

    def _declare_check(self, gui: Gui, area: Area) -> None:
        label, press = "Test the microphone", self._speakers.start_check
        if check := self._speakers.check:
            seconds = math.ceil(check.seconds_left)
            label, press = f"Listening… {seconds}" if seconds else "Playing it back…", self._speakers.stop_check
        button = gui.button(label, area._replace(width=area.width * 0.4), press, icon="microphone")
        meter = area._replace(x=button.right + MARGIN, width=area.right - button.right - MARGIN)
        _declare_meter(gui, meter, self._speakers.microphone.level)


def _declare_meter(gui: Gui, area: Area, level: float) -> None:
    lit = round(METER_BARS * (1 + 20 * math.log10(max(level, 1e-6)) / METER_DECIBELS))
    stride = area.width / METER_BARS
    for bar in range(METER_BARS):
        colour = ALARM if bar == METER_BARS - 1 else GOLD if bar >= METER_BARS * 0.7 else METER_GREEN
        place = Area(area.x + bar * stride, area.y + 4, stride - 3, area.height - 8)
        gui.rect(place, colour if bar < lit else CARD if level else SHADE, radius=3)
