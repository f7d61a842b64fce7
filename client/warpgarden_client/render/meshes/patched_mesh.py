"""A large mesh, described as patches that can be built one by one. No GL here."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.visibility.occluders import Ints
from warpgarden_shared.visibility.projection import Floats

Number = TypeVar("Number", bound=np.generic)


class PatchedMesh(NamedTuple):
    centres: Floats  # of each patch's bounding sphere
    radii: Floats
    vertex_counts: Ints
    build: Callable[[Ints], Floats]  # the vertices of the patches with those numbers, one patch after another


def split_at(array: NDArray[Number], firsts: Ints) -> list[NDArray[Number]]:
    """Cut an array into pieces that start at those rows. It is several times as quick as `np.split`."""
    return [array[start:end] for start, end in pairwise([*firsts.tolist(), len(array)])]


def grouped(keys: Ints) -> tuple[Ints, Ints, Ints]:
    """The order that puts equal keys together, and where each group then starts and how long it is."""
    order = np.argsort(keys, kind="stable")
    _, firsts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    return order, firsts, counts


def cut_by_grid(mesh: Floats, across: int) -> PatchedMesh:
    """Cut a whole mesh by a grid that is `across` cells wide."""
    triangles = mesh.reshape(-1, 3, mesh.shape[1])
    middles = triangles[:, :, :3].mean(axis=1)
    cells = ((middles - middles.min(axis=0)) * (across - 0.01) / np.ptp(middles)).astype(int)
    order, firsts, counts = grouped(np.ravel_multi_index(tuple(cells.T), (across,) * 3))
    mesh = triangles[order].reshape(mesh.shape)
    low, high = (extreme.reduceat(mesh[:, :3], firsts * 3) for extreme in (np.minimum, np.maximum))
    patches = split_at(mesh, firsts * 3)
    radii = np.linalg.norm(high - low, axis=1) / 2
    return PatchedMesh(
        (low + high) / 2, radii, counts * 3, lambda chosen: np.concatenate([patches[it] for it in chosen])
    )
