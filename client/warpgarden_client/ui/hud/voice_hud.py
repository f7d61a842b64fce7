"""The HUD's part for voice: the mark that shows while the microphone is sending, and who talks out of sight."""

from collections.abc import Sequence
from typing import NamedTuple

from ..canvas import Area
from ..gui import Gui
from ..theme import ALARM, INK, MARGIN, PAPER, SHADE, VOICE, Colour

HEIGHT, ICON_SIDE, METER_WIDTH = 30, 24, 44
METER_STEPS = 8  # few, since each width needs a new shape
MAX_NAMES, NAME_WIDTH, NAME_HEIGHT = 4, 150, 24
LIST_HEIGHT_SHARE = 0.78  # of the window, up to the list's top


class Mark(NamedTuple):
    words: str
    ink: Colour = PAPER
    background: Colour = SHADE
    loudness: float | None = None  # for a meter


def sending(loudness: float, party: Sequence[str]) -> Mark:
    """It names the party, who hear from wherever they are."""
    friends = party[0] if len(party) == 1 else f"{len(party)} friends"
    return Mark(f"Talking, also to {friends}" if party else "Talking", INK, VOICE, loudness)


def unheard(why: str) -> Mark:
    return Mark(f"Nobody can hear you. {why}", PAPER, ALARM)


def declare_mark(gui: Gui, mark: Mark, y: float) -> None:
    """Over everything else, in the middle of the window's width. It takes no clicks."""
    room = ICON_SIDE + (0 if mark.loudness is None else METER_WIDTH + 10)
    width = min(gui.width_of(mark.words) + room + 4, gui.size[0] - MARGIN)
    area = Area((gui.size[0] - width) // 2, y, width, HEIGHT)
    gui.raise_layer()
    gui.rect(area, mark.background, under=True, radius=HEIGHT / 2)
    gui.icon("microphone", area.x + 5 + ICON_SIDE / 2, area.middle[1], ICON_SIDE)
    gui.line(mark.words, Area(area.x + ICON_SIDE, y, width - room, HEIGHT), ink=mark.ink)
    if mark.loudness is not None:
        gui.rect(meter := Area(area.right - METER_WIDTH - 12, y + 10, METER_WIDTH, HEIGHT - 20), SHADE)
        if steps := round(mark.loudness * METER_STEPS):
            gui.rect(meter._replace(width=METER_WIDTH * steps / METER_STEPS), PAPER, over=True)


def declare_talkers(gui: Gui, names: Sequence[str]) -> None:
    """Only names, at the right. A loudness or an order by distance would tell a seeker where to look."""
    shown = names if len(names) <= MAX_NAMES else [*names[: MAX_NAMES - 1], f"{len(names) - MAX_NAMES + 1} more"]
    for number, name in enumerate(shown, start=1):
        width = min(gui.width_of(name, 10), NAME_WIDTH) + NAME_HEIGHT - 4
        y = gui.size[1] * LIST_HEIGHT_SHARE - number * (NAME_HEIGHT + 3)
        gui.rect(row := Area(gui.size[0] - MARGIN - width, y, width, NAME_HEIGHT), SHADE)
        gui.icon("sound", row.x + NAME_HEIGHT / 2 + 2, row.middle[1], NAME_HEIGHT - 6)
        gui.line(name, Area(row.x + NAME_HEIGHT - 4, y, width - NAME_HEIGHT + 4, NAME_HEIGHT), size=10, ink=VOICE)
