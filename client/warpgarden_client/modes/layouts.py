"""The panel of saved layouts: previewing, loading and saving them."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PIL import Image

from warpgarden_shared.building.blueprints import Blueprint
from warpgarden_shared.building.layout_import import blueprint_of, repeats
from warpgarden_shared.errors import Refused
from warpgarden_shared.text import counted, plain
from warpgarden_shared.zones.zone import Item

from ..render.thumbnails import Thumbnails
from ..session import layout_files
from ..session.saves import MAX_NAME_LENGTH
from ..session.session import Session
from ..ui.canvas import Area
from ..ui.gui import Gui
from ..ui.text_input import TextInput
from ..ui.theme import CARD, GOLD, INK, MARGIN, PAPER, Colour
from .layout_saver import LayoutSaver
from .mode import Mode, Submit
from .panel import Panel

THUMBNAIL_SIZE = (84, 56)
PREVIEW_BACKGROUND: Colour = (190, 222, 180, 255)


@dataclass
class _File:
    blueprint: Blueprint | None = None
    items: list[Item] = field(default_factory=list)  # laid out on level ground, for the thumbnails
    pictures: dict[tuple[int, int], Image.Image] = field(default_factory=dict)
    note: str = "…"


class LayoutPanel(Panel):
    def __init__(
        self,
        session: Session,
        submit: Submit,
        thumbnails: Thumbnails,
        saver: LayoutSaver,
        back: Mode,
        stamp: Callable[[Path, Blueprint], Mode],
        selected: list[int],
    ) -> None:
        """`stamp` returns the mode that puts a layout down. `selected` is what to save, if not the whole zone."""
        super().__init__(back)
        self._session, self._submit, self._thumbnails, self._saver = session, submit, thumbnails, saver
        self._stamp, self._selected = stamp, selected
        self._name = TextInput(MAX_NAME_LENGTH)
        self._paths = layout_files.saved()
        self._files: dict[Path, _File] = {}
        self._chosen: Path | None = None
        # The dry runs of merging (True) and replacing (False): the server's report, and whether it would succeed.
        self._reports: dict[bool, tuple[str, bool]] = {}
        self._reported_zone = session.zone
        if selected or not self._paths:
            self._name.open()

    @property
    def text_input(self) -> TextInput | None:
        return self._name if self._name.is_open else None

    def choose(self, path: Path) -> None:
        """Preview what loading a file would do."""
        self._name.close()
        self._chosen, self._reports, self._reported_zone = path, {}, self._session.zone
        reports = self._reports

        async def dry_run(merge: bool) -> None:
            try:
                reports[merge] = (str(await self._session.load_layout(path, merge, dry_run=True)), True)
            except Refused as refusal:
                reports[merge] = (_without_path(path, refusal.message), False)

        for merge in (False, True):
            self._submit(dry_run(merge))

    def end_text_input(self, *, confirmed: bool) -> None:
        if confirmed:
            self._save()
        else:
            self._name.close()

    def declare(self, gui: Gui) -> None:
        if self._chosen and self._reported_zone != self._session.zone:  # one can walk on with the panel open
            self._files = {}
            self.choose(self._chosen)
        title = f"Layouts: {plain(self._chosen.stem)}" if self._chosen else "Layouts"
        inside = self.dialog.frame(gui, title, 860, 560, self.leave)
        what = counted(len(self._selected), "selected item") if self._selected else "this zone"
        name = Area(inside.x, inside.y, min(280, inside.width * 0.45), 24)
        gui.field(self._name, name, "Name it…")
        gui.chip(f"Save {what}", name.right + MARGIN, inside.y, self._save)

        upper = Area(inside.x, inside.y + 36, inside.width, inside.height - 36)
        listing = upper._replace(width=name.width)
        for path, row in self.dialog.rows(gui, self._paths, listing, THUMBNAIL_SIZE[1] + 12):
            file, chosen = self._file(path), path == self._chosen
            gui.card(row, GOLD if chosen else CARD, partial(self.choose, path))
            self._declare_picture(gui, file, Area(row.x + 4, row.y + 4, *THUMBNAIL_SIZE))
            line = Area(row.x + THUMBNAIL_SIZE[0], row.middle[1], row.width - THUMBNAIL_SIZE[0], 20)
            ink = INK if chosen else PAPER
            gui.line("• " * chosen + plain(path.stem), line, ink=ink)
            gui.line(counted(len(file.items), "item") * bool(file.items), line._replace(y=line.y - 20), size=9, ink=ink)
        pane = Area(listing.right + MARGIN, upper.y, upper.width - listing.width - MARGIN, upper.height)
        if self._chosen:
            self._declare_preview(gui, self._chosen, pane)
        else:
            hint = "Choose a layout to see what loading it would do." if self._paths else "You have saved none yet."
            gui.text(hint, pane.x, pane.top, anchor_y=1, width=pane.width)

    def _declare_preview(self, gui: Gui, path: Path, pane: Area) -> None:
        file, y = self._file(path), pane.y
        stamp = (file.note, file.blueprint is not None)
        for label, (report, can), callback in (
            ("Stamp", stamp, partial(self._take, path)),
            ("Merge", self._reports.get(True, ("…", False)), partial(self._load, path, merge=True)),
            ("Replace", self._reports.get(False, ("…", False)), partial(self._load, path, merge=False)),
        ):
            text = gui.text(report, pane.x + 76, y, size=10, width=pane.width - 76)
            if can:
                gui.chip(label, pane.x, text.top - 24, callback)
            else:
                gui.text(label, pane.x, text.top, anchor_y=1, size=10, ink=(*PAPER[:3], 120))
            y = text.top + 6
        if (height := int(pane.top - y) // 20 * 20) >= 60:
            gui.rect(preview := Area(pane.x, pane.top - height, pane.width, height), PREVIEW_BACKGROUND)
            self._declare_picture(gui, file, preview)

    def _declare_picture(self, gui: Gui, file: _File, area: Area) -> None:
        def paint(size: tuple[int, int]) -> Image.Image:
            if size not in file.pictures:
                file.pictures[size] = self._thumbnails.items_image(self._session.replica.catalogue, file.items, size)
            return file.pictures[size]

        if file.items:
            gui.picture(paint, area)

    def _file(self, path: Path) -> _File:
        """Return what is known of a file so far. The first call starts reading it on another thread."""
        if path not in self._files:
            file = self._files[path] = _File()
            zone, builder = self._session.replica.zone, self._session.builder

            def read() -> None:
                try:
                    blueprint = blueprint_of(zone, layout := layout_files.read(path))
                    file.items, file.blueprint = blueprint.flattened(), blueprint
                    cost = sum(builder.bought(zone, item).paid for item in file.items)
                    file.note = f"Put it down anywhere, as one thing{f', for {cost:,} coins' if cost else ''}."
                    if repeated := len(layout.entries) - len(layout.distinct(zone.catalogue)):
                        file.note += f" {repeats(repeated)}"
                except Refused as refusal:
                    file.note = _without_path(path, refusal.message)

            self._submit(asyncio.to_thread(read))
        return self._files[path]

    def _load(self, path: Path, *, merge: bool) -> None:
        async def load() -> str:
            return f"Loaded {plain(path.stem)}: {await self._session.load_layout(path, merge)} /undo takes it back."

        self._submit(load())
        self.leave()

    def _take(self, path: Path) -> None:
        if blueprint := self._files[path].blueprint:
            self.next_mode = self._stamp(path, blueprint)

    def _save(self) -> None:
        def show(path: Path, count: int) -> None:
            self._name.close(clear=True)
            self._paths = layout_files.saved()
            self._files.pop(path, None)
            self.choose(path)

        if self._name.text.strip():
            self._saver.save(self._name.text, self._selected or None, show)
        else:
            self._name.open()


def _without_path(path: Path, message: str) -> str:
    return message.removeprefix(plain(f"{path}: "))
