"""The playing screen: it routes the window's events, and draws a frame from the session."""

from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import Any

from pyglet.window import BaseWindow, key, mouse

from warpgarden_shared.refusal import Refused

from .cameras import Cameras
from .carrying import Carrying
from .modes.build import BuildMode
from .modes.mode import Mode, Pointer
from .modes.walk import WalkMode
from .picture import Picture
from .render.scene import Figure, Scene
from .session.link import Disconnected
from .session.session import Session, clock
from .session.thread import SessionThread
from .settings import Settings
from .steering import Steering
from .ui.chat import ChatBox
from .ui.hud import Hud, round_line
from .ui.widgets import MARGIN, Entry


class Game:
    """A set of pyglet event handlers."""

    def __init__(self, window: BaseWindow, session: Session, thread: SessionThread, settings: Settings) -> None:
        self._window, self._session, self._thread = window, session, thread
        self._picture, self._cameras, self._settings = Picture(settings), Cameras(session, settings), settings
        self._carrying = Carrying()
        self._steering = Steering(session.controls)
        self._chat, self._hud = ChatBox(), Hud()
        self._walk = WalkMode(session, self._submit, self._cameras)
        self._build = BuildMode(session, self._submit, self._picture.renderer.studio, self._cameras)
        self._mode: Mode = self._walk
        self._captured = self._skip_text = False
        self._cursor = (window.width / 2, window.height / 2)
        self._awaited: dict[Future[object], tuple[Callable[[str], None], Callable[[Any], None]]] = {}
        self._chat_seen = 0
        self._drawn_at = clock()
        self._chat.add(
            f"Welcome to {session.world_name}, {session.name}. /visit {session.name} goes to your own planet, "
            "and /help lists the other commands."
        )

    def on_draw(self) -> None:
        now = clock()
        seconds, self._drawn_at = now - self._drawn_at, now
        self._take_news()
        self._follow_mode()
        self._capture_mouse()
        self._steering.update(seconds)
        if not self._cameras.orbit.first_person:
            self._steering.settle(now, seconds)
        size, session = self._window.get_size(), self._session
        if not all(size):  # minimised
            return
        scene = self._scene(now, seconds)
        self._picture.draw(scene, size, pixels := self._window.get_framebuffer_size(), seconds)
        if self._settings.minimap:
            self._picture.draw_minimap(scene, size, pixels, self._mode.floor)
        self._chat.draw(size, self._mode.floor + MARGIN, seconds)
        self._mode.draw(size)
        keys = "Enter send · Esc cancel" if self._chat.draft.is_open else self._mode.keys
        banner = f"{session.ended} Press Esc to leave." if session.ended else ""
        if why := session.interrupted:
            banner = f"{why} Reconnecting… Esc leaves."
        self._hud.draw(size, session.zone, keys, banner, round_line(session.replica.round, session.name))

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        entry = self._entry
        if (self._session.ended or self._session.interrupted) and symbol == key.ESCAPE:
            self._window.dispatch_event("on_close")
        elif self._chat.draft.is_open:
            self._press_in_chat(symbol)
        elif entry:
            self._mode.press(symbol)
        elif symbol in (key.ENTER, key.NUM_ENTER):
            self._chat.draft.open()
        elif symbol == key.F5:
            self._cameras.orbit.first_person = not self._cameras.orbit.first_person
        elif symbol == key.M:
            self._cameras.toggle_plan()
        elif symbol == key.B and self._mode is self._walk:
            self._build.begin()
            self._switch(self._build)
        else:
            self._scene(clock(), 0)  # a key is for what is under the cursor now, not at the last frame
            if not self._mode.press(symbol):
                self._switch(self._walk) if symbol in (key.B, key.ESCAPE) else self._steering.press(symbol)
        self._follow_mode()
        # The key that opens a text box is not the first of its text.
        self._skip_text = entry is None and self._entry is not None
        return True  # or pyglet would close the window on Esc

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._steering.release(symbol)

    def on_text(self, text: str) -> None:
        if self._skip_text:
            self._skip_text = False
        elif entry := self._entry:
            entry.type(text)
        elif text in ("/", "t", "T"):
            self._chat.draft.open()
            self._chat.draft.type(text.strip("tT"))

    def on_text_motion(self, motion: int) -> None:
        if motion == key.MOTION_BACKSPACE and (entry := self._entry):
            entry.erase()

    on_text_motion_select = on_text_motion  # with Shift held

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        if self._captured:
            self._steering.move_mouse(dx, dy)
        else:
            self._cursor = (x, y)

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y, dx, dy)
        if buttons & mouse.RIGHT and not self._captured:
            self._steering.move_mouse(dx, dy)

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y, 0, 0)
        self._scene(clock(), 0)  # the cursor may have moved since the last frame; the click is for what is under it now
        self._mode.click(button)
        self._follow_mode()

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self._scene(clock(), 0)
        self._mode.scroll(scroll_y)

    def on_deactivate(self) -> None:
        self._steering.release_all()
        self._walk.captures_mouse = False
        # On X11, pyglet takes the next press of a key whose release it missed for a repeat.
        getattr(self._window, "pressed_keys", set()).clear()

    def _scene(self, now: float, seconds: float) -> Scene:
        session, me = self._session, self._session.viewpoint(now)
        shift, control = self._steering.holds(key.LSHIFT, key.RSHIFT), self._steering.holds(key.LCTRL, key.RCTRL)
        pointer = Pointer(*self._cursor, self._window.get_size(), shift, control)
        scene = self._cameras.scene(me, pointer, seconds)
        scene = replace(scene, figures=(*scene.figures, Figure(session.name, me.motion, True, bool(session.carrying))))
        scene = self._mode.dress(self._carrying.dress(scene, me, session.carrying, seconds), me, pointer)
        session.controls.aiming = self._mode.aims or self._cameras.in_plan or bool(me.centre.zone.cone)
        return scene

    @property
    def _entry(self) -> Entry | None:
        return self._chat.draft if self._chat.draft.is_open else self._mode.entry

    def _follow_mode(self) -> None:
        """Hand over if the mode asks to, and let go of the keys if a text box has them."""
        if successor := self._mode.successor:
            self._mode.successor = None
            self._switch(successor)
        if self._entry:
            self._steering.release_all()

    def _switch(self, mode: Mode) -> None:
        self._mode = mode
        mode.enter()

    def _capture_mouse(self) -> None:
        wanted = self._mode.captures_mouse and not (self._entry or self._session.ended or self._cameras.in_plan)
        if wanted != self._captured:
            self._captured = wanted
            self._window.set_exclusive_mouse(wanted)
            if wanted:
                self._cursor = (self._window.width / 2, self._window.height / 2)

    def _press_in_chat(self, symbol: int) -> None:
        line = self._chat.draft.text.strip()
        if symbol in (key.ESCAPE, key.ENTER, key.NUM_ENTER):
            self._chat.draft.close(clear=True)
            if line and symbol != key.ESCAPE:
                self._submit(self._session.command(line) if line.startswith("/") else self._session.say(line))

    def _submit(
        self,
        work: Coroutine[Any, Any, Any],
        warn: Callable[[str], None] | None = None,
        then: Callable[[Any], None] | None = None,
    ) -> None:
        self._awaited[self._thread.submit(work)] = (
            warn or partial(self._chat.add, alarm=True),
            then or self._show_reply,
        )

    def _show_reply(self, reply: object) -> None:
        if reply and isinstance(reply, str):
            self._chat.add(reply)

    def _take_news(self) -> None:
        """Show new chat, and the replies and refusals of what was asked."""
        for number, line in self._session.replica.chat:
            if number > self._chat_seen:
                self._chat_seen = number
                self._chat.add(line.text, speaker=line.name)
        for outcome in [outcome for outcome in self._awaited if outcome.done()]:
            warn, then = self._awaited.pop(outcome)
            try:
                then(outcome.result())
            except (Refused, Disconnected) as error:
                warn(str(error))
