"""The panel of one's saved layouts: pictures of them, what loading one would do, and saving another."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PIL import Image
from pyglet.window import key

from warpgarden_shared.blueprints import Blueprint
from warpgarden_shared.loading import blueprint_of
from warpgarden_shared.refusal import Refused
from warpgarden_shared.text import counted, plain
from warpgarden_shared.zone import Item

from ..render.studio import Studio
from ..session import layout_files
from ..session.session import Session
from ..ui.board import Area
from ..ui.widgets import ALARM, GOLD, INK, MARGIN, PAPER, Colour, Entry
from .mode import Mode, Submit
from .panel import CARD, Panel

THUMBNAIL = (84, 56)  # pixels
LAWN: Colour = (190, 222, 180, 255)


@dataclass
class _File:
    blueprint: Blueprint | None = None
    items: list[Item] = field(default_factory=list)  # laid out flat, for pictures
    pictures: dict[tuple[int, int], Image.Image] = field(default_factory=dict)
    note: str = "…"


class LayoutPanel(Panel):
    def __init__(
        self, session: Session, submit: Submit, studio: Studio, back: Mode, stamp: Callable[[Path, Blueprint], None]
    ) -> None:
        super().__init__(back)
        self.selected: list[int] = []  # what to save, if not the whole zone
        self._session, self._submit, self._studio, self._stamp = session, submit, studio, stamp
        self._name = Entry(layout_files.MAX_NAME_LENGTH)
        self._warned: str | None = None  # the name that a second Enter overwrites
        self._paths: list[Path] = []
        self._files: dict[Path, _File] = {}
        self._chosen: Path | None = None
        self._reports: dict[bool, tuple[str, bool]] = {}  # by whether it merges: what it would do, and whether it can

    @property
    def entry(self) -> Entry | None:
        return self._name if self._name.is_open else None

    @property
    def _name_is_taken(self) -> bool:
        name = self._name.text.strip().removesuffix(".json").casefold()
        return any(path.stem.casefold() == name for path in self._paths)

    def enter(self) -> None:
        self._paths, self._files, self._chosen = layout_files.saved(), {}, None
        if self.selected or not self._paths:
            self._name.open()

    def press(self, symbol: int) -> bool:
        if self.entry and symbol in (key.ENTER, key.NUM_ENTER):
            if self._warned == self._name.text or not self._name_is_taken:
                self._save()
            self._warned = self._name.text
        elif self.entry and symbol == key.ESCAPE:
            self._name.close()
        else:
            return super().press(symbol)
        return True

    def draw(self, size: tuple[int, int]) -> None:
        board, inside = self.board, self.frame(size, "Layouts", 860, 560)
        what = counted(len(self.selected), "selected item") if self.selected else "this zone"
        taken, typed = self._name_is_taken, f"Name: {self._name.shown('')}" if self._name.in_use else "Name it…"
        name = board.button(typed, inside.x, inside.y, self._name.open, chosen=self._name.is_open)
        save = board.button(f"{'Overwrite it with' if taken else 'Save'} {what}", name.right + 8, inside.y, self._save)
        if taken and self._warned == self._name.text:
            board.text("That name is taken. Enter again overwrites it.", save.right + 8, inside.y, plate=ALARM)

        upper = Area(inside.x, inside.y + 36, inside.width, inside.height - 36)
        listing = upper._replace(width=min(280, upper.width * 0.45))
        for path, row in self.rows(self._paths, listing, THUMBNAIL[1] + 12):
            file, chosen = self._file(path), path == self._chosen
            board.plate(row, GOLD if chosen else CARD, partial(self._choose, path))
            self._declare_picture(file, row.x + 4, row.y + 4, THUMBNAIL)
            label = f"{plain(path.stem)[:20]}\n{counted(len(file.items), 'item') if file.items else ''}"
            board.text(label, row.x + THUMBNAIL[0] + 4, row.y + row.height / 2, above=0.5, ink=INK if chosen else PAPER)
        pane = Area(listing.right + MARGIN, upper.y, upper.width - listing.width - MARGIN, upper.height)
        if self._chosen:
            self._declare_preview(self._chosen, pane)
        else:
            hint = "Choose a layout to see what loading it would do." if self._paths else "You have saved none yet."
            board.text(hint, pane.x, pane.top, above=1, width=pane.width)
        board.draw()

    def _declare_preview(self, path: Path, pane: Area) -> None:
        board, file, y = self.board, self._file(path), pane.y
        stamp = (file.note, file.blueprint is not None)
        for label, (report, can), action in (
            ("Stamp", stamp, partial(self._take, path)),
            ("Merge", self._reports.get(True, ("…", False)), partial(self._load, path, merge=True)),
            ("Replace", self._reports.get(False, ("…", False)), partial(self._load, path, merge=False)),
        ):
            text = board.text(report, pane.x + 76, y, width=pane.width - 76)
            if can:
                board.button(label, pane.x, text.top - 24, action)
            else:
                board.text(label, pane.x, text.top, above=1, ink=(*PAPER[:3], 120))
            y = text.top + 6
        if (height := int(pane.top - y) // 20 * 20) >= 60:
            board.plate(Area(pane.x, pane.top - height, pane.width, height), LAWN)
            self._declare_picture(file, pane.x, pane.top - height, (int(pane.width), height))

    def _declare_picture(self, file: _File, x: float, y: float, size: tuple[int, int]) -> None:
        if file.items:
            if size not in file.pictures:
                file.pictures[size] = self._studio.still_life(self._session.replica.catalogue, file.items, size)
            self.board.picture(file.pictures[size], x, y)

    def _file(self, path: Path) -> _File:
        """What is known of a file so far. It is read once it is first shown, off this thread."""
        if path not in self._files:
            file = self._files[path] = _File()
            zone, builder = self._session.replica.zone, self._session.builder

            def read() -> None:
                try:
                    blueprint = blueprint_of(zone, layout_files.read(path))
                    file.items, file.blueprint = blueprint.flattened(), blueprint
                    cost = sum(builder.bought(zone, item).paid for item in file.items)
                    file.note = f"Put it down anywhere, as one thing{f', for {cost:,} coins' if cost else ''}."
                except Refused as refusal:
                    file.note = _without(path, refusal.message)

            self._submit(asyncio.to_thread(read))
        return self._files[path]

    def _choose(self, path: Path) -> None:
        self._name.close()
        self._chosen, self._reports = path, {}
        reports = self._reports

        async def try_out(merge: bool) -> None:
            try:
                reports[merge] = (str(await self._session.load_layout(path, merge, dry_run=True)), True)
            except Refused as refusal:
                reports[merge] = (_without(path, refusal.message), False)

        for merge in (False, True):
            self._submit(try_out(merge))

    def _load(self, path: Path, *, merge: bool) -> None:
        async def load() -> str:
            return f"Loaded {plain(path.stem)}: {await self._session.load_layout(path, merge)} Z undoes it."

        self._submit(load())
        self.leave()

    def _take(self, path: Path) -> None:
        if blueprint := self._files[path].blueprint:
            self._stamp(path, blueprint)
            self.leave()

    def _save(self) -> None:
        name, only = self._name.text, self.selected or None
        if not name.strip():
            self._name.open()
            return

        async def save() -> Path:
            await self._session.save_layout(path := layout_files.named(name), only=only)
            return path

        def show(path: Path) -> None:
            self._name.close(clear=True)
            self._warned = None
            self._paths = layout_files.saved()
            self._files.pop(path, None)
            self._choose(path)

        self._submit(save(), then=show)


def _without(path: Path, message: str) -> str:
    return message.removeprefix(plain(f"{path}: "))
