"""A player's body on the server: one step for each command, in order, no faster than real time."""

from collections import deque

from warpgarden_shared.movement import BURST_STEPS, Body, Command, Speeds, step
from warpgarden_shared.protocol import Own, Step
from warpgarden_shared.snapshot import Row
from warpgarden_shared.zone import Zone

REPORT_TICKS = 6  # between reports of a moving body to its own player


class Avatar:
    def __init__(self, number: int, body: Body) -> None:
        self.number = number
        self.body = body
        self._commands: deque[Step] = deque(maxlen=2 * BURST_STEPS)  # a flood pushes out its own oldest
        self._received = 0
        self._done = 0
        self._budget = BURST_STEPS
        self._silent_ticks = 0
        self._strides = 0
        self._teleports = 0
        self._unreported_ticks: int | None = None

    @property
    def row(self) -> Row:
        body = self.body
        return Row(self.number, body.pose, self._strides, self._teleports, body.grounded, not body.at_rest)

    def receive(self, command: Step) -> None:
        if command.number > self._received:
            self._received = command.number
            self._commands.append(command)

    def put(self, body: Body, *, teleport: bool = True) -> None:
        """Overrule the body. The caller reports it."""
        self.body = body
        self._silent_ticks = 0
        if teleport:
            self._teleports += 1
            self._commands.clear()  # they were meant for the old place
            self._done = self._received

    def tick(self, zone: Zone, speeds: Speeds) -> Own | None:
        """Run the commands that the budget allows. Returns a report for the player when one is due."""
        self._budget = min(self._budget + 1, BURST_STEPS)
        self._silent_ticks = 0 if self._commands or self.body.at_rest else self._silent_ticks + 1
        if self._silent_ticks > BURST_STEPS:
            self._step(Command(), zone, speeds)  # so that nobody hangs in the air
        while self._commands and self._budget > 0:
            self._done, command = self._commands.popleft()
            self._step(command, zone, speeds)
        if self._unreported_ticks is None:
            return None
        self._unreported_ticks += 1
        return self.report() if self._unreported_ticks >= REPORT_TICKS else None

    def report(self) -> Own:
        self._unreported_ticks = None
        return Own.of(self._done, self._teleports, self.body)

    def _step(self, command: Command, zone: Zone, speeds: Speeds) -> None:
        self._budget -= 1
        before, self.body = self.body, step(self.body, command, zone, speeds)
        self._strides += self.body != before
        self._unreported_ticks = self._unreported_ticks or 0
