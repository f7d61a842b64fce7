"""A kind's parts, sorted into pieces: the sets of them that show together and move as one. No GL here.

Most kinds are a single piece. A lamp is two, one for on and one for off. A door has more, for its leaves and its lock.
A crop has one for each stage, and two for its soil.
A model's mesh takes the place of the piece that has its first part.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from warpgarden_shared.geometry import XYZ, turned
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.catalogue import MAX_KINDS, RIPE_STAGE, Kind, MeshUse, Part

from .mesh import VERTEX_LAYOUT, IndexedMesh, indexed, matrix_of, mirror_signs, mirrored_meshes, tint_shares
from .quaternions import rotated

MIN_SHADOW_PART_METRES = 0.25  # smaller parts are left out of shadow maps
CACHED_KINDS = 2 * MAX_KINDS  # bounded, since kinds come and go while the game runs

_MODEL_CUBE = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (0, 1) for z in (-0.5, 0.5)])


class Movement(NamedTuple):
    slide: XYZ
    swing: XYZ  # along its axis, and as long as its angle in degrees
    hinge: XYZ


@dataclass(frozen=True, eq=False)
class Piece:
    kind: Kind
    parts: tuple[Part, ...]  # a part is here once for each of its mirror images
    meshes: tuple[Floats, ...]  # one for each of those
    on: bool | None  # the state that it shows in, or None for both
    needs: str  # "locked", "blank", "wet" or "dry", if it shows only on such an item
    movement: Movement | None
    opacity: float
    pane: str
    stage: int | None = None  # of a crop, if it shows in only one
    model: MeshUse | None = None  # what it is drawn as, once that has come

    @property
    def depends_on_growth(self) -> bool:
        return self.kind.is_crop and (self.stage is not None or self.needs in ("wet", "dry"))

    def shows_at(self, stage: int, is_wet: bool) -> bool:
        return self.stage in (None, stage) and self.needs != ("dry" if is_wet else "wet")

    @property
    def is_opaque(self) -> bool:
        return self.opacity == 1 and not self.pane

    @property
    def is_body(self) -> bool:
        """Whether it is the plain, fixed rest of its kind. Only one such shows at a time."""
        return not self.needs and not self.movement and self.is_opaque


Mesher = Callable[[Piece], Floats]  # makes a piece's mesh for one purpose: the 3D view, shadows or the map


@lru_cache(CACHED_KINDS)
def pieces_of(kind: Kind) -> tuple[Piece, ...]:
    groups: defaultdict[tuple[str, Movement | None, float, str], list[tuple[Part, Floats, Floats]]] = defaultdict(list)
    for part, share in tint_shares(kind.parts).items():
        lit = unlit = list(mirrored_meshes(part, share))
        if part.off_colour:
            unlit = list(mirrored_meshes(part.model_copy(update={"colour": part.off_colour, "glow": False}), share))
        needs = "" if part.when in ("on", "off") else part.when
        for (x, z), on_mesh, off_mesh in zip(mirror_signs(part), lit, unlit, strict=True):
            groups[needs, _movement(part, x, z), part.opacity, part.pane].append((part, on_mesh, off_mesh))
    pieces: list[Piece] = []
    for key, members in groups.items():
        model = None if pieces else kind.mesh
        changes = any(part.off_colour or part.when in ("on", "off") for part, _, _ in members)
        for on in (True, False) if changes or (model and kind.traits.has_state) else (None,):
            hidden = "off" if on else "on"
            if shown := [(part, on_mesh if on else off) for part, on_mesh, off in members if part.when != hidden]:
                parts, meshes = zip(*shown, strict=True)
                pieces += _by_stage(Piece(kind, parts, meshes, on, *key, model=model))
    return tuple(_as_passable_model(pieces) if kind.mesh and kind.traits.passable == "flipped" else pieces)


def _as_passable_model(pieces: list[Piece]) -> Iterator[Piece]:
    """A model has no leaves to move. So as a door all of it swings about its side, and as a bridge it vanishes."""
    for piece in pieces:
        if not piece.model or piece.movement:
            yield piece
        elif piece.on == (rests_on := piece.kind.traits.rests_on):
            side = min(it.at[0] - it.size[0] / 2 for it in piece.parts)
            yield piece if rests_on else replace(piece, on=None, movement=Movement((0, 0, 0), (0, 90, 0), (side, 0, 0)))


def _by_stage(piece: Piece) -> Iterator[Piece]:
    if not any(part.stages for part in piece.parts):
        yield piece
        return
    for stage in range(RIPE_STAGE + 1):
        members = zip(piece.parts, piece.meshes, strict=True)
        if shown := [(part, mesh) for part, mesh in members if stage in (part.stages or [stage])]:
            parts, meshes = zip(*shown, strict=True)
            yield replace(piece, parts=parts, meshes=meshes, stage=stage)


def piece_mesh(piece: Piece) -> Floats:
    return _joined(piece.meshes)


def piece_shadow_mesh(piece: Piece) -> Floats:
    """A piece's mesh without the parts that are too small to cast a shadow of their own, unless its kind's all are."""
    least = MIN_SHADOW_PART_METRES * any(max(part.size) > MIN_SHADOW_PART_METRES for part in piece.kind.parts)
    mesh = _joined(mesh for part, mesh in zip(piece.parts, piece.meshes, strict=True) if max(part.size) > least)
    mesh[:, 3:] = 0  # with only their positions, all the faces at a corner share its vertex
    return mesh


@lru_cache(4 * CACHED_KINDS)
def indexed_piece_mesh(piece: Piece, mesher: Mesher) -> IndexedMesh:
    return indexed(mesher(piece))


@lru_cache(CACHED_KINDS)
def kind_mesh(kind: Kind) -> Floats:
    """All that shows of a kind at rest, as one mesh."""
    shown = (it for it in pieces_of(kind) if it.on in (None, kind.traits.rests_on) and it.shows_at(RIPE_STAGE, True))
    return _joined(mesh for it in shown for mesh in it.meshes)


def swept_points(kind: Kind) -> Floats:
    """The corners of all a kind's pieces, at several points of their movement."""
    points: list[Floats] = [np.zeros((1, 3))]
    for piece in pieces_of(kind):
        corners = piece_mesh(piece)[:, :3]
        if piece.model:  # which may stand out of its boxes, but not out of this cube
            corners = np.concatenate((corners, placed_points(piece.model, _MODEL_CUBE)))
        points.append(corners)
        for share in np.linspace(0.125, 1, 8) if piece.movement else ():
            offset, turn = displacement(np.array([piece.movement], float), np.array([share]))
            points.append(rotated(turn, corners) + offset)
    return np.concatenate(points)


