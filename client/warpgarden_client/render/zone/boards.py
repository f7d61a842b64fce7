"""The signs and scoreboards of a zone: where each one's writing goes, and what it says. No GL here."""

from typing import NamedTuple

import numpy as np
from pyglm import glm

from warpgarden_shared.gameplay.courses import original_of
from warpgarden_shared.geometry import XYZ, Pose, Vec, xyz
from warpgarden_shared.zones.catalogue import Board, Kind
from warpgarden_shared.zones.zone import Item, Zone

from ..culling import BoundingSpheres, horizon_curvature
from ..gl.instances import Instances, instance
from ..meshes.mesh import linear
from ..view_tree import RenderView

READ_METRES = 32.0  # from farther away, a board is blank
MAX_DRAWN = 16  # in one view: the nearest
TEXELS, MIN_TEXELS = 640, 16  # along a board's longer side, and its shorter
GAP_METRES = 0.004  # between a board and its writing
SEEK_TEXT = "Play hide-and-seek"


class Writing(NamedTuple):
    text: str  # a sign's text, or a scoreboard's course
    is_scores: bool
    texels: tuple[int, int]
    ink: XYZ
    instance: Instances


class Boards:
    def __init__(self, zone: Zone) -> None:
        self._writings: list[Writing] = []
        self._ids: list[int] = []
        centres, radii = [], []
        for item in zone.mechanisms.items.values():
            kind = zone.catalogue[item.kind]
            if kind.behaviour not in ("sign", "scoreboard", "seek_sign"):
                continue
            is_scores = kind.behaviour == "scoreboard"
            if text := course_of(zone, item) if is_scores else str(zone.settings(item).get("text", SEEK_TEXT)).strip():
                board, (position, rotation) = _board_of(kind), item.pose
                centre, half = position + rotation * Vec(*board.at), Vec(*board.size) / 2 + Vec(0, 0, GAP_METRES)
                place = instance(Pose(centre, rotation), xyz(half))
                self._writings.append(Writing(text, is_scores, _texels(board), linear(board.ink), place))
                self._ids.append(item.id)
                centres.append(xyz(centre))
                radii.append(glm.length(half))
        self._centres = np.array(centres).reshape(-1, 3)
        self._spheres = BoundingSpheres(self._centres, np.array(radii), horizon_curvature(zone.shape))

    def seen_in(self, view: RenderView) -> list[Writing]:
        """The writings that are near enough to read, nearest first."""
        if not self._writings:
            return []
        eye = view.camera.eye
        (indices,) = (self._spheres.seen_in(view) & self._spheres.near(eye, READ_METRES)).nonzero()
        order = np.linalg.norm(self._centres[indices] - eye.to_tuple(), axis=1).argsort()
        nearest = indices[order[:MAX_DRAWN]].tolist()
        return [self._writings[index] for index in nearest if self._ids[index] not in view.cutaway.items]


def course_of(zone: Zone, scoreboard: Item) -> str:
    return str(zone.settings(scoreboard)["course"]).strip() or original_of(zone.name)


def _board_of(kind: Kind) -> Board:
    """Where the writing goes. A kind that names no board is written on its broadest solid."""
    if kind.board:
        return kind.board
    solid = max(kind.solids, key=lambda it: it.size[0] * it.size[1])
    return Board(at=solid.at, size=solid.size)


def _texels(board: Board) -> tuple[int, int]:
    width, height = (max(round(TEXELS * side / max(board.size[:2])), MIN_TEXELS) for side in board.size[:2])
    return width, height
