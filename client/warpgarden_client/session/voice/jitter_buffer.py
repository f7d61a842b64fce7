"""Turning one speaker's packets, which arrive unevenly, into one for every 20 ms. It reads no clock.

A WebSocket neither loses nor reorders, so a missing packet is only late. Each frame that is made up for one therefore
adds 20 ms of delay, which is just what the line has shown that it needs. Skipping packets takes that away again.
"""

from collections import deque
from itertools import islice

from warpgarden_shared.protocol.voice import END, FRAME_SECONDS

LATE = b""  # in the place of a packet: the decoder is to make up a frame
MIN_DEPTH, MAX_DEPTH = 2, 10  # packets that are gathered before a voice starts
MAX_PACKETS = 16  # with more than this waiting, the oldest are thrown away
STALE_SECONDS = 0.5  # a packet that has waited longer is dropped
MAX_CONCEALED = 5  # after this many made-up frames in a row, the voice falls silent
CALM_FRAMES = 100  # after this many frames with packets to spare, the delay comes down by one packet
SURPLUS_FRAMES = 8  # after this many frames with far too many packets, it catches up
SKIP_EVERY = 3  # while it catches up, it skips a packet once in this many frames


class JitterBuffer:
    """One thread may `put` while another takes."""

    def __init__(self) -> None:
        self.depth = MIN_DEPTH  # it follows the line, and lasts from one sentence to the next
        self._packets: deque[tuple[float, bytes]] = deque(maxlen=MAX_PACKETS)  # with the time at which each arrived
        self._spares: deque[int] = deque(maxlen=CALM_FRAMES)  # how many were left after each of the latest frames
        self._is_playing = self._ran_dry = False
        self._concealed = self._since_skip = 0

    def put(self, packet: bytes, now: float) -> None:
        self._packets.append((now, packet))

    def take(self, now: float) -> tuple[bytes, ...]:
        """What the next 20 ms are made of: no packet for silence, or one, or two that are to be blended into one."""
        packets = self._packets
        while packets and (now - packets[0][0] > STALE_SECONDS or (packets[0][1] == END and not self._is_playing)):
            packets.popleft()
        if not (self._is_playing or self._starts(now)):
            return ()
        if not packets:
            return self._conceal()
        if (packet := packets.popleft()[1]) == END:
            self._is_playing, self._concealed = False, 0
            return ()
        self._deepen(self._concealed)
        self._concealed, self._since_skip = 0, self._since_skip + 1
        self._spares.append(len(packets))
        if self._since_skip >= SKIP_EVERY and packets and packets[0][1] != END and self._has_too_many():
            self._since_skip = 0
            self._spares = deque((it - 1 for it in self._spares), CALM_FRAMES)
            return packet, packets.popleft()[1]
        return (packet,)

    def _starts(self, now: float) -> bool:
        if not self._packets or now - self._packets[0][0] < (self.depth - 0.5) * FRAME_SECONDS:
            return False
        if self._ran_dry and len(self._packets) > self.depth + MAX_CONCEALED:  # it was a stall, and not a pause
            self._deepen(2)
        self._is_playing, self._ran_dry = True, False
        return True

    def _conceal(self) -> tuple[bytes, ...]:
        if self._concealed == MAX_CONCEALED:
            self._is_playing, self._ran_dry, self._concealed = False, True, 0
            return ()
        self._concealed += 1
        return (LATE,)

    def _deepen(self, frames: int) -> None:
        if frames:
            self.depth = min(self.depth + frames, MAX_DEPTH)
            self._spares.clear()

    def _has_too_many(self) -> bool:
        spares = self._spares
        if len(spares) == CALM_FRAMES and min(spares) > MIN_DEPTH:
            self.depth = max(min(self.depth, max(spares)) - 1, MIN_DEPTH)
            return True
        return len(spares) >= SURPLUS_FRAMES and min(islice(reversed(spares), SURPLUS_FRAMES)) > self.depth + 1
