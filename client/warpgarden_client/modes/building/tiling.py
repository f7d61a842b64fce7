"""Aims a panel so that it continues the rows of its neighbours, with no gap and no overlap."""

from pyglm import glm

from warpgarden_shared.building.covering import covering
from warpgarden_shared.geometry import NO_TURN, Box, Vec
from warpgarden_shared.zones.catalogue import Kind
from warpgarden_shared.zones.zone import Zone

SAME_SURFACE_METRES = 0.15


def tiled(zone: Zone, kind: Kind, point: Vec) -> Vec | None:
    """The middle of the tile that a point is in, if a panel lies beside that tile and the surface has room."""
    near = {zone.items[box.item] for box in zone.around(Box(point, Vec(2 * kind.reach), NO_TURN))}
    panels = (item for item in near if zone.catalogue[item.kind].covers)
    for panel in sorted(panels, key=lambda it: (glm.distance(it.pose.position, point), it.id)):
        position, rotation = panel.pose
        local, size = glm.conjugate(rotation) * (point - position), 2 * kind.bounds(panel.pose).half
        column, row = round(local.x / size.x), round(local.z / size.z)
        if abs(local.y) < SAME_SURFACE_METRES and max(abs(column), abs(row)) <= 1:
            middle = position + rotation * Vec(column * size.x, 0, row * size.z)
            pose = covering(zone, kind, middle, rotation, snap=False).pose
            if glm.distance(pose.position, middle) < 0.01 and abs(glm.dot(pose.rotation, rotation)) > 0.99:
                return middle
    return None
