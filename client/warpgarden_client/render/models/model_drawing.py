"""Draws imported meshes wherever pieces are drawn.

Each program that draws pieces has a twin that draws meshes, and that takes over its switches and its uniforms. So a
model gets the light, the overlay or the projection of any pass, and that pass need not know of it.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache
from typing import Literal

import numpy as np
from pyglet import gl

from warpgarden_shared.models.mesh import VERTEX, Mesh
from warpgarden_shared.zones.catalogue import MAX_KINDS, MAX_SIZE, Kind

from ..budget import Budget
from ..gl.gpu import blending
from ..gl.instances import AT_ORIGIN
from ..gl.program import Program, program_in_use
from ..gl.textured_mesh import TexturedMesh
from ..meshes.pieces import Piece
from ..meshes.prepared import prepared
from ..zone.item_states import PlacedPiece
from .mesh_store import MeshStore

Purpose = Literal["solid", "shadow", "shelter", "map"]

# The alpha from which a blended face counts as solid. Packs often mark as blended what is opaque nearly everywhere.
SOLID_ALPHAS: dict[Purpose, float] = {"solid": 0.97, "shadow": 0.5, "shelter": 0.02, "map": 0.1}
MIN_ROOF_METRES = 1.8  # over a model's base
SWITCHED_ON_GLOW = 0.45  # of a mechanism that has neither a lamp nor emission to show that it is on

_LIT, _DEPTH = ("model", "solid"), ("model_depth", "model_depth")
_TWINS = {"solid": _LIT, "avatar": _LIT, "depth": _DEPTH, "avatar_depth": _DEPTH, "map": ("model_map", "model_map")}


class ModelDrawing:
    def __init__(self, budget: Budget | None = None) -> None:
        self.store = MeshStore(budget or Budget())
        self._fetches = True
        self._twin, self._warmed_up = cache(_make_twin), cache(self._warm_up)

    @contextmanager
    def fetching(self, fetches: bool) -> Iterator[None]:
        """A picture in which models are only a few pixels wide need not request them."""
        self._fetches = fetches
        yield
        self._fetches = True

    def prepare(self) -> None:
        """Compile the twin of the program that is in use, so that the first model to come into sight costs no frame."""
        self._warmed_up(program_in_use(), bool(gl.glIsEnabled(gl.GL_BLEND)))

    def draw(self, placed: Sequence[PlacedPiece], purpose: Purpose = "solid") -> list[PlacedPiece]:
        """Draw what is solid of the pieces whose meshes have come, and return all the others."""
        fetches = self._fetches and purpose in ("solid", "map")  # what only casts a shadow or shelters is not in sight
        find, ready, others = self.store.get if fetches else self.store.get_loaded, [], []
        for piece, instances in placed:
            if piece.model and (mesh := find(piece.model.hash)):
                ready.append((mesh, piece, instances))
            else:
                others.append((piece, instances))
        if ready:
            with self.twin(SOLID_ALPHAS[purpose]) as program:
                for mesh, piece, instances in ready:
                    program.use(**mesh.uniforms, **_uniforms(piece, mesh.emits))
                    mesh.draw(instances)
        return others

    def blended(self, placed: Sequence[PlacedPiece]) -> list[tuple[TexturedMesh, PlacedPiece]]:
        """The pieces whose meshes have blended faces, which are drawn after all that is solid."""
        found = ((self.store.get_loaded(it[0].model.hash), it) for it in placed if it[0].model)
        return [(mesh, it) for mesh, it in found if mesh and mesh.has_blended]

    def draw_blended(self, blended: Sequence[tuple[TexturedMesh, PlacedPiece]]) -> None:
        if blended:
            with self.twin(None) as program, blending_over():
                for mesh, (piece, instances) in blended:
                    program.use(**mesh.uniforms, **_uniforms(piece, mesh.emits))
                    mesh.draw(instances, only_blended=True)

    @contextmanager
    def twin(self, solid_alpha: float | None, **defines: int) -> Iterator[Program]:
        """Use the twin of the program that is in use. With no `solid_alpha`, it is for blending.

        For each mesh, give it that mesh's `uniforms`, and those of `placement`.
        """
        program = program_in_use()
        twin = self._twin(program, **defines)
        twin.use(**program.uniforms, solid_alpha=solid_alpha or 0.0)
        yield twin
        program.use()

    def _warm_up(self, program: Program, is_blending: bool) -> None:
        """Drivers finish compiling at the first draw, and some do so again for each way of blending."""
        with self.twin(None):
            self._nothing.draw(AT_ORIGIN)

    @cached_property
    def _nothing(self) -> TexturedMesh:
        point = prepared(Mesh(np.zeros(1, VERTEX), np.zeros((1, 3), np.uint32)))
        list((mesh := TexturedMesh(point)).upload(point))
        return mesh


def _make_twin(program: Program, **defines: int) -> Program:
    vertex, fragment = _TWINS[program.name]
    return Program(vertex, fragment, **program.defines, **defines, MODEL=1)


@contextmanager
def blending_over() -> Iterator[None]:
    """Blend so that a picture's own alpha comes out right too, unless a ghost or a fade is being blended already."""
    if gl.glIsEnabled(gl.GL_BLEND):
        yield
        return
    with blending():
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        yield


def placement(scale: float, turn: float = 0.0) -> dict[str, object]:
    """The uniforms of a mesh that is that long, is turned by that many degrees, and emits only as its file says."""
    half = math.radians(turn) / 2
    return {
        "model_scale": scale,
        "model_turn": (0.0, math.sin(half), 0.0, math.cos(half)),
        "emitting": 1.0,
        "glow": 0.0,
        "bulb": (0.0, 0.0, 0.0, 100 * MAX_SIZE),
    }


@lru_cache(2 * MAX_KINDS)
def _uniforms(piece: Piece, emits: bool) -> dict[str, object]:
    kind = piece.kind
    assert piece.model
    uniforms = placement(piece.model.scale, piece.model.turn) | {"roof": _roof(kind)}
    if piece.on is False:
        return uniforms | {"emitting": 0.0}
    if kind.lights and not emits:  # a lamp whose file has no emission glows round its light
        return uniforms | {"glow": 1.0, "bulb": (*kind.lights[0].at, 0.55 * piece.model.scale)}
    return uniforms | {"glow": SWITCHED_ON_GLOW * bool(piece.on and not emits and not kind.traits.rests_on)}


def _roof(kind: Kind) -> float:
    """The height at which a treetop, a roof or a lintel starts, which the map shows faintly."""
    boxes = [(it.at[1] - it.size[1] / 2, it.size[0] * it.size[2]) for it in kind.solids]
    below = sum(area for bottom, area in boxes if bottom < MIN_ROOF_METRES)
    return min((bottom for bottom, area in boxes if bottom >= MIN_ROOF_METRES and area > below), default=2 * MAX_SIZE)
