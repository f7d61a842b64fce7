"""A course as it is published: what is stored of it, and the fingerprint that tells whether it has changed."""

import hashlib
from typing import NamedTuple

from warpgarden_shared.building import layout_file
from warpgarden_shared.protocol import records
from warpgarden_shared.zones.catalogue import Catalogue
from warpgarden_shared.zones.cone import Cone
from warpgarden_shared.zones.shape import AnyShape
from warpgarden_shared.zones.zone import Edit, Item, Zone


class Content(NamedTuple):
    shape: AnyShape
    cone: Cone | None
    items: tuple[Item, ...]


class Version(NamedTuple):
    """A course as it is or was. All its copies share this zone's grid."""

    zone: Zone
    fingerprint: str


def packed(zone: Zone) -> tuple[str, bytes]:
    """Its fingerprint and its content. Renaming the zone changes neither."""
    items = [_trimmed(item._replace(zone="", wires=zone.sources(item))) for _, item in sorted(zone.items.items())]
    content = records.pack((zone.shape, zone.cone, items))
    return hashlib.sha256(content).hexdigest(), content


def _trimmed(item: Item) -> tuple[object, ...]:
    """Without the last fields that have their default, so that a version which adds one changes no fingerprint."""
    count, defaults = len(item), Item._field_defaults
    while (name := Item._fields[count - 1]) in defaults and item[count - 1] == defaults[name]:
        count -= 1
    return item[:count]


def bare(zone: Zone) -> Zone:
    """Without its portals, its states and its builders."""
    return Zone(zone.name, zone.shape, zone.catalogue, cone=zone.cone).with_items_of(zone)


def version_of(zone: Zone) -> Version:
    return Version(bare(zone), packed(zone)[0])


def unpacked(content: bytes) -> Content:
    result: Content = records.decode(Content, records.unpack(content))
    return result


def stored_version(name: str, fingerprint: str, content: bytes, catalogue: Catalogue) -> Version:
    shape, cone, items = unpacked(content)
    edit = Edit(added=tuple(layout_file.recognised(item, catalogue) for item in items))
    return Version(Zone(name, shape, catalogue, cone=cone).edited(edit), fingerprint)
