"""What the groups of a session's calls have in common."""

import math
from collections.abc import Iterable

from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import XYZ

from ..net.reconnect import Reconnector
from ..world.replica import Replica


class Calls:
    """A group of calls, of which `Session` inherits several."""

    name: str
    replica: Replica
    _server: Reconnector


def checked_point(point: Iterable[float]) -> XYZ:
    try:
        x, y, z = map(float, point)
    except (TypeError, ValueError):
        x = y = z = math.nan
    if not math.isfinite(x + y + z):
        raise Refused("invalid", f"A point is three finite numbers, not {point!r}.")
    return (x, y, z)
