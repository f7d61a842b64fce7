"""Where you are, which keys apply, and news that cannot wait."""

import math

from warpgarden_shared.seeking import Round

from .widgets import ALARM, GOLD, MARGIN, Layer, Note


def round_line(game: Round, me: str) -> str:
    if game.seeker is None:
        return ""
    minutes, seconds = divmod(math.ceil(game.seconds), 60)
    if game.counting:
        return f"{'Eyes shut!' if game.seeker == me else f'Hide from {game.seeker}!'} {60 * minutes + seconds}"
    return (
        f"{'You seek' if game.seeker == me else f'{game.seeker} seeks'} · {game.hiding} hiding · {minutes}:{seconds:02}"
    )


class Hud:
    def __init__(self) -> None:
        self._layer = Layer()
        self._place = Note(self._layer, size=13)
        self._keys = Note(self._layer, size=10)
        self._round = Note(self._layer, size=14, ink=GOLD)
        self._banner = Note(self._layer, size=14, plate=ALARM)

    def draw(self, size: tuple[int, int], place: str, keys: str, banner: str, seeking: str) -> None:
        width, height = size
        self._place.write(place, width // 2)
        self._place.put(MARGIN, height - MARGIN, above=1)
        self._keys.write(keys, width - self._place.width - 3 * MARGIN)
        self._keys.put(width - MARGIN, height - MARGIN, across=1, above=1)
        self._round.write(seeking, width - 2 * MARGIN)
        self._round.put(width / 2, height - 2 * MARGIN - self._keys.height, across=0.5, above=1)
        self._banner.write(banner, width - 2 * MARGIN)
        self._banner.put(width / 2, height * 0.7, across=0.5)
        self._layer.draw()
