"""The models that players wear, each fitted to an avatar once, on another thread."""

import asyncio
from contextlib import suppress
from dataclasses import replace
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
GRID_CELLS = (48, 36, 27, 20, 14, 9, 5)  # along a mesh's longest side, tried in turn


class WornModel(NamedTuple):
    hash: str
    mesh: Mesh
    fit: Fit
    coarse: Mesh | None  # with fewer faces, unless it has few already


class Worn(NamedTuple):
    hat: WornModel | None = None
    body: WornModel | None = None


_Fitted = tuple[Fit, Mesh | None] | str  # or why it cannot be worn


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
        return WornModel(kind.mesh.hash, mesh, *fitted) if isinstance(fitted := known.get(key), tuple) else None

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
        return fit_of(mesh, turn, slot), coarsened(mesh)
    except Refused as refusal:
        return refusal.message


def coarsened(mesh: Mesh) -> Mesh | None:
    """One vertex stands for all those in a cell of a grid, and the faces that thereby lose a corner are dropped."""
    if len(mesh.opaque) + len(mesh.blended) <= COARSE_FACES:
        return None
    is_blended = np.bincount(mesh.blended.ravel(), minlength=len(mesh.vertices)) > 0  # glass stands only for glass
    for cells in GRID_CELLS:
        places = ((mesh.vertices["position"] + 1.01) * cells).astype(np.int64) @ (2, 2**9, 2**17) + is_blended
        _, kept, cell_of = np.unique(places, return_index=True, return_inverse=True)
        opaque, blended = (_distinct(cell_of[it]) for it in (mesh.opaque, mesh.blended))
        if len(opaque) + len(blended) <= COARSE_FACES:
            break
    opaque, vertices = opaque[:COARSE_FACES], mesh.vertices[kept]
    blended = blended[: COARSE_FACES - len(opaque)]
    if not len(opaque) + len(blended):  # it is all specks
        opaque = np.zeros((1, 3), np.uint32)
    influences = mesh.influences[kept] if mesh.clips else mesh.influences
    return replace(mesh, vertices=vertices, opaque=opaque, blended=blended, influences=influences)


def _distinct(faces: NDArray[np.intp]) -> NDArray[np.uint32]:
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    lowest_first = np.take_along_axis(faces, (faces.argmin(axis=1)[:, None] + (0, 1, 2)) % 3, axis=1)
    return np.asarray(faces[np.unique(lowest_first @ (1, 2**20, 2**40), return_index=True)[1]], np.uint32)
