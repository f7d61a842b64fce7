"""The copies of a player's planet, home and rooms that their machine keeps, to be brought into another world."""

import asyncio
import hashlib
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from warpgarden_shared.building import layout_code
from warpgarden_shared.building.layout_import import LoadReport
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.titles import default_title
from warpgarden_shared.text import name_key, plain
from warpgarden_shared.zones.player_zones import PLANET, home_of, planet_of, room_name, room_of

from .saves import saves_folder, write_whole
from .session import Session

MANIFEST_FILE = "label.json"


class Manifest(BaseModel):
    """What a folder of saved places holds."""

    world: str
    name: str
    changed: float = 0.0  # when it was last found to differ; 0 while the player has built nothing there
    revisions: dict[str, int] = {}  # by zone
    titles: dict[str, str] = {}  # by zone; only those that were chosen


class SavedPlace(NamedTuple):
    zone: str  # in the world that it came from
    file: Path
    chosen_title: str = ""

    @property
    def title(self) -> str:
        if self.chosen_title:
            return f"“{plain(self.chosen_title)}”"
        return f"Room “{room}”" if (room := room_name(self.zone)) else f"Your {self.zone.partition(':')[0]}"

    def zone_for(self, name: str) -> str:
        if room := room_name(self.zone):
            return room_of(name, room)
        return planet_of(name) if self.zone.startswith(PLANET) else home_of(name)


class SavedPlaces(NamedTuple):
    """One player's places in one world."""

    folder: Path
    manifest: Manifest

    @property
    def places(self) -> list[SavedPlace]:
        return [
            SavedPlace(it, _file(self.folder, it), self.manifest.titles.get(it, "")) for it in self.manifest.revisions
        ]


class Brought(NamedTuple):
    """What it takes to put a world back as it was."""

    edits: int = 0
    new_rooms: tuple[str, ...] = ()
    cost: int = 0
    refusals: tuple[str, ...] = ()
    titles: tuple[tuple[str, str], ...] = ()  # each zone that was given one, and the one that it had


def from_other_worlds(session: Session) -> list[SavedPlaces]:
    """Those from other worlds in which something was built, the latest first."""
    found = filter(None, map(_read, (saves_folder() / "places").glob("*")))
    built = (it for it in found if it.manifest.changed and it.folder != _folder(session))
    return sorted(built, key=lambda it: -it.manifest.changed)


async def save(session: Session) -> bool:
    """Update this world's saved places. Returns whether the player is new here, and has built nothing."""
    folder = _folder(session)
    earlier = await asyncio.to_thread(_read, folder)
    known, revisions = earlier.manifest.revisions if earlier else {}, dict(await session.call("own_places"))
    titles = await _chosen_titles(session, list(revisions))
    if earlier and (revisions, titles) == (known, earlier.manifest.titles):
        return False
    if is_built := any(revisions.values()) or any(map(room_name, revisions)):
        for zone, revision in revisions.items():
            if revision != known.get(zone) or not _file(folder, zone).exists():
                await _store(session, zone, _file(folder, zone))
    manifest = Manifest(
        world=session.welcome.world,
        name=session.name,
        changed=time.time() * is_built,
        revisions=revisions,
        titles=titles,
    )
    await asyncio.to_thread(write_whole, folder / MANIFEST_FILE, manifest.model_dump_json().encode())
    for zone in known.keys() - revisions.keys():
        with suppress(OSError):
            _file(folder, zone).unlink()
    return earlier is None and not is_built


async def bring(session: Session, places: Iterable[SavedPlace], *, resize: bool = True) -> Brought:
    """Load each place as one edit. One that is refused does not hold up the others."""
    had = {name_key(room.zone) for room in await session.call("rooms")}
    edits, cost, new_rooms, refusals = 0, 0, list[str](), list[str]()
    titles = list[tuple[str, str]]()
    for place in places:
        zone = place.zone_for(session.name)
        try:
            report = await session.bring(place.file, zone, resize=resize)
        except Refused as refusal:
            refusals.append(refusal.message.replace(str(place.file), place.title))
            continue
        if report.models and report.unknown:
            refusals.append(f"{place.title}: {report.models}")
        edits, cost = edits + _changes_anything(report), cost + report.cost
        if room_name(zone) and name_key(zone) not in had:
            new_rooms.append(zone)
        if place.chosen_title:
            with suppress(Refused):  # as when they are muted here; the place has come all the same
                earlier = (await _chosen_titles(session, [zone])).get(zone, "")
                await session.call("set_title", zone, place.chosen_title)
                titles.append((zone, earlier))
    return Brought(edits, tuple(new_rooms), cost, tuple(refusals), tuple(titles))


async def take_back(session: Session, brought: Brought) -> None:
    """Undo a `bring`, which must have made the player's latest edits."""
    for _ in range(brought.edits):
        await session.undo()
    for zone, title in brought.titles:
        await session.call("set_title", zone, title)
    for zone in brought.new_rooms:
        await session.command(f"/deleteroom {zone}")


async def _chosen_titles(session: Session, zones: list[str]) -> dict[str, str]:
    return {zone: title for zone, title in (await session.titles.fetch(zones)).items() if title != default_title(zone)}


def _changes_anything(report: LoadReport) -> bool:
    return any((report.added, report.removed, report.changed, report.reshaped, report.decorated))


async def _store(session: Session, zone: str, path: Path) -> None:
    file = await asyncio.to_thread(layout_code.unpacked, await session.call("pack_place", zone))
    await asyncio.to_thread(write_whole, path, (await session.completed(file))[0])


def _read(folder: Path) -> SavedPlaces | None:
    try:
        return SavedPlaces(folder, Manifest.model_validate_json((folder / MANIFEST_FILE).read_bytes()))
    except (OSError, ValidationError):
        return None


def _folder(session: Session) -> Path:
    return saves_folder() / "places" / _digest(f"{session.world_id} {name_key(session.name)}")


def _file(folder: Path, zone: str) -> Path:
    return folder / f"{_digest(zone)}.json"


def _digest(text: str) -> str:
    """A server chooses these texts, so none of them becomes part of a path as it is."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]
