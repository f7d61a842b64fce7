"""The result of a round of hide-and-seek, which a banner shows for a while."""

from ..session.world.replica import Replica

SHOWN_SECONDS = 6.0


class RoundOutcome:
    def __init__(self) -> None:
        self._in_round = False
        self._text, self._shown_until = "", 0.0

    def update(self, replica: Replica, now: float) -> None:
        was_in_round, self._in_round = self._in_round, replica.round.seeker is not None
        if was_in_round and not self._in_round and replica.round.scores:  # the server's latest line has the result
            self._text = next((it.text for _, it in replica.chat[::-1] if it.name is None), "")
            self._shown_until = now + SHOWN_SECONDS

    def text_at(self, now: float) -> str:
        return self._text if now < self._shown_until and not self._in_round else ""
