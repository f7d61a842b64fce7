"""What works on every screen: the list of keys, screenshots, the frame time and full screen."""

import io
import time
from collections import deque
from collections.abc import Callable
from itertools import count

from pyglet.window import BaseWindow

from warpgarden_shared.errors import Refused

from ..render.gl.gpu import read_back
from ..session.saves import saves_folder, write_whole
from ..session.session import Session, clock
from ..settings.settings import Preferences
from ..ui.board import Board
from ..ui.theme import BACKDROP, MARGIN

NEWS_SECONDS = 4.0
FIGURES_SECONDS = 0.5  # between changes of the figures, so that they can be read


class Habits:
    def __init__(
        self, window: BaseWindow, board: Board, preferences: Preferences, list_keys: Callable[[], None]
    ) -> None:
        self._window, self._board, self._preferences, self._list_keys = window, board, preferences, list_keys
        self._wants_picture = self._wants_switch = self._shows_figures = False
        self._frames: deque[float] = deque()
        self._figures = ""
        self._news = ("", 0.0)  # and until when

    def act(self, action: str | None) -> bool:
        """Says whether the action is one of these."""
        if action == "help":
            self._list_keys()
        self._wants_picture |= action == "screenshot"
        self._wants_switch |= action == "full_screen"
        self._shows_figures ^= action == "figures"
        return action in ("help", "screenshot", "full_screen", "figures")

    def copy(self, text: str) -> None:
        self._window.set_clipboard_text(text)
        self._tell(f"Copied {text}")

    def figures(self, session: Session, seconds: float) -> str:
        self._frames.append(seconds)
        if (total := sum(self._frames)) >= FIGURES_SECONDS:
            mean, worst = total / len(self._frames), max(self._frames)
            frames = f"Frame {1000 * mean:.1f} ms ({1 / mean:.0f} a second), worst {1000 * worst:.0f} ms"
            self._figures = f"{frames}\nPing {1000 * session.ping:.0f} ms\nCorrections {session.corrections}"
            self._frames.clear()
        return self._figures * self._shows_figures

    def finish_frame(self) -> None:
        board, (news, until) = self._board, self._news
        if trouble := self._preferences.trouble:
            self._preferences.trouble = None
            self._tell(trouble)
        if clock() < until and not self._wants_picture:
            board.raise_layer()
            width, height = board.size
            board.text(news, width / 2, height * 0.8, across=0.5, width=width - 2 * MARGIN, plate=BACKDROP)
        board.draw()
        if self._wants_picture:
            self._save_picture()
        if self._wants_switch:  # here, since X11 makes a new window for it, which an event's handler must not see
            self._window.set_fullscreen(not self._window.fullscreen)
        self._wants_picture = self._wants_switch = False

    def _save_picture(self) -> None:
        stem, file = time.strftime("%Y-%m-%d-%H%M%S"), io.BytesIO()
        paths = (saves_folder() / "screenshots" / f"{stem}{f'-{it}' if it > 1 else ''}.png" for it in count(1))
        path = next(path for path in paths if not path.exists())
        read_back(self._board.pixels).convert("RGB").save(file, "PNG", compress_level=2)
        try:
            write_whole(path, file.getvalue())
        except Refused as refusal:
            self._tell(refusal.message)
        else:
            self._tell(f"Saved {path}")

    def _tell(self, news: str) -> None:
        self._news = (news, clock() + NEWS_SECONDS)
