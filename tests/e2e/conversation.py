"""Two real windows with a sound server between them. espeak-ng speaks into ada's microphone, and bob listens."""

import subprocess
from contextlib import contextmanager
from typing import Any, NamedTuple

from tests.e2e.desktop import Desktop, desktop
from tests.e2e.watching import joined
from tests.processes import PATIENCE, hosting, succeed
from tests.sound_server import sound_server

WORLD = "[zones.lab]\nsize = [16, 6, 40]\n[zones.cellar]\nsize = [8, 4, 8]\n"
SETTINGS = 'volume = 1.0\neffects_volume = 0.0\nmusic_volume = 0.0\nquality = "low"\nminimap = false\n'
DEVICES = {
    "ada": 'microphone = "Monitor of mouth"\noutput_device = "unheard"\n',
    "bob": 'output_device = "ears"\n',
}


class Conversation(NamedTuple):
    ada: Desktop
    bob: Desktop
    sound: Any
    host: Any  # a scripted admin
    run: Any  # runs one of the host's calls

    def put(self, name, zone, *feet):
        self.run(self.host.command(f"/tp {name} {zone} {' '.join(map(str, feet))}"))

    def speak(self, words):
        """Return once the words are out."""
        speech = subprocess.run(["espeak-ng", "--stdout", words], capture_output=True, check=True).stdout
        player = ["paplay", "--device=mouth", "--latency-msec=200"]
        subprocess.run(player, input=speech, check=True, timeout=PATIENCE)

    @property
    def open_microphones(self):
        """The recordings that the game has asked the sound server for."""
        return self.sound.control("list", "source-outputs").count('application.name = "Warpgarden"')


@contextmanager
def conversation(folder, size=(640, 360)):
    (folder / "world.toml").write_text(WORLD)
    for name, devices in DEVICES.items():
        (folder / name).mkdir()
        (folder / name / "settings.toml").write_text(SETTINGS + devices)

    def running(screen, name):
        return screen.running("join", address, "--name", name, WARPGARDEN_SAVES=folder / name)

    with (
        sound_server("unheard", "mouth", "ears") as sound,
        desktop(*size) as ada,
        desktop(*size) as bob,
        hosting(folder) as (_, address),
        joined(address, "host") as (host, run),
        running(ada, "ada"),
        running(bob, "bob"),
    ):
        succeed("console", "/op host", "--world", folder)
        talk = Conversation(ada, bob, sound, host, run)
        talk.put("bob", "lab", 0, 0, 0)
        yield talk
