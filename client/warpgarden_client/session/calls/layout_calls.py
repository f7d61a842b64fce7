"""A session's calls that save, load and share layouts."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from os import PathLike
from pathlib import Path
from typing import cast

from warpgarden_shared.building import gallery, layout_code, layout_file
from warpgarden_shared.building.layout_import import LoadReport, first_few
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import is_copy, original_of
from warpgarden_shared.protocol import requests
from warpgarden_shared.protocol.notifications import Chat
from warpgarden_shared.protocol.results import GalleryEntry
from warpgarden_shared.text import CONSOLE_NAME
from warpgarden_shared.zones.player_zones import owner_of
from warpgarden_shared.zones.reshaping import Reshaping
from warpgarden_shared.zones.shape import AnyShape

from ..layouts import layout_files
from ..layouts.layout_backup import Backup, write_with_backup
from ..saves import write_whole
from .base import checked_point
from .carried_models import CarriedModelCalls, ImportedModels


class LayoutCalls(CarriedModelCalls):
    layouts_saved = 0
    saving_note = ""  # about the models that the latest file had no room for
    sharing_note = ""  # about the models of what I last put in the gallery
    _uploading: asyncio.Lock

    async def save_layout(
        self, path: str | PathLike[str], *, only: Iterable[int] | None = None, models: bool = True
    ) -> int:
        """Write my zone's ground and items, or `only` some items, to a file. Returns how many there are.

        Unless `models` is false, it carries the models that they use.
        A different file that was there is kept beside it, with `.bak` added to its name.
        """
        count, _ = await self._save(Path(path), only, models=models)
        return count

    async def load_layout(
        self,
        path: str | PathLike[str],
        merge: bool = False,
        *,
        dry_run: bool = False,
        rename: Mapping[str, str] | None = None,
    ) -> layout_files.LoadResult:
        """Replace what I may change in my zone with a file's items or, with `merge`, add them."""
        zone = self.replica.zone.name
        async with self._uploaded(Path(path), rename, dry_run=dry_run) as (surface, imported):
            report = await self._server.request(requests.Load(zone, surface, merge, dry_run))
        return layout_files.LoadResult(_with_models(report, imported))

    async def stamp_layout(
        self, path: str | PathLike[str], position: Iterable[float], turn: float = 0, *, snap: bool = False
    ) -> list[int]:
        """Put a file's items down at a point, as one thing. Returns their ids."""
        async with self._uploaded(Path(path)) as (surface, imported):
            ids = await self._server.request(requests.Stamp(surface, checked_point(position), float(turn), snap))
        self._note(imported.note)
        return list(ids)

    async def share_layout(self, path: str | PathLike[str]) -> GalleryEntry:
        """Put a file in the world's gallery, under its name. It replaces my entry of that name.

        The models that it carries are added to the world, as loading it would add them.
        """
        file = Path(path)
        title, layout = gallery.checked_title(file.stem), await asyncio.to_thread(layout_files.read, file)

        def pack(imported: ImportedModels) -> tuple[bytes, list[str]]:
            data, left_out = imported.for_gallery(layout_files.read_bytes(file))
            gallery.checked_count(packed := layout_code.packed(data))
            return packed, left_out

        async with self._uploading, self._importing_models(layout, dry_run=False) as imported:
            packed, left_out = await asyncio.to_thread(pack, imported)
            entry = await self._server.request(requests.Share(title, packed))
        lost = f" The gallery has no room for {first_few(left_out)}, which will be placeholders." * bool(left_out)
        self.sharing_note = (imported.note + lost).strip()
        self._note(self.sharing_note)
        return cast(GalleryEntry, entry)

    async def gallery(self) -> list[GalleryEntry]:
        """All its entries, the newest first."""
        entries: list[GalleryEntry] = []
        for _ in range(gallery.MAX_ENTRIES // gallery.PAGE_ENTRIES):
            entries += (page := await self._server.request(requests.Gallery(entries[-1].id if entries else None)))
            if len(page) < gallery.PAGE_ENTRIES:
                break
        return entries

    async def save_from_gallery(self, id: int, path: str | PathLike[str], *, models: bool = True) -> None:
        """Write an entry's layout to a file, to be stamped or loaded like any other.

        Unless `models` is false, it carries those of this world's that it uses, and so works in any world.
        """
        packed = await self._server.request(requests.GalleryLayout(id))
        file = await asyncio.to_thread(layout_code.unpacked, packed, gallery.MAX_ENTRY_BYTES)
        file, note = await self.completed(file) if models else (file, "")
        await asyncio.to_thread(write_whole, Path(path), file)
        self._note(note)

    async def unshare(self, id: int) -> None:
        await self._server.request(requests.Unshare(id))

    async def bring(
        self, path: str | PathLike[str], zone: str, *, resize: bool = True, dry_run: bool = False
    ) -> LoadReport:
        """Make my planet, my home or a room of mine what a file has, with its ground, wherever I am."""
        async with self._uploaded(Path(path), dry_run=dry_run) as (surface, imported):
            if surface is None:
                raise Refused("invalid", "It does not say what it was saved on.", "Load it instead.")
            return _with_models(await self._server.request(requests.Bring(zone, surface, resize, dry_run)), imported)

    async def _save(
        self, path: Path, only: Iterable[int] | None = None, *, models: bool = True
    ) -> tuple[int, Backup | None]:
        name = self.replica.zone.name
        # By its answer, every edit that was acknowledged to anyone has arrived as well.
        links = await self._server.request(requests.Links())
        if (zone := self.replica.zone).name != name:
            raise Refused("invalid", f"You are no longer in {name}.")
        ids = zone.items.keys() if only is None else zone.items.keys() & only
        author = owner_of(original_of(name) if is_copy(name) else name) or (
            None if self.name == CONSOLE_NAME else self.name
        )
        file = await asyncio.to_thread(layout_file.dump, zone, links, None if only is None else ids, author)
        file, self.saving_note = await self.with_models(file, {zone.items[id].kind for id in ids} if models else ())
        backup = await asyncio.to_thread(write_with_backup, path, file)
        self._note(self.saving_note)
        self.layouts_saved += 1
        return len(ids), backup

    def _note(self, text: str) -> None:
        """A line of chat for me alone."""
        if text:
            self.replica.apply(Chat(None, text))

    @asynccontextmanager
    async def _uploaded(
        self, path: Path, rename: Mapping[str, str] | None = None, *, dry_run: bool = False
    ) -> AsyncIterator[tuple[AnyShape | None, ImportedModels]]:
        """Send a layout for the block to use, and give its surface. A refusal names the file."""
        parsed = await asyncio.to_thread(layout_files.read, path)
        if rename:
            parsed = parsed.renamed(rename, self.replica.catalogue)
        async with self._uploading, self._importing_models(parsed, dry_run=dry_run) as imported:
            parsed = imported.layout
            with layout_files.about(path):
                # Settings can make an entry several times as long.
                size = requests.UPLOAD_ENTRIES // (5 if any(entry.settings for entry in parsed.entries) else 1)
                for offset in range(0, max(len(parsed.entries), 1), size):
                    await self._server.request(requests.Upload(offset, parsed.entries[offset : offset + size]))
                surface, patches = Reshaping.between(None, parsed.surface) if parsed.surface else (None, ())
                for start in range(0, len(patches), requests.UPLOAD_PATCHES):
                    await self._server.request(requests.UploadTerrain(patches[start : start + requests.UPLOAD_PATCHES]))
                yield surface, imported


def _with_models(report: LoadReport, imported: ImportedModels) -> LoadReport:
    """In a dry run, the server does not know the models that are yet to be added."""
    unknown = tuple(name for name in report.unknown if name not in imported.added)
    return report._replace(unknown=unknown, models=imported.note)
