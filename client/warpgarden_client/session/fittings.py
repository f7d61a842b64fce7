"""The models that players wear, each fitted to an avatar once, on another thread."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.errors import Refused
from warpgarden_shared.models.fitting import Fit, ModelSlot, fit_of
from warpgarden_shared.models.mesh import Mesh
from warpgarden_shared.zones.catalogue import Kind

from .meshes import Meshes

COARSE_FACES = 3000  # the most that a model has from afar, in a crowd, through a portal and in shadows
GRID_CELLS = (48, 32, 22, 15, 10, 6, 3)  # along a mesh's longest side, tried in turn

Faces = NDArray[np.uint32]


@dataclass(frozen=True)
class WornModel:
    mesh: Mesh
    fit: Fit
    coarse: Faces = field(compare=False)  # fewer faces, of the same vertices


class Worn(NamedTuple):
    hat: WornModel | None = None
    body: WornModel | None = None


_Fitted = tuple[Fit, Faces] | str  # or why it cannot be worn


class Fittings:
    """What is known of a mesh goes when the mesh does."""

    def __init__(self, meshes: Meshes) -> None:
        self._meshes, self._loop = meshes, asyncio.get_running_loop()
        self._fitted: WeakKeyDictionary[Mesh, dict[tuple[float, ModelSlot], _Fitted | None]] = WeakKeyDictionary()
        self._one_at_a_time = asyncio.Lock()

    def get(self, kind: Kind, slot: ModelSlot) -> WornModel | None:
        """None until it is ready, and if it cannot be worn. It never blocks, and is for the window's thread."""
        if not (kind.mesh and (mesh := self._meshes.get(kind.mesh.hash))):
            return None
        known, key = self._fitted.setdefault(mesh, {}), (kind.mesh.turn, slot)
        if key not in known and not self._loop.is_closed():
            known[key] = None
            asyncio.run_coroutine_threadsafe(self._fit(mesh, *key), self._loop)
        return WornModel(mesh, *fitted) if isinstance(fitted := known.get(key), tuple) else None

    def misfit(self, kind: Kind, slot: ModelSlot) -> str:
        """Why `get` will never give it, if that is known yet."""
        if not (kind.mesh and (mesh := self._meshes.get(kind.mesh.hash))):
            return ""
        return fitted if isinstance(fitted := self._fitted.get(mesh, {}).get((kind.mesh.turn, slot)), str) else ""

    async def fetch(self, kind: Kind, slot: ModelSlot) -> None:
        """Wait until `get` has its final answer."""
        if kind.mesh:
            with suppress(Refused):
                await self._fit(await self._meshes.fetch(kind.mesh.hash), kind.mesh.turn, slot)

    async def _fit(self, mesh: Mesh, turn: float, slot: ModelSlot) -> None:
        async with self._one_at_a_time:
            if (known := self._fitted.setdefault(mesh, {})).get((turn, slot)) is None:
                known[turn, slot] = await asyncio.to_thread(_fitted, mesh, turn, slot)


def _fitted(mesh: Mesh, turn: float, slot: ModelSlot) -> _Fitted:
    try:
        return fit_of(mesh, turn, slot), coarse_faces(mesh)
    except Refused as refusal:
        return refusal.message


def coarse_faces(mesh: Mesh) -> Faces:
    """One vertex stands for all those in a cell of a grid, and the faces that thereby lose a corner are dropped."""
    whole = faces = np.concatenate([mesh.opaque, mesh.blended])
    for cells in GRID_CELLS:
        if len(faces) <= COARSE_FACES:
            break
        places = ((mesh.vertices["position"] + 1.01) * cells).astype(np.int64) @ (1, 2**8, 2**16)
        _, firsts, cell_of = np.unique(places, return_index=True, return_inverse=True)
        faces = firsts[cell_of][whole]
        faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
        lowest_first = np.take_along_axis(faces, (faces.argmin(axis=1)[:, None] + (0, 1, 2)) % 3, axis=1)
        faces = faces[np.unique(lowest_first @ (1, 2**20, 2**40), return_index=True)[1]]
    return faces[:COARSE_FACES].astype(np.uint32)
