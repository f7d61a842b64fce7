"""The HUD: the zone's name, key hints, the round's status, and banners."""

import math

from warpgarden_shared.gameplay.hide_and_seek import Round

from .. import plates
from ..canvas import Area
from ..gui import Gui
from ..theme import ALARM, GOLD, INK, MARGIN, PAPER, SHADE, Colour, faded

SHOWN_SCORES, SCORES_WIDTH, SCORE_HEIGHT = 6, 190, 20


def round_status_text(game: Round, me: str) -> str:
    if game.seeker is None:
        return ""
    minutes, seconds = divmod(math.ceil(game.seconds), 60)
    if game.counting:
        return f"{'Eyes shut!' if game.seeker == me else f'Hide from {game.seeker}!'} {60 * minutes + seconds}"
    who = "You seek" if game.seeker == me else "Found! You seek too" if me in game.found else f"{game.seeker} seeks"
    return f"{who} · {game.hiding} hiding · {minutes}:{seconds:02}"


def declare_scores(gui: Gui, top: float, game: Round, me: str) -> float:
    """Declare the best scores and the player's own at the left, under `top`, and return the y of their lower edge."""
    shown = [it for at, it in enumerate(game.scores) if at < SHOWN_SCORES or it.name == me]
    height = SCORE_HEIGHT * len(shown) + 8
    gui.rect(Area(MARGIN, top - height, SCORES_WIDTH, height), SHADE)
    for number, (name, points) in enumerate(shown, start=1):
        row, ink = (
            Area(MARGIN, top - 4 - number * SCORE_HEIGHT, SCORES_WIDTH, SCORE_HEIGHT),
            GOLD if name == me else PAPER,
        )
        role = " · seeks" * (name == game.seeker) + " · found" * (name in game.found)
        gui.line(name + role, row._replace(width=SCORES_WIDTH - 30), size=10, ink=ink)
        gui.line(str(points), row, anchor_x=1, size=10, ink=ink)
    return top - height - 6


def declare_hud(
    gui: Gui, zone: str, key_hints: str, round_status: str, frame_stats: str, key_opacity: float = 1.0
) -> float:
    """Declare the top of the HUD, and return the y of its lower edge on the left, where the chat must stop."""
    width, height = gui.size
    corner = gui.text(zone, MARGIN, height - MARGIN, anchor_y=1, size=13, width=width // 2, ink=INK)
    if zone:
        gui.plate(Area(corner.x, corner.y - 2, corner.width, corner.height + 2), PAPER, plates.raised, radius=14)
    room = width - corner.width - 3 * MARGIN
    # No-break spaces keep each key on the same line as its word.
    key_hints = " · ".join(it.replace(" ", "\u00a0") for it in key_hints.split(" · "))
    x, y, ink, shade = width - MARGIN, height - MARGIN, faded(PAPER, key_opacity), faded(SHADE, key_opacity)
    line = gui.text(key_hints, x, y, anchor_x=1, anchor_y=1, size=10, width=room, ink=ink, background=shade)
    under = min(corner.y, line.y) - 6
    gui.caption(frame_stats, width - MARGIN, under, anchor_x=1, anchor_y=1, size=10)
    if round_status:
        return gui.caption(round_status, width / 2, under, anchor_x=0.5, anchor_y=1, size=14, width=width, ink=GOLD).y
    return under


def declare_banner(gui: Gui, text: str, background: Colour = ALARM) -> None:
    width, height = gui.size
    gui.text(
        text, width / 2, height * 0.7, anchor_x=0.5, size=14, width=min(width - 2 * MARGIN, 900), background=background
    )
