"""The two lists of layouts that the panel shows, and what can be done with a layout in each."""

import asyncio
import atexit
import math
import secrets
import shutil
import tempfile
from collections.abc import Callable, Coroutine
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from warpgarden_shared.building.layout_import import first_few
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.results import GalleryEntry
from warpgarden_shared.text import counted, plain

from ...session.layouts import layout_files, layout_library
from ...session.session import Session, clock
from ...ui.gui import Callback, Gui
from ...window.file_manager import show_folder
from ..mode import Submit
from .previews import Fetch

T = TypeVar("T")

REFRESH_SECONDS = 4.0


class Row(NamedTuple):
    path: Path
    title: str
    author: str | None = None  # if not the one that the file names
    fetch: Fetch | None = None


class LayoutList:
    empty_hint = hint = ""

    def __init__(self, session: Session, submit: Submit) -> None:
        self.rows: list[Row] = []
        self.chosen: Row | None = None
        self.news, self.is_error = "", False  # how the latest action went, since the panel hides the chat
        self._session, self._submit = session, submit

    def actions(self, gui: Gui) -> dict[str, Callback]:
        raise NotImplementedError

    def choose(self, row: Row | None) -> None:
        self.chosen = row
        self.tell("")

    def tell(self, news: str) -> None:
        self.news, self.is_error = plain(news), False

    def warn(self, why: str) -> None:
        self.news, self.is_error = why, True

    def _run(self, work: Coroutine[Any, Any, T], on_result: Callable[[T], None]) -> None:
        self._submit(work, self.warn, on_result)


class OwnLayouts(LayoutList):
    """The player's files, and then the examples."""

    hint = "Choose a layout to put it down or to share it. To add a friend's, drop its file on this window."

    def __init__(self, session: Session, submit: Submit, ask_for_name: Callable[[Row], None]) -> None:
        super().__init__(session, submit)
        self._ask_for_name = ask_for_name
        self._deleted: tuple[Path, str] | None = None  # where the latest is now, and its name
        self.show(None)

    def show(self, path: Path | None, news: str = "") -> None:
        """Read the folder again, and choose a file."""
        self.rows = [Row(it, plain(it.stem)) for it in layout_files.saved()]
        self.rows += [Row(it, it.stem.replace("_", " "), "Warpgarden") for it in layout_files.examples()]
        self.choose(next((row for row in self.rows if row.path == path), None))
        self.tell(news)

    def actions(self, gui: Gui) -> dict[str, Callback]:
        actions: dict[str, Callback] = {}
        if row := self.chosen:
            actions["Share in the gallery"] = lambda: self._run(self._session.share_layout(row.path), self._shared)
            actions["Copy code"] = partial(self._copy, gui, row)
            if row.path.parent == layout_files.folder():
                actions |= {"Rename": partial(self._ask_for_name, row), "Delete": partial(self._delete, row)}
        elif self._deleted:
            actions["Bring it back"] = partial(self._restore, *self._deleted)
        return actions | {"Paste code": partial(self._paste, gui), "Open folder": self._open_folder}

    def add_file(self, source: Path) -> None:
        self._run(asyncio.to_thread(layout_library.add_file, source), self._added)

    def rename(self, row: Row, name: str) -> None:
        self._run(asyncio.to_thread(layout_library.rename, row.path, name), self.show)

    def _added(self, path: Path) -> None:
        self.show(path, f"“{path.stem}” is among your layouts.")

    def _shared(self, entry: GalleryEntry) -> None:
        news = f"“{entry.name}” is in the gallery, where anyone in this world can take it."
        self.tell(f"{news} {self._session.sharing_note}".strip())

    def _copy(self, gui: Gui, row: Row) -> None:
        def copy(made: tuple[str, list[str]]) -> None:
            code, left_out = made
            gui.window.set_clipboard_text(code)
            copied = f"Copied {counted(len(code), 'character')}"
            if left_out:
                self.warn(f"{copied}, with no room for the models {first_few(left_out)}. The file has those too.")
            else:
                self.tell(f"{copied}. A friend copies them, and chooses Paste code.")

        self._run(asyncio.to_thread(layout_library.code_of, row.path), copy)

    def _paste(self, gui: Gui) -> None:
        try:
            text = gui.window.get_clipboard_text()
        except Refused as refusal:
            self.warn(refusal.message)
        else:
            self._run(asyncio.to_thread(layout_library.add_code, text), self._added)

    def _delete(self, row: Row) -> None:
        def deleted(now_at: Path) -> None:
            self._deleted = now_at, row.path.stem
            self.show(None, f"“{row.title}” has gone to the folder “deleted”.")

        self._run(asyncio.to_thread(layout_library.delete, row.path), deleted)

    def _restore(self, deleted: Path, name: str) -> None:
        self._deleted = None
        self._run(asyncio.to_thread(layout_library.restore, deleted, name), self._added)

    def _open_folder(self) -> None:
        folder = layout_files.folder()
        self._run(asyncio.to_thread(show_folder, folder), lambda _: self.tell(f"Your layouts are in {folder}."))


