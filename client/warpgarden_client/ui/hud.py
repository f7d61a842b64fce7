"""Where you are, which keys apply, and news that cannot wait."""

import math

from warpgarden_shared.gameplay.hide_and_seek import Round

from .board import Board
from .theme import ALARM, GOLD, INK, MARGIN, Colour


def round_line(game: Round, me: str) -> str:
    if game.seeker is None:
        return ""
    minutes, seconds = divmod(math.ceil(game.seconds), 60)
    if game.counting:
        return f"{'Eyes shut!' if game.seeker == me else f'Hide from {game.seeker}!'} {60 * minutes + seconds}"
    return (
        f"{'You seek' if game.seeker == me else f'{game.seeker} seeks'} · {game.hiding} hiding · {minutes}:{seconds:02}"
    )


def declare_hud(board: Board, place: str, keys: str, hint: str, seeking: str, figures: str) -> float:
    """Returns how far down the left side it reaches."""
    width, height = board.size
    corner = board.remark(place, MARGIN, height - MARGIN, above=1, size=13, width=width // 2)
    room = width - corner.width - 3 * MARGIN
    keys = " · ".join(it.replace(" ", "\u00a0") for it in keys.split(" · "))  # so that a key stays with its word
    line = board.remark(keys, width - MARGIN, height - MARGIN, across=1, above=1, size=10, width=room)
    under = min(corner.y, line.y) - 6
    board.remark(figures, width - MARGIN, under, across=1, above=1, size=10)
    if seeking:
        return board.remark(seeking, width / 2, under, across=0.5, above=1, size=14, width=width, ink=GOLD).y
    return board.text(hint, MARGIN, under, above=1, size=12, width=min(380, width * 0.6), ink=INK, plate=GOLD).y


def declare_banner(board: Board, text: str, plate: Colour = ALARM) -> None:
    width, height = board.size
    board.text(text, width / 2, height * 0.7, across=0.5, size=14, width=min(width - 2 * MARGIN, 900), plate=plate)
