"""The per-instance vertex data: where one copy of a mesh goes. No GL here."""

import struct

import numpy as np

from warpgarden_shared.geometry import NO_TURN, XYZ, ZERO, Pose
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.zone import Item

from ..meshes.mesh import linear
from ..view_tree import NO_CLIP, Plane

Instances = bytes  # any number of them, packed as the GPU takes them, so they are put together by joining
INSTANCE_LAYOUT = (3, 4, 3, 4)  # floats of position, rotation, tint and clip plane
POSITION, ROTATION, EXTRA, CLIP = slice(0, 3), slice(3, 7), slice(7, 10), slice(10, 14)  # where those are
INSTANCE_BYTES = 4 * sum(INSTANCE_LAYOUT)
UNTINTED = (-1.0, -1.0, -1.0)

_pack = struct.Struct(f"{sum(INSTANCE_LAYOUT)}f").pack
_UNCLIPPED = NO_CLIP.as_vec4()


def instance(pose: Pose, extra: XYZ = UNTINTED, clip: Plane = NO_CLIP) -> Instances:
    """Pack one instance. `extra` is its tint, or whatever else its shader reads there. Behind `clip` it is cut."""
    w, x, y, z = pose.rotation.to_tuple()
    return _pack(*pose.position.to_tuple(), x, y, z, w, *extra, *(_UNCLIPPED if clip is NO_CLIP else clip.as_vec4()))


def item_instance(item: Item) -> Instances:
    return _pack(*item.position, *item.rotation, *(linear(item.tint) if item.tint else UNTINTED), *_UNCLIPPED)


def halo_instances(positions: Floats, colours: Floats, radii: Floats) -> Instances:
    """Pack them as halo.vert reads them, with each radius in the last float of the clip plane."""
    rows = np.zeros((len(positions), sum(INSTANCE_LAYOUT)), np.float32)
    rows[:, POSITION], rows[:, ROTATION], rows[:, EXTRA], rows[:, -1] = positions, (0, 0, 0, 1), colours, radii
    return rows.tobytes()


AT_ORIGIN = instance(Pose(ZERO, NO_TURN))
