"""The HUD: the zone's name, key hints, the tutorial or the round's status, and banners."""

import math

from warpgarden_shared.gameplay.hide_and_seek import Round

from .gui import Gui
from .theme import ALARM, GOLD, INK, MARGIN, PAPER, SHADE, Colour, faded


def round_status_text(game: Round, me: str) -> str:
    if game.seeker is None:
        return ""
    minutes, seconds = divmod(math.ceil(game.seconds), 60)
    if game.counting:
        return f"{'Eyes shut!' if game.seeker == me else f'Hide from {game.seeker}!'} {60 * minutes + seconds}"
    return (
        f"{'You seek' if game.seeker == me else f'{game.seeker} seeks'} · {game.hiding} hiding · {minutes}:{seconds:02}"
    )


def declare_hud(
    gui: Gui, zone: str, key_hints: str, hint: str, round_status: str, frame_stats: str, key_opacity: float = 1.0
) -> float:
    """Declare the top of the HUD, and return the y of its lower edge on the left, where the chat must stop."""
    width, height = gui.size
    corner = gui.caption(zone, MARGIN, height - MARGIN, anchor_y=1, size=13, width=width // 2)
    room = width - corner.width - 3 * MARGIN
    # No-break spaces keep each key on the same line as its word.
    key_hints = " · ".join(it.replace(" ", "\u00a0") for it in key_hints.split(" · "))
    x, y, ink, shade = width - MARGIN, height - MARGIN, faded(PAPER, key_opacity), faded(SHADE, key_opacity)
    line = gui.text(key_hints, x, y, anchor_x=1, anchor_y=1, size=10, width=room, ink=ink, background=shade)
    under = min(corner.y, line.y) - 6
    gui.caption(frame_stats, width - MARGIN, under, anchor_x=1, anchor_y=1, size=10)
    if round_status:
        return gui.caption(round_status, width / 2, under, anchor_x=0.5, anchor_y=1, size=14, width=width, ink=GOLD).y
    return gui.text(hint, MARGIN, under, anchor_y=1, size=12, width=min(380, width * 0.6), ink=INK, background=GOLD).y


def declare_banner(gui: Gui, text: str, background: Colour = ALARM) -> None:
    width, height = gui.size
    gui.text(
        text, width / 2, height * 0.7, anchor_x=0.5, size=14, width=min(width - 2 * MARGIN, 900), background=background
    )
