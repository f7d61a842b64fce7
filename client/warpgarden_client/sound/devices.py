"""The output device and the microphone, through miniaudio.

Any call to a sound server may block for good, so each device is opened and closed by a daemon thread of its own. The
window only says what it wants, and reads how things stand.
"""

import ctypes
import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from functools import cache
from typing import Any, ClassVar, NamedTuple

import miniaudio
import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.protocol.voice import FRAME_SAMPLES

from .mixer import RATE, Mixer

logger = logging.getLogger(__name__)

# The mixer may be about 25 ms late. PulseAudio buffers one period however many are asked for, and the others all.
OUTPUT_PERIOD_MS, OUTPUT_PERIODS = (40, 2) if sys.platform == "linux" else (20, 2)
CAPTURE_PERIOD_MS, CAPTURE_PERIODS = 20, 10  # what is captured waits only while we are late, so room costs no delay
POLL_SECONDS = 1.0  # between two checks of whether a device still runs, or has come back
MISSING_SECONDS = 2.0  # with no callback, before the player is told
DEAD_SECONDS = 2.5  # of exact silence, after which a microphone counts as muted
EXIT_SECONDS = 0.5  # that the game waits for a device to close
LEVEL_DECAY = 0.85  # in each frame, so that a meter which is drawn less often misses no peak

# Without miniaudio's null backend, which would pass for a device.
_BACKENDS = [miniaudio.Backend[it] for it in ("WASAPI", "COREAUDIO", "PULSEAUDIO", "ALSA")]

Listener = Callable[[NDArray[np.int16]], object]


class _Format(NamedTuple):
    kind: Any  # miniaudio's class
    samples: miniaudio.SampleFormat
    channels: int
    period_ms: int
    periods: int


class Device:
    """Keeps the chosen device open while it is wanted. While that one is away, the system's default stands in."""

    _FORMAT: ClassVar[_Format]

    def __init__(self) -> None:
        self.is_running = False
        self.is_missing = False  # it is wanted, and has not run for a while
        self.absent = ""  # the name of the chosen device, while the default stands in for it
        self._chosen, self._wants_names, self._is_closed = "", False, False
        self._callbacks = self._callbacks_seen = 0
        self._quiet_seconds = 0.0
        self._identities: dict[str, Any] = {}  # by name
        self._woken, self._thread = (
            threading.Event(),
            threading.Thread(target=self._keep_open, name="sound", daemon=True),
        )

    @property
    def is_wanted(self) -> bool:
        return True

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the devices to choose from, once `refresh_names` has been called."""
        return tuple(self._identities)

    def update(self, chosen: str, seconds: float) -> None:
        """Call it in each frame, with the name of the device to use, or "" for the system's default."""
        if os.environ.get("WARPGARDEN_SILENT"):
            return
        if chosen != self._chosen:
            self._chosen = chosen
            self._woken.set()
        if not self._thread.ident and (self.is_wanted or self._wants_names):
            self._thread.start()
        seen, self._callbacks_seen = self._callbacks_seen, self._callbacks
        # One long frame proves nothing, since the machine may have been asleep.
        is_quiet = self.is_wanted and seen == self._callbacks_seen
        self._quiet_seconds = self._quiet_seconds + min(seconds, MISSING_SECONDS / 4) if is_quiet else 0.0
        self.is_missing = self._quiet_seconds >= MISSING_SECONDS
        self.is_running = self.is_wanted and (not is_quiet or (self.is_running and not self.is_missing))

    def refresh_names(self) -> None:
        """Have `names` brought up to date within a second."""
        self._wants_names = True

    def close(self) -> None:
        self._is_closed = True
        self._woken.set()
        if self._thread.ident:
            self._thread.join(EXIT_SECONDS)

    def _keep_open(self) -> None:
        _silence_alsa()
        while not self._is_closed:
            found = self._find()
            if self.is_wanted:
                try:
                    self._run(found)
                    continue
                except miniaudio.MiniaudioError as error:
                    logger.debug("A sound device did not open: %s", error)
            self._wait_without_device()

    def _run(self, found: dict[str, Any]) -> None:
        """Return once the device has stopped calling back, or is no longer the one to use."""
        identity = found.get(name := self._chosen)
        kind, form, channels, period_ms, periods = self._FORMAT
        # In two steps, since one that fails to open would keep its connection to the sound server until a collection.
        with closing(kind.__new__(kind)) as device:
            device.__init__(form, channels, RATE, period_ms, identity, periods, _BACKENDS, app_name="Warpgarden")
            self.absent = name if identity is None else ""
            stream = self._stream()
            next(stream)
            device.start(stream)
            while True:
                callbacks, since = self._callbacks, time.monotonic()
                self._wait()
                if self._is_closed or not self.is_wanted or name != self._chosen:
                    return
                if callbacks == self._callbacks and time.monotonic() - since >= POLL_SECONDS / 2:
                    return
                if (name in self._find()) != (identity is not None):
                    return

    def _wait(self) -> None:
        self._woken.wait(POLL_SECONDS)
        self._woken.clear()

    def _wait_without_device(self) -> None:
        """Pass the time until the next try."""
        self._wait()

    def _find(self) -> dict[str, Any]:
        """Return the devices' identities by name. It asks the system only if they are of use."""
        if self._wants_names or (self._chosen and self.is_wanted):
            self._wants_names = False
            with suppress(miniaudio.MiniaudioError, UnicodeDecodeError):  # one busy device fails the whole list
                self._identities = {it["name"]: it["id"] for it in self._list(miniaudio.Devices(_BACKENDS))}
        return self._identities

    def _list(self, devices: miniaudio.Devices) -> Any:
        raise NotImplementedError

    def _stream(self) -> Generator[Any, Any, None]:
        """What miniaudio's thread drives."""
        raise NotImplementedError


