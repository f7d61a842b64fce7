"""The avatar: a round gardener with a sprout, whose hands and feet swing as they walk. No GL here."""

import math
import zlib
from collections.abc import Iterable, Iterator
from typing import Literal

from pyglm import glm

from warpgarden_shared.catalogue import Part
from warpgarden_shared.collision import HEIGHT
from warpgarden_shared.geometry import RIGHT, UP, XYZ, Pose, Vec, flattened

from .instances import UNTINTED
from .mesh import Floats, linear, mesh_of
from .scene import Figure

SKIN = "#ffdfbd"
# None is as green as the grass.
CLOTHES = ("#ef6f61", "#f2994a", "#f2c94c", "#3fbfb0", "#56aee8", "#5c7fe0", "#9b7ede", "#ee86ae", "#c9505f")
STRIDE = 2.2  # metres for a left and a right step
MAX_STRIDES_PER_SECOND = 3.5


def colour_of(name: str) -> str:
    return CLOTHES[zlib.crc32(name.encode()) % len(CLOTHES)]


def _ball(at: XYZ, size: XYZ, colour: str, *, pair: bool = False, roll: float = 0, tint: bool = False) -> Part:
    mirror: Literal["x", ""] = "x" if pair else ""
    return Part(shape="ball", at=at, size=size, colour=colour, mirror=mirror, rotate=(0, 0, roll), tint=tint)


def meshes() -> dict[str, Floats]:
    clothes = [
        _ball((0, 0.62, 0), (0.68, 0.84, 0.6), "#ffffff", tint=True),
        _ball((0, 1.37, 0.06), (0.78, 0.7, 0.72), "#ffffff", tint=True),
    ]
    rest = [
        _ball((0, 1.31, -0.05), (0.68, 0.6, 0.64), SKIN),
        _ball((0.13, 1.34, -0.335), (0.075, 0.12, 0.05), "#33303d", pair=True),
        _ball((0.21, 1.23, -0.275), (0.11, 0.07, 0.05), "#ffa494", pair=True),
        _ball((0, 1.2, -0.34), (0.08, 0.04, 0.03), "#b8564d"),
        _ball((0, 1.0, 0), (0.52, 0.16, 0.5), "#fff3dc"),
        _ball((0, 0.68, 0.29), (0.42, 0.44, 0.26), "#c68d52"),
        _ball((0, 1.75, 0.04), (0.04, 0.16, 0.04), "#4da14f"),
        _ball((0.1, 1.84, 0.04), (0.22, 0.07, 0.13), "#6cbf55", pair=True, roll=25),
    ]
    return {
        "body": mesh_of([*clothes, *rest], smooth=True),
        "hand": mesh_of([_ball((0, 0, 0), (0.18, 0.2, 0.18), SKIN)], smooth=True),
        "foot": mesh_of([_ball((0, 0.09, -0.03), (0.22, 0.2, 0.33), "#7a4e35")], smooth=True),
    }


class Gait:
    """Remembers how far through a stride each figure is."""

    def __init__(self) -> None:
        self._states: dict[str, tuple[float, float, float]] = {}

    def limbs(self, figures: Iterable[Figure], seconds: float) -> Iterator[tuple[Figure, list[tuple[str, Pose, XYZ]]]]:
        """Each figure, with the mesh, pose and tint of every piece of it."""
        before, self._states = self._states, {}
        ease = 1 - math.exp(-seconds / 0.08)
        for figure in figures:
            _, (centre, rotation), velocity, grounded = figure.motion
            position = centre - rotation * UP * (HEIGHT / 2)
            speed = glm.length(flattened(velocity, rotation * UP))
            phase, vigour, lift = before.get(figure.name, (0.0, 0.0, 0.0))
            phase += math.tau * min(speed / STRIDE, MAX_STRIDES_PER_SECOND) * seconds
            vigour += (min(speed / 3, 1) * grounded - vigour) * ease
            lift += ((not grounded) - lift) * ease
            self._states[figure.name] = (phase, vigour, lift)

            tint = linear(colour_of(figure.name))
            lean = rotation * glm.angleAxis(-0.012 * min(speed, 15) * vigour, RIGHT)
            pieces = [("body", Pose(position + rotation * UP * (0.05 * abs(math.cos(phase)) * vigour), lean), tint)]
            for side in (-1, 1):
                swing = math.sin(phase) * vigour * side
                raised = max(-math.cos(phase) * side, 0) * 0.14 * vigour
                hand = Vec(side * (0.4 + 0.08 * lift), 0.62 + 0.45 * lift, -0.25 * swing)
                foot = Vec(side * 0.16, raised + 0.08 * lift, 0.3 * swing + 0.12 * lift * side)
                pieces.append(("hand", Pose(position + lean * hand, lean), UNTINTED))
                pieces.append(("foot", Pose(position + rotation * foot, rotation), UNTINTED))
            yield figure, pieces
