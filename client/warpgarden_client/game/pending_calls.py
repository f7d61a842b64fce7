"""Calls of the session that the window has made, and is waiting to hear of."""

from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any

from warpgarden_shared.errors import Refused

from ..session.connection import Disconnected
from ..session.thread import SessionThread
from ..ui.chat import ChatBox


class Errands:
    def __init__(self, thread: SessionThread, chat: ChatBox) -> None:
        self._thread, self._chat = thread, chat
        self._awaited: dict[Future[object], tuple[Callable[[str], None], Callable[[Any], None]]] = {}

    def submit(
        self,
        work: Coroutine[Any, Any, Any],
        warn: Callable[[str], None] | None = None,
        then: Callable[[Any], None] | None = None,
    ) -> None:
        self._awaited[self._thread.submit(work)] = (warn or self._chat.warn, then or self._show_reply)

    def report(self) -> None:
        """Hand on the replies and refusals that have come."""
        for outcome in [outcome for outcome in self._awaited if outcome.done()]:
            warn, then = self._awaited.pop(outcome)
            try:
                then(outcome.result())
            except (Refused, Disconnected) as error:
                warn(str(error))

    def _show_reply(self, reply: object) -> None:
        if isinstance(reply, str):
            self._chat.add(reply)
