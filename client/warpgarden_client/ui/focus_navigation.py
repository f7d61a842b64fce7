"""Which widget an arrow key leads to, in a grid."""

from collections.abc import Sequence

from .canvas import Area

DIRECTIONS = {"LEFT": (-1, 0), "RIGHT": (1, 0), "UP": (0, 1), "DOWN": (0, -1)}
SIDEWAYS_COST = 3  # how much worse it is to be out of line than to be far


def neighbour(areas: Sequence[Area], start: Area, arrow: str) -> int:
    """The index of the nearest area in that direction. Past the edge, it is the one at the opposite edge."""
    right, up = DIRECTIONS[arrow]

    def cost(index: int) -> tuple[bool, float]:
        area = areas[index]
        x, y = area.middle[0] - start.middle[0], area.middle[1] - start.middle[1]
        ahead, reach = x * right + y * up, (area.width + start.width if right else area.height + start.height) / 2
        return ahead < reach - 1, ahead + SIDEWAYS_COST * abs(x * up + y * right)

    return min(range(len(areas)), key=cost)
