"""A file chooser for models, which a gamepad can work too."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import platformdirs

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import plain

from ...session.models.model_files import MAX_PACK_FILES, is_model
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.theme import ALARM, INK, MUTED, PAPER
from ..mode import Mode
from ..panel import Panel
from .services import ModelServices

PITCH = 36
HINT = "Or drop a .glb, .gltf or .obj file, a zip or a folder on this window."
EMPTY = "There is no model here. Kenney, KayKit and Quaternius give away packs of them on the web."


class Entry(NamedTuple):
    changed_at: float
    path: Path
    is_folder: bool


class FileChooser(Panel):
    def __init__(self, services: ModelServices, choose: Callable[[Path, Mode], Mode], back: Mode) -> None:
        """`choose` is given the file or the folder and this chooser, and returns the mode that imports it."""
        super().__init__(back)
        self._services, self._choose = services, choose
        places = {"Downloads": platformdirs.user_downloads_path(), "Desktop": platformdirs.user_desktop_path()}
        self._places = {name: path for name, path in places.items() if path.is_dir()} | {"Home": Path.home()}
        self._entries: list[Entry] | None = None
        self._error = self._refusal = ""
        self._has_moved = False
        self._open(next(iter(self._places.values())))
        services.submit(services.session.model_allowance(), self._refuse, lambda it: self._refuse(it.refusal))

    def declare(self, gui: Gui) -> None:
        inside = self.dialog.frame(gui, "Choose a model", 660, 500, self.leave, icon="folder")
        if self._refusal:
            gui.text(self._refusal, inside.x, inside.top, anchor_y=1, width=inside.width, background=ALARM)
            return
        if self._has_moved and gui.focus is not None:
            gui.focus = 0
        self._has_moved = False
        hint = gui.text(HINT, inside.x, inside.y, size=9, width=inside.width, ink=MUTED)
        listing = inside._replace(y=hint.top + 4, height=inside.top - hint.top - 64)
        for entry, row in self.dialog.rows(gui, self._entries or (), listing, PITCH):
            gui.card(row, PAPER, partial(self._open if entry.is_folder else self._take, entry.path))
            gui.icon("folder" if entry.is_folder else "cube", row.x + 20, row.middle[1], 24)
            gui.line(plain(entry.path.name), row._replace(x=row.x + 30, width=row.width - 30), ink=INK)
        if self._error or self._entries == []:
            background = ALARM if self._error else None
            gui.text(
                self._error or EMPTY, listing.x, listing.top, anchor_y=1, width=inside.width, background=background
            )
        x, y = inside.x, inside.top - 26
        for name, folder in (("↑ Up", self._folder.parent), *self._places.items()):
            is_chosen = self._places.get(name) == self._folder
            x = gui.chip(name, x, y, partial(self._open, folder), chosen=is_chosen).right + 4
        whole = gui.chip("Add this whole folder", inside.right, y - 29, partial(self._take, self._folder), anchor_x=1)
        where = plain(" › ".join(self._folder.parts[-3:]))
        gui.line(where, Area(inside.x, whole.y, whole.x - inside.x, whole.height), size=10, ink=MUTED)

    def _open(self, folder: Path) -> None:
        def receive(entries: list[Entry]) -> None:
            if folder == self._folder:
                self._entries, self._has_moved = entries, True

        def fail(why: str) -> None:
            if folder == self._folder:
                self._error = why

        self.dialog.turn_to_first_page()
        self._folder: Path = folder
        self._entries, self._error = None, ""
        self._services.submit(asyncio.to_thread(_entries_in, folder), fail, receive)

    def _take(self, path: Path) -> None:
        self.next_mode = self._choose(path, self)

    def _refuse(self, why: str) -> None:
        self._refusal = why


def _entries_in(folder: Path) -> list[Entry]:
    """Its models, zips and folders. The newest comes first, since that is what has just been downloaded."""
    try:
        paths = list(islice(folder.iterdir(), MAX_PACK_FILES))
    except OSError as error:
        raise Refused("storage", f"This folder cannot be read: {error.strerror}.") from None
    entries = []
    for path in paths:
        with suppress(OSError):  # such as a link that leads nowhere
            if not path.name.startswith(".") and is_model(path):
                entries.append(Entry(path.stat().st_mtime, path, path.is_dir()))
    return sorted(entries, key=lambda it: (-it.changed_at, it.path))
