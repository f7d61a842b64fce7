"""Zones with mechanisms, for tests of how they look and sound."""

from tests.scenes import applied
from warpgarden_client.render.scene import SceneAvatar
from warpgarden_client.session.world.interpolation import Motion
from warpgarden_shared.geometry import NO_TURN, Pose, Vec, xyzw
from warpgarden_shared.zones.zone import Edit, Item


def item(zone, kind, position, wires=(), **settings):
    rotation = xyzw(zone.shape.upright(Vec(*position)))
    return Item(0, kind, zone.name, position, rotation, chosen=tuple(settings.items()), wires=wires)


def having(zone, kind, position=(0, 0, 0), wires=(), **settings):
    """The zone with one more item. Their ids count from 1."""
    return applied(zone, Edit(added=(item(zone, kind, position, wires, **settings),)))


def flipped(zone, *ids):
    return zone.with_flipped(frozenset(ids))


def flying(centre, velocity=(0, 0, 0), **options):
    return SceneAvatar("ada", Motion("lab", Pose(Vec(*centre), NO_TURN), Vec(*velocity), False), **options)
