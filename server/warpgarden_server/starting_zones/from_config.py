"""Bringing the stored zones in line with world.toml, without ever losing a build."""

import logging
from functools import cache
from pathlib import Path

import warpgarden_assets
from warpgarden_assets.lookup import in_any_case
from warpgarden_shared.building import layout_file, layout_import
from warpgarden_shared.building.gates import gate_at
from warpgarden_shared.building.ground import planet_in
from warpgarden_shared.building.hanging import hangers_among, kept_on_walls
from warpgarden_shared.building.permissions import THE_WORLD
from warpgarden_shared.building.seating import adopted
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import Vec
from warpgarden_shared.text import counted
from warpgarden_shared.text_files.reading import at_toml_key
from warpgarden_shared.zones.catalogue import Catalogue
from warpgarden_shared.zones.player_zones import seed_of
from warpgarden_shared.zones.shape import AnyShape, Planet, Room, Shape
from warpgarden_shared.zones.zone import Edit, Item, Zone

from ..config import WorldConfig, ZoneConfig
from ..folder import WorldFolder
from ..store.zones import ZoneSetup, ZoneStore
from .landscape import Clearing, landscaped
from .starting_models import add_models_of

LAWN = 11.0  # metres around the point of arrival that stay level

logger = logging.getLogger(__name__)

_LayoutLinks = dict[str, tuple[layout_import.LayoutLink, ...]]  # by zone


def define_zones(config: WorldConfig, folder: WorldFolder, store: ZoneStore, catalogue: Catalogue) -> Catalogue:
    """Make the new zones and reshape the changed ones: all of them, or none. Their layouts may add to the catalogue."""
    changes, links = [], _LayoutLinks()
    for name, wanted in config.zones.items():
        shape, stored = wanted.shape, store.shape(name)
        try:
            if stored is None:
                zone = Zone(name, shape, catalogue)
                edit = Edit()
                if wanted.layout:
                    layout, catalogue = add_models_of(_read_layout(wanted.layout, folder.path), catalogue, store)
                    zone = Zone(name, shape, catalogue)
                    edit, report, links[name] = _starting_items(zone, layout, wanted.layout)
                    if report.repeated or report.unknown:
                        logger.warning("%s, from %s: %s", name, wanted.layout, report)
                needs_hills = wanted.hills and not edit.reshaping  # a layout may bring its own
                changes.append(_with_hills(zone, edit, wanted) if needs_hills else ZoneSetup.after(zone, edit))
            elif (shape := _resized(stored, shape)) != stored:
                changes.append(ZoneSetup(name, shape, _moved_to_fit(store.items(name), stored, shape, catalogue)))
        except Refused as refusal:
            # A fault inside a layout shows that file's line instead.
            if folder.config.exists() and (stored or refusal.code == "not_found"):
                key = ("zones", name) if stored else ("zones", name, "layout")
                refusal = at_toml_key(refusal, folder.config.read_bytes(), *key)
            raise refusal.about(f"{folder.config}: zones.{name}") from None
    if changes:
        store.set_up(changes)
    _link_gates(links, config, store, catalogue)
    return catalogue


def _link_gates(links: _LayoutLinks, config: WorldConfig, store: ZoneStore, catalogue: Catalogue) -> None:
    """Make the links that new zones' layouts ask for, where both gates are there and the far one is free."""

    @cache
    def stored_zone(name: str) -> Zone:
        return Zone(name, store.shape(name) or config.zones[name].shape, catalogue).edited(
            Edit(added=store.items(name))
        )

    for name, wanted_links in links.items():
        for here, other_zone, there in (link for link in wanted_links if link[1] in config.zones):
            gate, other = gate_at(stored_zone(name), here), gate_at(stored_zone(other_zone), there)
            if gate and other and gate != other and other.id not in {it.gate for it in store.links(other_zone)}:
                store.link(gate.id, other.id)


def _resized(stored: AnyShape, wanted: AnyShape) -> AnyShape:
    """The file says only how large a zone is. Its ground and its looks are the players' to change."""
    if isinstance(stored, Planet) and isinstance(wanted, Planet):
        return stored if stored.radius == wanted.radius else stored.resized(wanted.radius)
    return stored.changed(size=wanted.size) if isinstance(stored, Room) and isinstance(wanted, Room) else wanted


def _with_hills(zone: Zone, edit: Edit, config: ZoneConfig) -> ZoneSetup:
    """Whatever is wide stays on level ground, and so do gates, which links find by their places."""
    kinds = [(Vec(*item.position), zone.catalogue[item.kind]) for item in edit.added]
    level = [
        Clearing(point, kind.reach)
        for point, kind in kinds
        if kind.gate or kind.snap or any(it.portal_faces for it in kind.solids)
    ]
    level += [Clearing(Vec(*prop.position), 1.0) for prop in config.props]
    planet = landscaped(planet_in(zone), seed_of(zone.name), LAWN, level, [point for point, _ in kinds])
    return ZoneSetup(zone.name, planet, Edit(added=tuple(adopted(planet, zone.shape, zone.catalogue, edit.added))))


def _read_layout(file_name: str, folder: Path) -> layout_file.Layout:
    starters = warpgarden_assets.STARTER_LAYOUTS
    if Path(file_name).anchor or ".." in Path(file_name).parts:
        raise Refused(
            "invalid", f"the layout {file_name!r} is outside the world's folder.", "Copy it beside this file."
        )
    path = next((it for place in (folder, starters) if (it := in_any_case(place / file_name)).is_file()), None)
    if path is None:
        names = ", ".join(sorted(it.name for it in starters.glob("*.json")))
        raise Refused("not_found", f"there is no layout {file_name!r}.", f"Put it beside this file, or use {names}.")
    try:
        with path.open("rb") as file:
            return layout_file.parse(file.read(layout_file.MAX_FILE_BYTES + 1))
    except Refused as refusal:
        raise refusal.about(file_name) from None


def _starting_items(zone: Zone, layout: layout_file.Layout, file_name: str) -> layout_import.Loading:
    try:
        return layout_import.load(zone, THE_WORLD, layout)
    except Refused as refusal:
        raise refusal.about(file_name) from None


def _moved_to_fit(items: tuple[Item, ...], old: Shape, new: Shape, catalogue: Catalogue) -> Edit:
    if old.kind != new.kind:
        raise Refused(
            "invalid", f"it is a {old.kind} and cannot become a {new.kind}.", "Give the new zone another name."
        )
    hanging = kept_on_walls(hangers_among(Zone("", old, catalogue), old, items), new) if old.kind == "room" else {}
    moved = tuple(hanging.get(item.id, item) for item in adopted(new, old, catalogue, items))
    if outside := [item for item in moved if not new.contains(Vec(*item.position))]:
        where = "({:.1f}, {:.1f}, {:.1f})".format(*outside[0].position)
        raise Refused(
            "blocked",
            f"a {new} would leave {counted(len(outside), 'item')} outside, such as the {outside[0].kind} at {where}.",
            f"Keep it a {old} until they are moved.",
        )
    return Edit(tuple(item.id for item in items), moved)
