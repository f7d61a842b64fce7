"""The chat's way in and out: the lines that arrive, the keys while one is typed, and what becomes of it."""

import asyncio
from collections.abc import Callable, Iterable
from pathlib import Path

from warpgarden_shared.protocol.notifications import Chat
from warpgarden_shared.protocol.results import RoomSummary
from warpgarden_shared.text import counted, split_slash

from ...modes.layouts.saver import LayoutSaver
from ...modes.mode import Submit
from ...session.layouts import layout_files
from ...session.session import Session
from ...ui.hud.chat import ChatBox
from ...ui.hud.completion import Vocabulary
from ..mode_switcher import ModeSwitcher

KEY_HINTS = "Enter send · Tab complete · ↑ earlier · Wheel scroll · Esc cancel"
PAGE_LINES = 6


class ChatControls:
    def __init__(
        self,
        session: Session,
        submit: Submit,
        chat: ChatBox,
        saver: LayoutSaver,
        modes: ModeSwitcher,
        show_help: Callable[[], None],
    ) -> None:
        self._session, self._submit, self._chat, self._saver = session, submit, chat, saver
        self._modes, self._show_help = modes, show_help
        self._seen = 0  # the number of the last line that has been shown

    def receive(self) -> list[Chat]:
        """Show new chat, and return it."""
        lines = self._session.replica.chat
        new = [line for number, line in lines if number > self._seen and not line.on_card]
        self._seen = lines[-1][0] if lines else 0
        for line in new:
            self._chat.receive(line)
        return new

    def open(self, text: str) -> None:
        session, chat = self._session, self._chat
        commands = [(it.usage, it.summary) for it in session.welcome.commands if session.builder.admin >= it.admin]
        layouts = [path.stem for path in (*layout_files.saved(), *layout_files.examples())]

        def add_players(people: Iterable[tuple[str, str, int]]) -> None:
            chat.vocabulary = chat.vocabulary._replace(players=[name for name, *_ in people])

        def add_rooms(rooms: Iterable[RoomSummary]) -> None:
            chat.vocabulary = chat.vocabulary._replace(rooms=[room.zone for room in rooms])

        chat.vocabulary = Vocabulary(commands, list(session.players), session.welcome.zones, layouts)
        self._submit(session.call("who"), lambda why: None, add_players)
        self._submit(session.call("rooms"), lambda why: None, add_rooms)
        chat.open(text)

    def press(self, key: str) -> None:
        if key == "TAB":
            self._chat.complete()
        elif key in ("ENTER", "ESCAPE") and (line := self._chat.close()) and key == "ENTER":
            self._chat.remember(line)
            if line.startswith("/"):
                self.run_command(line)
            else:
                self._submit(self._session.say(line))

    def navigate(self, motion: str) -> None:
        if motion in ("UP", "DOWN"):
            self._chat.recall(1 if motion == "UP" else -1)
        elif motion in ("PAGEUP", "PAGEDOWN"):
            self._chat.scroll(PAGE_LINES if motion == "PAGEUP" else -PAGE_LINES)

    def run_command(self, line: str) -> None:
        """A script's /save and /load act at once. Typed here, they first show what would be lost."""
        verb, name = split_slash(line)
        if verb == "save":
            self._saver.save(name, None, self._tell_of_save)
        elif verb == "help":
            self._show_help()
        elif verb == "load":
            if self._modes.check_may_build():
                self._submit(asyncio.to_thread(_readable_layout, name), on_result=self._preview_layout)
        else:
            self._submit(self._session.command(line))

    def _preview_layout(self, path: Path) -> None:
        self._modes.show_layouts().choose(path)

    def _tell_of_save(self, path: Path, count: int) -> None:
        self._chat.add(f"Saved {counted(count, 'item')} to {path}.")


def _readable_layout(name: str) -> Path:
    layout_files.read(path := layout_files.to_read(name))
    return path
