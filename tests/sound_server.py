"""A PulseAudio of the test's own, whose null sinks stand in for loudspeakers, and their monitors for microphones."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from unittest.mock import patch

import numpy as np

from tests.conftest import require


class SoundServer:
    def __init__(self, process):
        self.process, self._modules = process, {}

    def plug(self, name):
        """Add the output device of that name, and the microphone "Monitor of NAME" that hears it."""
        options = f"sink_name={name} sink_properties=device.description={name} rate=48000 format=float32le norewinds=1"
        self._modules[name] = self.control("load-module", "module-null-sink", *options.split()).strip()

    def unplug(self, name):
        self.control("unload-module", self._modules.pop(name))

    def control(self, *words):
        return subprocess.run(["pactl", *words], capture_output=True, text=True, check=True, timeout=10).stdout

    @contextmanager
    def recording(self, name):
        """Yield a function that returns what the device has played so far, of shape (frames, 2)."""
        command = f"parec --device={name}.monitor --rate=48000 --channels=2 --format=float32le --latency-msec=100"
        with TemporaryFile() as file, subprocess.Popen(command.split(), stdout=file) as recorder:

            def so_far():
                size = os.fstat(file.fileno()).st_size // 8 * 8
                return np.frombuffer(os.pread(file.fileno(), size, 0), np.float32).reshape(-1, 2)

            try:
                yield so_far
            finally:
                recorder.kill()


@contextmanager
def sound_server(*devices):
    """Meanwhile, this process and those that it starts make sound, and can reach no other server or sound card."""
    require([it for it in ("pulseaudio", "pactl") if not shutil.which(it)], "pulseaudio pulseaudio-utils")
    with TemporaryDirectory() as folder:  # a socket's path must be short
        socket = Path(folder, "socket")
        ours = {"PULSE_SERVER": f"unix:{socket}", "PULSE_COOKIE": f"{folder}/cookie", "ALSA_CONFIG_PATH": os.devnull}
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm", "--realtime=no"]
        command += ["-L", f"module-native-protocol-unix socket={socket} auth-anonymous=1"]
        home = {"PATH": os.environ["PATH"], "HOME": folder, "XDG_RUNTIME_DIR": folder}
        with (
            patch.dict(os.environ, ours, WARPGARDEN_SILENT=""),
            subprocess.Popen(command, env=home, stderr=subprocess.DEVNULL) as process,
        ):
            try:
                while not socket.exists():
                    assert process.poll() is None, "PulseAudio did not start"
                    time.sleep(0.01)
                server = SoundServer(process)
                for name in devices:
                    server.plug(name)
                yield server
            finally:
                process.kill()
