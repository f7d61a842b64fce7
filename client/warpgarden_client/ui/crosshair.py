"""The crosshair, which shows the ends of one's pair that are placed, and a remark under it."""

from collections.abc import Collection
from functools import partial

from pyglet.shapes import Arc, Circle

from .widgets import ALARM, INK, MARGIN, PAPER, SHADE, Layer, Note, rgba

RADIUS = 15  # pixels
PLACED, UNPLACED = 6, 2  # pixels of thickness, so that the state is not told by colour alone


class Crosshair:
    def __init__(self, colours: tuple[str, str]) -> None:
        self._layer = layer = Layer()
        self._remark = Note(layer)
        self._edges, self._halves = [], []
        for start, colour in zip((110, -70), colours, strict=True):  # the left half for the left button
            arc = partial(Arc, 0, 0, RADIUS, 16, 140, start, batch=layer.batch)
            self._edges.append(arc(color=SHADE, group=layer.back))
            self._halves.append(arc(color=rgba(colour), group=layer.front))
        self._dots = [
            Circle(0, 0, 3, color=INK, batch=layer.batch, group=layer.back),
            Circle(0, 0, 2, color=PAPER, batch=layer.batch, group=layer.front),
        ]
        self._arranged_for: object = None

    def draw(
        self,
        middle: tuple[float, float],
        size: tuple[int, int],
        placed: Collection[int],
        remark: str,
        *,
        alarm: bool = False,
    ) -> None:
        if self._arranged_for != (middle, placed):
            self._arranged_for = (middle, placed)
            for slot, (edge, half) in enumerate(zip(self._edges, self._halves, strict=True)):
                half.thickness = PLACED if slot in placed else UNPLACED
                edge.thickness = half.thickness + 2
            for shape in (*self._edges, *self._halves, *self._dots):
                shape.position = middle
        self._remark.write(remark, size[0] - 2 * MARGIN)
        self._remark.colour_plate(ALARM if alarm else SHADE)
        inset = self._remark.width / 2 + MARGIN
        self._remark.put(min(max(middle[0], inset), size[0] - inset), middle[1] + 2 * RADIUS, across=0.5)
        self._layer.draw()