class GalleryLayouts(LayoutList):
    hint = "Choose a layout to put it down, or to keep a copy."

    def __init__(self, session: Session, submit: Submit, on_kept: Callable[[Path], None]) -> None:
        super().__init__(session, submit)
        self._on_kept, self._folder = on_kept, Path(_downloads(), secrets.token_hex(8))
        self._entries: dict[Path, GalleryEntry] = {}
        self._confirming: Row | None = None  # the one that the player has been asked about
        self._failure = ""  # why the latest request for the entries failed
        self._due = math.inf  # when to ask again; infinity while an answer is awaited

    def refresh(self, news: str = "") -> None:
        def receive(entries: list[GalleryEntry]) -> None:
            self._list(entries)
            self.choose(None)
            self.tell(news)

        self._submit(self._session.gallery(), self._retry_later, receive)

    def keep_fresh(self) -> None:
        """Friends share while the gallery is open. What is chosen stays so, unless it has been taken down."""
        if clock() > self._due:
            self._due = math.inf
            self._submit(self._session.gallery(), self._retry_later, self._list)

    def choose(self, row: Row | None) -> None:
        super().choose(row)
        self._confirming = None

    def actions(self, gui: Gui) -> dict[str, Callback]:
        if (row := self.chosen) is None:
            return {}
        if row is self._confirming:
            return {"Yes, take it down": partial(self._take_down, row), "Leave it up": partial(self.choose, row)}
        actions: dict[str, Callback] = {"Keep a copy": partial(self._keep, row)}
        if row.author == self._session.name or self._session.builder.admin:
            actions["Take down"] = partial(self._ask, row)
        return actions

    def _retry_later(self, why: str) -> None:
        self._due, self._failure = clock() + REFRESH_SECONDS, why
        self.warn(why)

    def _list(self, entries: list[GalleryEntry]) -> None:
        if self.news == self._failure:
            self.tell("")
        self._entries = {self._folder / f"{it.id}.json": it for it in entries}
        save, known = partial(self._session.save_from_gallery, models=False), {row.path: row for row in self.rows}
        self.rows = [
            known.get(path) or Row(path, it.name, it.author, partial(save, it.id, path))
            for path, it in self._entries.items()
        ]
        self.empty_hint = "Nobody has shared a layout yet. Choose one of yours, and then Share in the gallery."
        self._due = clock() + REFRESH_SECONDS
        if self.chosen and self.chosen.path not in self._entries:
            self.choose(None)

    def _keep(self, row: Row) -> None:
        async def keep(id: int, whole: Path) -> Path:
            await self._session.save_from_gallery(id, whole)
            return await asyncio.to_thread(lambda: layout_library.add(row.title, layout_files.read_bytes(whole)))

        self._run(keep(self._entries[row.path].id, row.path.with_suffix(".kept")), self._on_kept)

    def _ask(self, row: Row) -> None:
        self._confirming = row
        self.warn(f"Take “{row.title}” out of the gallery? What players have made from it stays.")

    def _take_down(self, row: Row) -> None:
        unshare = self._session.unshare(self._entries[row.path].id)
        self._run(unshare, lambda _: self.refresh(f"“{row.title}” is no longer in the gallery."))


@cache
def _downloads() -> str:
    """It lasts as long as the program, since a layout stays in hand after its panel has closed."""
    atexit.register(shutil.rmtree, folder := tempfile.mkdtemp(prefix="warpgarden-"), ignore_errors=True)
    return folder
