"""Runs the window's calls on the session's thread, and brings their results back to the window's thread."""

from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any

from warpgarden_shared.errors import Refused

from ..session.net.connection import Disconnected
from ..session.thread import SessionThread
from ..ui.hud.chat import ChatBox


class PendingCalls:
    def __init__(self, thread: SessionThread, chat: ChatBox) -> None:
        self._thread, self._chat = thread, chat
        self._pending: dict[Future[object], tuple[Callable[[str], None], Callable[[Any], None]]] = {}

    def submit(
        self,
        work: Coroutine[Any, Any, Any],
        on_error: Callable[[str], None] | None = None,
        on_result: Callable[[Any], None] | None = None,
    ) -> None:
        """Start a call. Without callbacks, a refusal or a reply in text is shown in the chat."""
        refused = (lambda why: on_error(self._chat.reword(why))) if on_error else self._chat.warn
        self._pending[self._thread.submit(work)] = (refused, on_result or self._show_reply)

    def poll(self) -> None:
        """Run the callbacks of the calls that have finished. Called every frame."""
        for future in [future for future in self._pending if future.done()]:
            on_error, on_result = self._pending.pop(future)
            try:
                on_result(future.result())
            except (Refused, Disconnected) as error:
                on_error(str(error))

    def _show_reply(self, reply: object) -> None:
        if isinstance(reply, str):
            self._chat.add(reply)
