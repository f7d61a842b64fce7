"""Playing pieces by the server's clock. A worker renders just ahead, so the audio thread only copies and fades."""

import logging
import math
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from ..mixer import RATE, Samples, ramp
from ..spatialization import StereoGain
from . import synthesiser
from .synthesiser import BLOCK

logger = logging.getLogger(__name__)

BLOCKS_AHEAD = 2
SILENT_GAIN = 0.002
MAX_ERROR_FRAMES = RATE // 80  # by which playing may stray from the clock, since the device keeps a time of its own
CHECK_FRAMES = RATE  # between two checks of that
FAR_FRAMES, FAR_CHECK_FRAMES = RATE // 8, RATE // 5  # an error so large, as after a stall, is put right so soon


class Level(NamedTuple):
    gains: StereoGain
    fade_seconds: float  # the time constant by which it gets there


class _Track:
    def __init__(self, level: Level) -> None:
        self.level = level
        self.blocks: Mapping[int, Future[Samples]] = {}
        self.gains: Samples = np.zeros(2, np.float32)  # only the audio thread sets these

    def samples(self, start: int, frames: int) -> Samples | None:
        """None if they are not rendered yet."""
        blocks, pieces = self.blocks, []
        for number in range(start // BLOCK, (start + frames - 1) // BLOCK + 1):
            if not (block := blocks.get(number)) or not block.done() or block.cancelled() or block.exception():
                return None
            at = start - number * BLOCK
            pieces.append(block.result()[max(at, 0) : at + frames])
        return np.concatenate(pieces)


class Playback:
    """A source for the mixer. Every piece has been repeating since time 0, so all who share a clock share a beat."""

    def __init__(self, clock: Callable[[], float], worker: Executor | None = None) -> None:
        self._clock, self._worker = clock, worker or ThreadPoolExecutor(1, "music")
        self._tracks: Mapping[str, _Track] = {}  # replaced and never changed, since the audio thread reads it
        self._position = 0  # the frame that plays next
        self._least_late, self._unchecked = math.inf, 0
        self._frames_off = 0  # frames in a row that were played far from their time

    def play(self, levels: Mapping[str, Level]) -> None:
        """Fade to these pieces, and fade any others out. Call it often, since it also has the next blocks rendered."""
        tracks = {name: it for name, it in self._tracks.items() if it.gains.max() > SILENT_GAIN}
        for name, track in tracks.items():
            track.level = levels.get(name) or track.level._replace(gains=StereoGain())
        for name, level in levels.items():
            if max(level.gains) > SILENT_GAIN:
                tracks[name] = track = self._tracks.get(name) or _Track(level)
                track.level = level
        now = round(self._clock() * RATE)
        # Playing may be a little behind the clock, so the block before is kept.
        kept = range(now // BLOCK - 1, now // BLOCK + BLOCKS_AHEAD + 1)
        for number in kept[1:]:
            for name, track in tracks.items():
                if number not in track.blocks:
                    block = self._worker.submit(_rendered, name, number)
                    track.blocks = {at: it for at, it in track.blocks.items() if at in kept} | {number: block}
        self._keep_only(tracks)

    def stop(self) -> None:
        """Render no more. The last blocks stay until the next `play`, so that the mixer can fade them out."""
        self._worker.submit(synthesiser.forget)

    def read(self, frames: int) -> Samples:
        was, start = self._position, self._synchronised(frames)
        self._position, mix = start + frames, np.zeros((frames, 2), np.float32)
        for track in self._tracks.values():
            if (samples := track.samples(start, frames)) is None:
                track.gains = np.zeros(2, np.float32)  # so that it fades in once they have come
                continue
            if was != start:
                old = track.samples(was, frames)
                samples = samples * ramp(0, 1, frames) + (0 if old is None else old * ramp(1, 0, frames))
            (wanted, fade_seconds), before = track.level, track.gains
            track.gains = before + (np.array(wanted, np.float32) - before) * -math.expm1(-frames / RATE / fade_seconds)
            mix += samples * ramp(before, track.gains, frames)
        return mix

    def _synchronised(self, frames: int) -> int:
        """The frame to play next. A device only ever asks late, so the read that was least so tells the time best."""
        late = round(self._clock() * RATE) - self._position
        self._frames_off = self._frames_off + frames if abs(late) > FAR_FRAMES else 0
        if abs(late) > BLOCK or self._frames_off > FAR_CHECK_FRAMES:
            self._least_late, self._unchecked, self._frames_off = math.inf, 0, 0
            return self._position + late
        self._least_late, self._unchecked = min(self._least_late, late), self._unchecked + frames
        if self._unchecked < CHECK_FRAMES:
            return self._position
        error, self._least_late, self._unchecked = int(self._least_late), math.inf, 0
        return self._position + (error if abs(error) > MAX_ERROR_FRAMES else 0)

    def _keep_only(self, tracks: Mapping[str, _Track]) -> None:
        before, self._tracks = self._tracks, tracks
        for name in before.keys() - tracks.keys():
            for block in before[name].blocks.values():
                block.cancel()


def _rendered(name: str, number: int) -> Samples:
    try:
        return synthesiser.render(name, number)
    except Exception:  # or it would stay in its future, which only the audio thread looks at
        logger.exception("The piece %s has failed.", name)
        raise
