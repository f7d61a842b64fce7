"""The row of kinds to build with."""

from collections.abc import Mapping

from PIL import Image
from pyglet.image import ImageData
from pyglet.shapes import RoundedRectangle
from pyglet.sprite import Sprite
from pyglet.text import Label

from .widgets import FONTS, GOLD, INK, MARGIN, PAPER, Layer

PORTRAIT = 60  # pixels
TILE_WIDTH, TILE_HEIGHT, GAP = 76, 86, 6


class _Tile:
    def __init__(self, layer: Layer, caption: str, portrait: Image.Image) -> None:
        batch = layer.batch
        self.plate = RoundedRectangle(0, 0, TILE_WIDTH, TILE_HEIGHT, radius=10, batch=batch, group=layer.back)
        pixels = portrait.transpose(Image.Transpose.FLIP_TOP_BOTTOM).tobytes()
        self._sprite = Sprite(ImageData(*portrait.size, "RGBA", pixels), batch=batch, group=layer.front)
        self._label = Label(
            caption,
            font_name=FONTS,
            font_size=9,
            color=INK,
            anchor_x="center",
            batch=batch,
            group=layer.front,
        )

    def put(self, x: int, y: int, chosen: bool) -> None:
        y += 8 * chosen
        self.plate.position, self.plate.color = (x, y), GOLD if chosen else PAPER
        self._sprite.position = (x + (TILE_WIDTH - PORTRAIT) // 2, y + 22, 0)
        self._label.position = (x + TILE_WIDTH // 2, y + 7, 0)


class Palette:
    def __init__(self, portraits: Mapping[str, Image.Image]) -> None:
        self.top = MARGIN + TILE_HEIGHT + GAP
        self._left = MARGIN
        self._layer = Layer()
        self._tiles = {
            kind: _Tile(self._layer, f"{number} {kind}" if number <= 9 else kind, portrait)
            for number, (kind, portrait) in enumerate(portraits.items(), start=1)
        }
        self._arranged_for: tuple[int, str | None] | None = None

    def kind_at(self, x: float, y: float) -> str | None:
        for kind, tile in self._tiles.items():
            if -GAP <= x - tile.plate.x <= TILE_WIDTH and 0 <= y - tile.plate.y <= TILE_HEIGHT:
                return kind
        return None

    def draw(self, width: int, chosen: str | None) -> None:
        if self._arranged_for != (width, chosen):
            self._arranged_for = (width, chosen)
            # One row, slid along so that the chosen kind is in the window.
            pitch, kinds = TILE_WIDTH + GAP, list(self._tiles)
            spare = width - (len(kinds) * pitch - GAP)
            if spare >= 2 * MARGIN:
                self._left = spare // 2
            elif chosen:
                self._left = min(max((width - pitch) // 2 - kinds.index(chosen) * pitch, spare - MARGIN), MARGIN)
            for number, (kind, tile) in enumerate(self._tiles.items()):
                tile.put(self._left + number * pitch, MARGIN, kind == chosen)
        self._layer.draw()
