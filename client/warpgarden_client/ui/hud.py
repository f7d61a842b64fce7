"""Where you are, which keys apply, and news that cannot wait."""

from .widgets import ALARM, MARGIN, Layer, Note


class Hud:
    def __init__(self) -> None:
        self._layer = Layer()
        self._place = Note(self._layer, size=13)
        self._keys = Note(self._layer, size=10)
        self._banner = Note(self._layer, size=14, plate=ALARM)

    def draw(self, size: tuple[int, int], place: str, keys: str, banner: str) -> None:
        width, height = size
        self._place.write(place, width // 2)
        self._place.put(MARGIN, height - MARGIN, above=1)
        self._keys.write(keys, width - self._place.width - 3 * MARGIN)
        self._keys.put(width - MARGIN, height - MARGIN, across=1, above=1)
        self._banner.write(banner, width - 2 * MARGIN)
        self._banner.put(width / 2, height * 0.7, across=0.5)
        self._layer.draw()
