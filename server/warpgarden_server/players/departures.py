"""Announcing the players who were on a node that has gone, and who have not come back."""

from warpgarden_shared.movement.step import TICK_RATE
from warpgarden_shared.text import name_key

from ..messaging.nodes import Nodes
from .chat import ChatRoom
from .roster import Playing, Roster

GRACE_SECONDS = 3.0


class Departures:
    """Each node tells its own players. So they hear it once, and no node has to be chosen for that."""

    def __init__(self, roster: Roster, chat: ChatRoom, nodes: Nodes) -> None:
        self._roster, self._chat, self._clock = roster, chat, nodes.clock
        self._missing: dict[str, tuple[str, float]] = {}  # by name key, the name and the tick at which to give up
        roster.on_lost.append(self._note_lost)
        roster.on_change.append(self._note_return)
        nodes.on_sync.append(self._announce)

    def _note_lost(self, playing: Playing) -> None:
        self._missing[name_key(playing.name)] = playing.name, self._clock.ticks + GRACE_SECONDS * TICK_RATE

    def _note_return(self, key: str) -> None:
        if key in self._missing and self._roster.find(key):
            del self._missing[key]

    def _announce(self) -> None:
        for key in [key for key, (_, due) in self._missing.items() if due <= self._clock.ticks]:
            self._chat.tell_all_here(f"{self._missing.pop(key)[0]} left.")
