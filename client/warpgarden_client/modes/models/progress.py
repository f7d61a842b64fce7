"""A panel that shows how far some long work has come, and then gives way to the panel for its result."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Generic, TypeVar

from warpgarden_shared.text import plain

from ...session.model_drafts import Report
from ...session.session import clock
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.theme import ALARM, CARD, GOLD, ROW_HEIGHT
from ..mode import Mode, Submit
from ..panel import Panel

T = TypeVar("T")


class ProgressPanel(Panel, Generic[T]):
    """Leaving it stops the work. If the work is refused, it stays and says why."""

    def __init__(
        self, submit: Submit, title: str, work: Callable[[Report], Awaitable[T]], then: Callable[[T], Mode], back: Mode
    ) -> None:
        super().__init__(back)
        self._submit, self._title, self._then = submit, title, then
        self._progress, self._error = ("Starting", 0.0), ""
        self._task: asyncio.Task[object] | None = None
        submit(self._run(work), self._fail, self._finish)

    @property
    def key_hints(self) -> str:
        return "{menu} back"

    def declare(self, gui: Gui) -> None:
        inside = self.dialog.frame(gui, self._title, 520, 240 if self._error else 190, None, icon="cube")
        button = Area(inside.right - 120, inside.y, 120, ROW_HEIGHT)
        gui.button("Back" if self._error else "Cancel", button, self.leave)
        if self._error:
            gui.text(self._error, inside.x, inside.top, anchor_y=1, width=inside.width, background=ALARM)
            return
        words, share = self._progress
        gui.line(words + "." * (1 + int(3 * clock()) % 3), inside._replace(y=inside.top - 36, height=30))
        gui.rect(bar := inside._replace(y=inside.top - 62, height=18), CARD, under=True)
        gui.rect(bar._replace(width=max(bar.width * share, bar.height)), GOLD)

    def end(self) -> None:
        async def stop() -> None:
            if self._task:
                self._task.cancel()

        self._submit(stop())

    async def _run(self, work: Callable[[Report], Awaitable[T]]) -> T | None:
        def report(words: str, share: float) -> None:
            self._progress = plain(words), share

        self._task = asyncio.current_task()
        with suppress(asyncio.CancelledError):
            return await work(report)
        return None

    def _fail(self, why: str) -> None:
        self._error = why

    def _finish(self, result: T | None) -> None:
        if result is not None:
            self.next_mode = self._then(result)