def placed_points(model: MeshUse, points: Floats) -> Floats:
    """Points of a mesh, in its item's frame."""
    return points @ matrix_of(turned(model.turn)) * model.scale


def displacement(movements: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """For each of some movements that has gone that share of its way, its offset and its rotation (x, y, z, w)."""
    slide, hinge = movements[:, 0], movements[:, 2]
    half_swing = np.radians(movements[:, 1]) * shares[:, None] / 2
    half_angle = np.linalg.norm(half_swing, axis=1, keepdims=True)
    turn = np.hstack((half_swing * np.sinc(half_angle / np.pi), np.cos(half_angle)))
    return slide * shares[:, None] + hinge - rotated(turn, hinge), turn


def _movement(part: Part, x: int, z: int) -> Movement | None:
    """The movement of one of a part's mirror images, which moves as the part's reflection would."""
    if not any(part.slide + part.swing):
        return None
    slide, swing, hinge = part.slide, part.swing, part.hinge
    return Movement(
        (slide[0] * x, slide[1], slide[2] * z),
        (swing[0] * z, swing[1] * x * z, swing[2] * x),
        (hinge[0] * x, hinge[1], hinge[2] * z),
    )


def _joined(meshes: Iterable[Floats]) -> Floats:
    return np.concatenate((np.zeros((0, sum(VERTEX_LAYOUT)), np.float32), *meshes))