class Output(Device):
    _FORMAT = _Format(miniaudio.PlaybackDevice, miniaudio.SampleFormat.FLOAT32, 2, OUTPUT_PERIOD_MS, OUTPUT_PERIODS)

    def __init__(self, mixer: Mixer) -> None:
        super().__init__()
        self._mixer = mixer

    def _wait_without_device(self) -> None:
        start = time.monotonic()
        for done in range(0, round(POLL_SECONDS * RATE), FRAME_SAMPLES):
            self._mixer.skip(FRAME_SAMPLES)
            if self._woken.wait(start + (done + FRAME_SAMPLES) / RATE - time.monotonic()):
                break
        self._woken.clear()

    def _list(self, devices: miniaudio.Devices) -> Any:
        return devices.get_playbacks()

    def _stream(self) -> Generator[bytes, int, None]:
        frames = yield b""
        while True:
            self._callbacks += 1
            frames = yield self._mixer.read(frames).tobytes()


class Microphone(Device):
    """It is open only while it has a listener."""

    _FORMAT = _Format(miniaudio.CaptureDevice, miniaudio.SampleFormat.SIGNED16, 1, CAPTURE_PERIOD_MS, CAPTURE_PERIODS)

    def __init__(self) -> None:
        super().__init__()
        self._listeners: tuple[Listener, ...] = ()
        self._level, self._has_heard, self._frames = 0.0, False, 0

    @property
    def is_wanted(self) -> bool:
        return bool(self._listeners)

    @property
    def level(self) -> float:
        """The recent peak, from 0 to 1."""
        return self._level if self.is_running else 0.0

    @property
    def is_dead(self) -> bool:
        """Whether it has only ever given exact silence, as one does that is muted, or that macOS has not allowed."""
        return self.is_running and not self._has_heard and self._frames * FRAME_SAMPLES > DEAD_SECONDS * RATE

    def add_listener(self, listener: Listener) -> None:
        """It is called on the audio thread, with each 20 ms of mono samples."""
        if listener not in self._listeners:
            self._listeners = (*self._listeners, listener)
            self._woken.set()

    def remove_listener(self, listener: Listener) -> None:
        if listener in self._listeners:
            self._listeners = tuple(it for it in self._listeners if it != listener)
            self._woken.set()

    def _list(self, devices: miniaudio.Devices) -> Any:
        return devices.get_captures()

    def _stream(self) -> Generator[None, Any, None]:
        waiting = np.zeros(0, np.int16)
        while True:
            waiting = np.concatenate((waiting, np.frombuffer((yield), np.int16)))
            self._callbacks += 1
            while len(waiting) >= FRAME_SAMPLES:
                frame, waiting = waiting[:FRAME_SAMPLES], waiting[FRAME_SAMPLES:]
                self._level = max(max(int(frame.max()), -int(frame.min())) / 2**15, self._level * LEVEL_DECAY)
                self._has_heard, self._frames = self._has_heard or self._level > 0, self._frames + 1
                for listener in self._listeners:
                    listener(frame)


@cache
def _silence_alsa() -> object:
    """Where there is no sound card, ALSA prints a page of errors at each try. The cache keeps the handler alive."""
    handler = ctypes.CFUNCTYPE(None)(lambda: None)
    with suppress(OSError):
        ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(handler)
    return handler
