"""The avatar: a round gardener with a sprout, and how it walks, runs, jumps and carries. No GL here."""

import math
import zlib
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from pyglm import glm

from warpgarden_shared.catalogue import Part
from warpgarden_shared.chart import Floats
from warpgarden_shared.collision import HEIGHT
from warpgarden_shared.geometry import UP, XYZ, Pose, Vec, aimed, flattened, rolled

from .mesh import linear, mesh_of
from .scene import Figure

SKIN = "#ffdfbd"
# None is as green as the grass.
CLOTHES = ("#ef6f61", "#f2994a", "#f2c94c", "#3fbfb0", "#56aee8", "#5c7fe0", "#9b7ede", "#ee86ae", "#c9505f")
STRIDE = 2.2  # metres for a left and a right step
MAX_STRIDES_PER_SECOND = 3.5
BLINK_EVERY, BLINK_SECONDS = 3.7, 0.13
HIP, SHOULDER = Vec(0.15, 0.42, 0), Vec(0.25, 0.9, 0)

Piece = tuple[str, Pose, XYZ]  # a mesh's name, where it goes, and its tint


def colour_of(name: str) -> str:
    return CLOTHES[zlib.crc32(name.encode()) % len(CLOTHES)]


def _ball(at: XYZ, size: XYZ, colour: str, *, pair: bool = False, roll: float = 0, tint: bool = False) -> Part:
    mirror: Literal["x", ""] = "x" if pair else ""
    return Part(shape="ball", at=at, size=size, colour=colour, mirror=mirror, rotate=(0, 0, roll), tint=tint)


def meshes() -> dict[str, Floats]:
    """An arm and a leg hang from their joints."""
    parts = {
        "body": [
            _ball((0, 0.68, 0), (0.62, 0.72, 0.54), "#ffffff", tint=True),
            _ball((0, 1.37, 0.06), (0.78, 0.7, 0.72), "#ffffff", tint=True),
            _ball((0, 1.31, -0.05), (0.68, 0.6, 0.64), SKIN),
            _ball((0.09, 1.55, -0.23), (0.3, 0.13, 0.14), "#8a5a3a", pair=True, roll=-8),
            _ball((0.21, 1.23, -0.275), (0.11, 0.07, 0.05), "#ffa494", pair=True),
            _ball((0, 1.2, -0.34), (0.08, 0.04, 0.03), "#b8564d"),
            _ball((0, 1.0, 0), (0.52, 0.16, 0.5), "#fff3dc"),
            _ball((0, 0.8, -0.255), (0.06, 0.06, 0.03), "#fff3dc"),
            _ball((0, 0.64, -0.27), (0.06, 0.06, 0.03), "#fff3dc"),
            Part(at=(0, 0.74, 0.3), size=(0.38, 0.36, 0.2), taper=0.88, colour="#4f8a5b"),
            Part(at=(0, 0.87, 0.305), size=(0.37, 0.14, 0.22), taper=0.9, colour="#6fae72"),
            Part(at=(0.09, 0.8, 0.41), size=(0.05, 0.13, 0.025), colour="#ffd66e", mirror="x"),
            _ball((0, 1.75, 0.04), (0.04, 0.16, 0.04), "#4da14f"),
            _ball((0.1, 1.84, 0.04), (0.22, 0.07, 0.13), "#6cbf55", pair=True, roll=25),
        ],
        "open eyes": [
            _ball((0.13, 1.34, -0.335), (0.085, 0.13, 0.05), "#33303d", pair=True),
            _ball((0.12, 1.365, -0.357), (0.03, 0.035, 0.015), "#ffffff", pair=True),
        ],
        "shut eyes": [_ball((0.13, 1.32, -0.335), (0.1, 0.025, 0.05), "#33303d", pair=True)],
        "arm": [
            _ball((0, -0.15, 0), (0.18, 0.39, 0.18), "#ffffff", tint=True),
            _ball((0, -0.36, 0), (0.16, 0.17, 0.16), SKIN),
        ],
        "leg": [
            _ball((0, -0.13, 0), (0.2, 0.39, 0.2), "#4d5675"),
            _ball((0, -0.34, -0.04), (0.22, 0.18, 0.32), "#7a4e35"),
        ],
    }
    return {name: _painted(mesh_of(them, smooth=True), any(it.tint for it in them)) for name, them in parts.items()}


def _painted(mesh: Floats, takes_tint: bool) -> Floats:
    mesh[:, -2] *= takes_tint
    return mesh


class _Bearing(NamedTuple):
    """The last four are each from 0 to 1, and ease from one picture to the next."""

    age: float = 0.0  # seconds
    phase: float = 0.0  # of a stride, in radians
    walking: float = 0.0
    running: float = 0.0
    aloft: float = 0.0
    carrying: float = 0.0


class Gait:
    """Remembers how far through a stride each figure is."""

    def __init__(self) -> None:
        self._bearings: dict[str, _Bearing] = {}

    def limbs(self, figures: Iterable[Figure], seconds: float) -> Iterator[tuple[Figure, list[Piece]]]:
        before, self._bearings = self._bearings, {}
        for figure in figures:
            _, (_, rotation), velocity, grounded = figure.motion
            speed = glm.length(flattened(velocity, rotation * UP))
            wanted = (min(speed / 3, 1) * grounded, glm.smoothstep(6.0, 12.0, speed), not grounded, figure.carrying)
            was = before.get(figure.name) or _Bearing(0.5 + len(figure.name) % 3, 1.2, *wanted)
            ease = 1 - math.exp(-seconds / 0.08)
            phase = was.phase + math.tau * min(speed / STRIDE, MAX_STRIDES_PER_SECOND) * seconds
            eased = (old + (new - old) * ease for old, new in zip(was[2:], wanted, strict=True))
            bearing = self._bearings[figure.name] = _Bearing(was.age + seconds, phase, *eased)
            yield figure, _pieces(figure, bearing)


def _pieces(figure: Figure, bearing: _Bearing) -> list[Piece]:
    age, phase, walking, running, aloft, carrying = bearing
    (centre, rotation), tint = figure.motion.pose, linear(colour_of(figure.name))
    bob = 0.05 * abs(math.cos(phase)) * walking + 0.008 * math.sin(2 * age)
    feet = centre + rotation * UP * (bob - HEIGHT / 2)
    lean = rotation * aimed(5 * math.sin(phase) * walking, -(4 + 12 * running) * walking)
    eyes = "shut eyes" if age % BLINK_EVERY < BLINK_SECONDS else "open eyes"
    pieces = [("body", Pose(feet, lean), tint), (eyes, Pose(feet, lean), tint)]
    for side in (-1, 1):
        swing, mirror = math.sin(phase) * walking * side * (40 + 25 * running), Vec(side, 1, 1)
        arm = aimed(0, glm.mix(-swing, 100.0, carrying)) * rolled(side * (28 + 85 * aloft) * (1 - 0.8 * carrying))
        pieces.append(("arm", Pose(feet + lean * (SHOULDER * mirror), lean * arm), tint))
        pieces.append(("leg", Pose(feet + lean * (HIP * mirror), rotation * aimed(0, swing + 32 * side * aloft)), tint))
    return pieces
