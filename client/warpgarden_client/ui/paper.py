"""A sheet of paper with someone's words on it."""

import time

from warpgarden_shared.text import counted

from .canvas import Area
from .gui import Gui
from .theme import INK, PAPER, faded

PENCIL = faded(INK, 0.6)


def declare_paper(gui: Gui, area: Area, text: str, signature: str) -> None:
    """A longer text is set smaller, as far as that is needed for it to fit."""
    gui.rect(area, PAPER, radius=3)
    width, height = area.width - 16, area.height - 30
    size = next((it for it in (16, 13, 11, 9) if (gui.width_of(text, it) / width * 1.2 + 1) * it * 1.7 < height), 7)
    gui.text(text, area.x + 8, area.top - 6, anchor_y=1, size=size, width=width, ink=INK)
    gui.line(signature, Area(area.x, area.y + 2, area.width - 8, 22), anchor_x=1, size=10, ink=PENCIL)


def age_text(then: float) -> str:
    """Such as "3 hours ago", for a time in seconds since 1970."""
    seconds = time.time() - then
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= length:
            return f"{counted(int(min(seconds / length, 99_999)), unit)} ago"
    return "just now"
