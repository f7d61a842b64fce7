"""What the panels know of layout files, and their pictures. Each is read on another thread when it is first shown."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from warpgarden_shared.building.blueprints import Blueprint
from warpgarden_shared.building.layout_file import Layout
from warpgarden_shared.building.layout_import import blueprint_of, first_few, repeats
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import xyzw
from warpgarden_shared.text import plain
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.player_zones import planet_of, theme_of
from warpgarden_shared.zones.shape import Planet
from warpgarden_shared.zones.zone import Item

from ...render.meshes.planet.terrain import whole_planet_mesh
from ...render.thumbnails import Thumbnails
from ...session.layouts import layout_files
from ...session.session import Session
from ...ui.canvas import Area
from ...ui.gui import Gui
from ..mode import Submit

Fetch = Callable[[], Awaitable[object]]  # writes a file that is not on this machine yet


@dataclass
class Preview:
    layout: Layout | None = None
    blueprint: Blueprint | None = None
    items: list[Item] = field(default_factory=list)  # laid out on level ground, or else on `ground`
    ground: Floats | None = None  # the mesh of a whole planet
    pictures: dict[tuple[int, int], Image.Image] = field(default_factory=dict)
    note: str = "…"  # what stamping it would do, or why it cannot be stamped


class Previews:
    def __init__(self, session: Session, submit: Submit, thumbnails: Thumbnails) -> None:
        self._session, self._submit, self._thumbnails = session, submit, thumbnails
        self._known: dict[Path, Preview] = {}

    def of(self, path: Path, fetch: Fetch | None = None) -> Preview:
        """What is known of a file so far."""
        if path not in self._known:
            preview = self._known[path] = Preview()

            async def read() -> None:
                try:
                    if fetch:
                        await fetch()
                    await asyncio.to_thread(self._read, path, preview)
                except Refused as refusal:
                    preview.note = without_path(path, refusal.message)

            self._submit(read())
        return self._known[path]

    def forget(self, path: Path | None = None) -> None:
        """One file, or all."""
        self._known = {it: preview for it, preview in self._known.items() if path not in (None, it)}

    def declare_picture(self, gui: Gui, preview: Preview, area: Area) -> None:
        def paint(size: tuple[int, int]) -> Image.Image:
            if size not in preview.pictures:
                catalogue = self._session.replica.catalogue
                preview.pictures[size] = self._thumbnails.items_image(catalogue, preview.items, size, preview.ground)
            return preview.pictures[size]

        if preview.items:
            gui.picture(paint, area)

    def _read(self, path: Path, preview: Preview) -> None:
        zone, builder = self._session.replica.zone, self._session.builder
        preview.layout = layout = layout_files.read(path)
        entries, shape = layout.distinct(zone.catalogue).values(), layout.surface
        blueprint = blueprint_of(zone, layout)
        stamped = blueprint.flattened()
        cost = sum(builder.bought(zone, item).paid for item in stamped)
        notes = [f"Put it down anywhere, as one thing{f', for {cost:,} coins' if cost else ''}."]
        leads_home = len(stamped) < len(entries)
        notes += ["The way between planet and home is left out."] * leads_home
        if brought := [plain(it.settings.name) for it in layout.models if it.settings.name not in zone.catalogue]:
            notes.append(f"It brings the models {first_few(brought)}.")
        preview.note = " ".join([*notes, repeats(len(layout.entries) - len(entries))]).strip()
        preview.blueprint = blueprint
        if isinstance(shape, Planet) and shape.is_uneven:
            source = planet_of(layout.author or "") if leads_home else ""  # only a player's planet is in their colours
            preview.ground = whole_planet_mesh(shape, theme_of(source, shape))
            preview.items = [
                Item(0, it.kind(zone.catalogue), "", it.position, xyzw(it.rotation_on(shape)), tint=it.tint)
                for it in entries
            ]
        else:
            preview.items = stamped


def without_path(path: Path, message: str) -> str:
    return message.removeprefix(plain(f"{path}: "))
