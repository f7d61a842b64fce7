"""The window's life: joining, playing, and closing."""

import signal
from collections.abc import Callable

import pyglet
from pyglet import gl
from pyglet.window import BaseWindow, key

from warpgarden_shared.refusal import Refused

from .game import Game
from .session.link import Disconnected
from .session.login import connect
from .session.session import Session
from .session.thread import SessionThread
from .settings import Settings
from .ui.widgets import INK, MARGIN, PAPER, Layer, Note

FRAME_SECONDS = 1 / 120  # the screen's own rate, where it is lower, sets the pace


def join(window: BaseWindow, address: str, name: str, settings: Settings, *, moved: bool = False) -> None:
    """Play until the window is closed. Raises if joining fails or the connection ends."""
    _App(window, address, name, settings).run(moved)


class _Question:
    """A screen that asks for yes or no."""

    def __init__(self, window: BaseWindow, text: str, answer: Callable[[bool], None]) -> None:
        self._window, self._text, self._answer = window, text, answer
        self._layer = Layer()
        self._note = Note(self._layer, size=14, ink=INK, plate=PAPER)

    def on_draw(self) -> None:
        width, height = self._window.get_size()
        gl.glClearColor(0.45, 0.68, 0.92, 1)
        self._window.clear()
        self._note.write(self._text, min(720, width - 2 * MARGIN))
        self._note.put(width / 2, height / 2, across=0.5, above=0.5)
        self._layer.draw()

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        if symbol in (key.Y, key.N, key.ESCAPE):
            self._answer(symbol == key.Y)
        return True


class _App:
    def __init__(self, window: BaseWindow, address: str, name: str, settings: Settings) -> None:
        self._window, self._address, self._name, self._settings = window, address, name, settings
        self._thread: SessionThread | None = None
        self._session: Session | None = None
        self._screen: object = None

    def run(self, moved: bool) -> None:
        window = self._window
        window.push_handlers(on_close=self._quit)
        window.set_minimum_size(480, 360)
        try:
            try:
                self._play(moved)
            except Refused as refusal:
                if refusal.code != "moved":
                    raise
                question = (
                    f"{refusal.message}\n\nIf its host has told you that it moved, press Y to send your secret "
                    "there. If not, press N: whoever gets the secret can play as you."
                )
                self._show(_Question(window, question, self._answer))
            window.set_visible()
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: self._quit())
            pyglet.app.run(FRAME_SECONDS)
            if self._session and (why := self._session.ended or self._session.interrupted):
                raise Disconnected(why)
        finally:
            if self._thread:
                self._thread.close()
            window.close()

    def _play(self, moved: bool) -> None:
        self._thread = SessionThread(connect(self._address, name=self._name, moved=moved))
        if error := self._thread.opened.exception():
            self._thread.close()
            self._thread = None
            raise error
        self._session = session = self._thread.opened.result()
        self._window.set_caption(f"Warpgarden: {session.name} in {session.world_name}")
        self._show(Game(self._window, session, self._thread, self._settings))

    def _show(self, screen: object) -> None:
        if self._screen:
            self._window.remove_handlers(self._screen)
        self._screen = screen  # pyglet holds its handlers only weakly
        self._window.push_handlers(screen)

    def _answer(self, yes: bool) -> None:
        if not yes:
            raise Refused("moved", f"Your secret was not sent to {self._address}.")
        self._play(moved=True)

    def _quit(self) -> bool:
        pyglet.app.exit()
        return True
