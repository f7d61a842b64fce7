"""What a player is holding and where they look, gathered into one command a tick."""

from typing import NamedTuple

from warpgarden_shared.geometry import wrapped
from warpgarden_shared.movement import MAX_PITCH, Command


class Keys(NamedTuple):
    forward: float = 0.0
    right: float = 0.0
    run: bool = False
    jump: bool = False


class Controls:
    """Set from any thread; read by the session's tick."""

    def __init__(self) -> None:
        self.yaw = 0.0
        self.pitch = 0.0
        self._held = Keys()
        self._jump_pressed = False

    def hold(self, keys: Keys) -> None:
        # A tap may begin and end between two ticks.
        self._jump_pressed = self._jump_pressed or (keys.jump and not self._held.jump)
        self._held = keys

    def aim(self, yaw: float, pitch: float) -> None:
        self.yaw, self.pitch = wrapped(yaw), min(max(pitch, -MAX_PITCH), MAX_PITCH)

    def command(self) -> Command:
        keys, jump = self._held, self._jump_pressed
        if jump:
            self._jump_pressed = False
        return Command(keys.forward, keys.right, self.yaw, self.pitch, keys.run, keys.jump or jump)
