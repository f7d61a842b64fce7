"""Which players are near enough to which props to push them."""

from collections.abc import Sequence

import numpy as np

from warpgarden_shared.movement.body import Body

from ..zones.entities import Entities

PUSH_RANGE = 2.0  # metres between centres, beyond which no player touches a prop


def in_push_range(bodies: Sequence[Body], props: Entities) -> list[tuple[Body, int]]:
    """Each pair of a body and a prop's id. Neither may be empty."""
    ids, positions = props.arrays
    offsets = np.array([tuple(body.centre) for body in bodies])[:, None] - positions
    pairs = np.argwhere(np.einsum("ijk,ijk->ij", offsets, offsets) < PUSH_RANGE**2).tolist()
    return [(bodies[body], int(ids[prop])) for body, prop in pairs]
