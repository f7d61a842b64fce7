"""Letters a sign's text or a table of times into a grey image, as large as fits.

Each function yields after every small step, so that its caller can spread the work over frames.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from PIL import Image, ImageDraw

from warpgarden_shared.gameplay.courses import time_text
from warpgarden_shared.text import plain

from ..scene import Scores
from . import fonts
from .direction import in_visual_order, is_mark, is_right_to_left, levels_of, shaped_by_hand

Steps = Iterator[None]

SCORE_ROWS = 5
LINE_HEIGHT, BASELINE = 1.22, 0.95  # as shares of the letters' size
MIN_PIXELS, MEASURING_PIXELS = 8, 64
MAX_WORD_CHARACTERS = 20  # a longer one may be broken
MAX_MARKS = 4  # on one letter; more would pile up over other lines
_NEVER_FIRST = frozenset("、。，．！？：；）」』】〉》ー々…,.!?:;)")
_NEVER_LAST = frozenset("（「『【〈《(")


class _Area(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class _Run(NamedTuple):
    """Characters of one font and one direction, as Pillow is given them."""

    text: str
    file: fonts.FontFile
    direction: str | None

    def width(self, pixels: int) -> float:
        return fonts.font(self.file, pixels).getlength(self.text, direction=self.direction)


def letter_sign(image: Image.Image, text: str) -> Steps:
    return _write(image, text, _Area(0, 0, *image.size), min(image.size) / 2.6)


def letter_scores(image: Image.Image, scores: Scores) -> Steps:
    width, height = image.size
    top, row = 0.26 * height, 0.74 * height / SCORE_ROWS
    yield from _write(image, scores.title, _Area(0, 0, width, 0.22 * height), 0.13 * height)
    ImageDraw.Draw(image).rectangle((0, 0.232 * height, width, 0.24 * height), 150)
    if not scores.times:
        yield from _write(image, scores.note, _Area(0, top, width, height - top), 0.6 * row)
    for index, (name, seconds) in enumerate(scores.times[:SCORE_ROWS]):
        cells = ((str(index + 1), 0, 0.08, 0), (name, 0.09, 0.55, 0), (time_text(seconds), 0.66, 0.34, 1))
        for text, left, share, align in cells:
            yield from _write(image, text, _Area(left * width, top + index * row, share * width, row), 0.6 * row, align)


def words_of(text: str) -> list[str]:
    """The stretches between which a line may break, each with any space after it."""
    words, marks = [""], 0
    for char in " ".join(plain(text).split()):
        if (marks := (marks + 1) * is_mark(char)) > MAX_MARKS:
            continue
        if words[-1] and char != " " and not marks and _may_break(words[-1], char):
            words.append("")
        words[-1] += char
    return words


def _may_break(word: str, char: str) -> bool:
    if word[-1] in " \u200b" or len(word) >= MAX_WORD_CHARACTERS:
        return True
    is_unspaced = any(unicodedata.east_asian_width(it) in ("W", "F") for it in (word[-1], char))
    return is_unspaced and char not in _NEVER_FIRST and word[-1] not in _NEVER_LAST


def _write(image: Image.Image, text: str, area: _Area, most_pixels: float, align: float = 0.5) -> Steps:
    """Write in the middle of an area's height. `align` runs from 0 for the left to 1 for the right."""
    words, right_to_left, widths = words_of(text), is_right_to_left(text), []
    for word in words:
        for char in word:
            yield from fonts.looking_for(char)
        runs = _runs(word, right_to_left=right_to_left)
        widths.append(sum(run.width(MEASURING_PIXELS) for run in runs) / MEASURING_PIXELS)
        yield
    pixels = max(int(most_pixels), MIN_PIXELS)
    while True:
        lines = _wrapped(words, widths, 0.97 * area.width / pixels)
        fits = len(lines) * LINE_HEIGHT * pixels <= area.height and max(widths) * pixels <= 0.97 * area.width
        if fits or pixels <= MIN_PIXELS:
            break
        pixels = int(0.96 * pixels)
    yield
    pen, top = ImageDraw.Draw(image), area.top + (area.height - len(lines) * LINE_HEIGHT * pixels) / 2
    for number, line in enumerate(lines):
        placed = [(run, run.width(pixels)) for run in _runs(line, right_to_left=right_to_left)]
        x = area.left + align * (area.width - sum(width for _, width in placed))
        y = top + (number * LINE_HEIGHT + BASELINE) * pixels
        for run, width in placed:
            pen.text((x, y), run.text, 255, fonts.font(run.file, pixels), "ls", direction=run.direction)
            x += width
            yield


def _wrapped(words: Sequence[str], widths: Sequence[float], room: float) -> list[str]:
    lines, used = [""], 0.0
    for word, width in zip(words, widths, strict=True):
        if lines[-1] and used + width > room:
            lines.append("")
            used = 0
        lines[-1] += word
        used += width
    return [line.rstrip() for line in lines]


def _runs(line: str, *, right_to_left: bool) -> list[_Run]:
    """From left to right."""
    files: list[fonts.FontFile] = []
    for char in line:
        stays = bool(files) and (char == " " or is_mark(char)) and fonts.has(files[-1], char)
        files.append(files[-1] if stays else fonts.file_for(char))
    runs = []
    styles = zip(levels_of(line, right_to_left=right_to_left), files, strict=True)
    for (level, file), group in groupby(zip(styles, line, strict=True), key=lambda it: it[0]):
        text = "".join(char for _, char in group)
        if file and fonts.can_shape():
            runs.append((level, _Run(text, file, "rtl" if level % 2 else "ltr")))
        else:
            runs.append((level, _Run(shaped_by_hand(text) if level % 2 else text, file, None)))
    return [run for _, run in in_visual_order(runs)]
