"""Lays out name tags and speech bubbles so that none covers another or the minimap, and each shows whose it is."""

from collections.abc import Iterable
from typing import NamedTuple

from ..canvas import Area
from ..gui import Gui
from ..theme import INK, PAPER, SHADE, VOICE, faded

BUBBLE_WIDTH = 240
ICON_SIDE = 20
STEM_HEIGHT, STEM_WIDTH = 8, 2
MAX_NAME_REACH = 90  # from a head to the top of its name; one that a crowd pushes higher would seem another's


class Tag(NamedTuple):
    name: str
    said: str
    x: float
    y: float  # just over the head
    opacity: float = 1.0
    is_lit: bool = False  # while its player talks


class TagStack:
    def __init__(self, gui: Gui, minimap: Area | None = None) -> None:
        self._gui, self._minimap = gui, minimap
        self._taken = [minimap] if minimap else []
        self.lit: set[str] = set()  # the names that are shown as talking

    def declare(self, tags: Iterable[Tag]) -> None:
        """Bubbles get the places nearest the heads. Otherwise the first tags do."""
        for tag in sorted(tags, key=lambda it: not it.said):
            if tag.said:
                self._declare_bubble(tag)
            elif not (self._minimap and self._minimap.contains(tag.x, tag.y)):
                self._declare_name(tag)

    def _declare_name(self, tag: Tag) -> None:
        ink, shade, limit = faded(PAPER, tag.opacity), faded(SHADE, tag.opacity), tag.y + MAX_NAME_REACH
        if tag.is_lit:
            ink, shade = INK, VOICE
        area = self._gui.text(
            tag.name,
            self._within_window(tag),
            tag.y,
            anchor_x=0.5,
            ink=ink,
            background=shade,
            over=self._taken,
            max_top=limit,
        )
        if area.top <= limit:
            self._take(area, tag)

    def _within_window(self, tag: Tag) -> float:
        """The x of a name's middle. It stays whole for as long as what it names is in sight."""
        width, half = self._gui.size[0], self._gui.width_of(tag.name) / 2
        return min(max(tag.x, half), width - half) if -half < tag.x < width + half else tag.x

    def _declare_bubble(self, tag: Tag) -> None:
        """It holds the speaker's name, and a stem leads down to them, however far it has been pushed up."""
        gui, ink, paper = self._gui, faded(INK, tag.opacity), faded(VOICE if tag.is_lit else PAPER, tag.opacity)
        text, y = f"{tag.name}: {tag.said}" if tag.name else tag.said, tag.y + STEM_HEIGHT
        area = gui.text(text, tag.x, y, anchor_x=0.5, width=BUBBLE_WIDTH, ink=ink, background=paper, over=self._taken)
        foot = self._minimap.top if self._minimap and self._minimap.contains(tag.x, tag.y) else tag.y
        stem = Area(tag.x - STEM_WIDTH / 2, foot, STEM_WIDTH, area.y - foot + 1)
        gui.rect(stem, faded(SHADE, tag.opacity), under=True, radius=0)  # dark, to show against clouds
        self._take(area, tag)

    def _take(self, area: Area, tag: Tag) -> None:
        """One who talks is marked by an icon as well as by the colour."""
        if tag.is_lit:
            self._gui.icon("sound", area.right + ICON_SIDE / 2 + 1, area.middle[1], ICON_SIDE)
            if Area(0, 0, *self._gui.size).contains(*area.middle):
                self.lit.add(tag.name)
            area = area._replace(width=area.width + ICON_SIDE)
        self._taken.append(area)
