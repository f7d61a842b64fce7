"""The message that each client sends 30 times a second, read with no general decoder.

This knows one spelling of it, which is what Python's MessagePack writes. Any other is left to the protocol's codec, and
so is a value that is out of range, since the codec says what is wrong with it.
"""

import struct
from collections.abc import Callable
from typing import Final, final

from .state import MAX_PITCH, MAX_YAW, Command
from .step_validation import StepQueue
from .token_bucket import TokenBucket

_WHOLE_BINARY: Final = 0x82  # the first byte of a WebSocket frame
_MASKED: Final = 0x80  # in the second, with a length of up to 125. A mask of four bytes follows
_START: Final = b"\x93\x02\xa4step\x92"  # [2, "step", [number, command]]
_NUMBER_AT: Final = len(_START)
_UINT8: Final = 0xCC  # followed by the markers of 16, 32 and 64 bits
_ARRAY_OF_7: Final = 0x97
_DOUBLE: Final = 0xCB
_FALSE: Final = 0xC2  # followed by that of true
_COMMAND_SIZE: Final = 1 + 4 * 9 + 3
_unpack_axes: Final = struct.Struct(">xxdxdxdxd").unpack_from


@final
class StepReader:
    """Takes the steps straight out of what a player's socket has read, within the rate of their messages."""

    __slots__ = ("_messages", "_queue", "_unmask", "payload_bytes")

    def __init__(self, queue: StepQueue, messages: TokenBucket, unmask: Callable[[bytes, bytes], bytes]) -> None:
        self.payload_bytes = 0  # of the frames that the latest call took
        self._queue = queue
        self._messages = messages
        self._unmask = unmask

    def read(self, data: bytes, now: float) -> int:
        """`data` must start with a frame. Returns where the first frame starts that is not a whole step."""
        at = self.payload_bytes = 0
        while (start := at + 6) < len(data) and data[at] == _WHOLE_BINARY:
            length = data[at + 1] - _MASKED
            if not 0 < length < 126 or start + length > len(data):
                break
            command = read_step(self._unmask(data[start : start + length], data[at + 2 : start]))
            if command is None or not self._messages.take(now):
                break
            self._queue.receive(command)
            self.payload_bytes += length
            at = start + length
        return at


def read_step(data: bytes) -> Command | None:
    at = len(data) - _COMMAND_SIZE
    if at <= _NUMBER_AT or not data.startswith(_START) or data[at] != _ARRAY_OF_7:
        return None
    if not data[at + 1] == data[at + 10] == data[at + 19] == data[at + 28] == _DOUBLE:
        return None
    number = _number(data, at)
    run, jump, aiming = data[at + 37] - _FALSE, data[at + 38] - _FALSE, data[at + 39] - _FALSE
    if number < 0 or not 0 <= run | jump | aiming <= 1:
        return None
    axes: tuple[float, float, float, float] = _unpack_axes(data, at)
    forward, right, yaw, pitch = axes
    if not (abs(forward) <= 1 and abs(right) <= 1 and abs(yaw) <= MAX_YAW and abs(pitch) <= MAX_PITCH):  # nor NaN
        return None
    return Command(number, forward, right, yaw, pitch, run == 1, jump == 1, aiming == 1)


def _number(data: bytes, end: int) -> int:
    """The unsigned integer of up to 32 bits that fills the bytes up to `end`, or else -1."""
    marker, size, number = data[_NUMBER_AT], end - _NUMBER_AT - 1, 0
    if not size:
        return marker if marker < 0x80 else -1
    if not _UINT8 <= marker <= _UINT8 + 2 or size != 1 << (marker - _UINT8):
        return -1
    for at in range(_NUMBER_AT + 1, end):
        number = number << 8 | data[at]
    return number
