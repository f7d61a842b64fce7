"""The per-instance vertex data: where one copy of a mesh goes. No GL here."""

from warpgarden_shared.geometry import NO_TURN, XYZ, ZERO, Pose
from warpgarden_shared.zones.zone import Item

from ..meshes.mesh import linear
from ..view_tree import NO_CLIP, Plane

Instance = tuple[float, ...]
INSTANCE_LAYOUT = (3, 4, 3, 4)  # floats of position, rotation, tint and clip plane
UNTINTED = (-1.0, -1.0, -1.0)


def instance(pose: Pose, extra: XYZ = UNTINTED, clip: Plane = NO_CLIP) -> Instance:
    """Pack one instance. `extra` is its tint or, for a blob shadow, its size. What is behind `clip` is not drawn."""
    position, (w, x, y, z) = pose
    return (*position, x, y, z, w, *extra, *clip.normal, clip.offset)


def item_instance(item: Item) -> Instance:
    return (*item.position, *item.rotation, *(linear(item.tint) if item.tint else UNTINTED), *_UNCLIPPED)


_UNCLIPPED = NO_CLIP.as_vec4()
AT_ORIGIN = instance(Pose(ZERO, NO_TURN))
