"""The game's typeface with the system's fonts behind it, and where a line of them may break or must be cut."""

import re
import sys
from bisect import bisect_right
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

import pyglet
from pyglet.font.base import Font, Glyph, GlyphPosition
from pyglet.text import Label

from warpgarden_assets import EMOJI_FONT, TEXT_FONT

FAMILY = "Warpgarden Nunito"
_WINDOWS_FAMILY = "Segoe UI"
# Windows and macOS find a font for a missing letter by themselves.
_FALLBACKS = [
    "Noto Sans",
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "WenQuanYi Micro Hei",
    "Droid Sans Fallback",
    "NanumGothic",
]
_FALLBACKS += ["DejaVu Sans", "Noto Sans Devanagari", "Noto Sans Thai", "Noto Emoji", "Unifont"]

# A label wraps only at spaces, so these get one with no width: after each ideograph or kana, and in a long run.
_UNSPACED = re.compile(r"[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef](?![、。，！？）」』])|[\uac00-\ud7af]{6}")
_LONG_RUN = re.compile(r"[^\s\u200b]{20}")
_WORD_OR_BREAK = re.compile(r"[^\s\u200b]+|.", re.DOTALL)


@cache
def font(points: float) -> Font:
    """The font that labels of that size get. It is kept, since pyglet would forget it with its fallbacks."""
    _add_typeface()
    found: Font = Label(font_name=FAMILY, font_size=points).document.get_font(0, dpi=96)
    for name in _fallbacks():
        found.add_fallback(pyglet.font.load(name, points, dpi=96))
    if sys.platform == "win32":
        _shape_by_word(found, pyglet.font.load(_WINDOWS_FAMILY, points, dpi=96))
    return found


def breakable(text: str) -> str:
    """Insert zero-width spaces where a line without spaces may wrap."""
    return _LONG_RUN.sub("\\g<0>\u200b", _UNSPACED.sub("\\g<0>\u200b", text))


@lru_cache(maxsize=512)
def offsets(text: str, points: float) -> list[int]:
    """The x offset in pixels of each character, and then the whole width."""
    glyphs, shifts = font(points).get_glyphs(text) if text else ([], [])
    ends = [0, *accumulate(glyph.advance + shift.x_advance for glyph, shift in zip(glyphs, shifts, strict=False))]
    return (ends + ends[-1:] * len(text))[: len(text) + 1]


def clipped(text: str, points: float, pixels: float) -> str:
    """Shorten a text with an ellipsis until it fits in that many pixels."""
    if (ends := offsets(text, points))[-1] <= pixels:
        return text
    return text[: max(bisect_right(ends, pixels - offsets("…", points)[-1]) - 1, 0)] + "…"


def _shape_by_word(found: Any, system: Any) -> None:
    """A label pairs characters with glyphs by their index, to see where it may wrap.

    On Windows pyglet makes up for a ligature's missing glyph only at the end of the text, which shifts all the rest.
    A word with a letter that the game's typeface lacks is set wholly in the `system`'s, so that its letters join.
    """
    whole_text = found.get_glyphs
    for it in (found, system):
        it.get_glyphs(" ")  # so that it has made the empty glyph with which it pads
        it._zero_glyph.advance = 0  # from -1, which would narrow the space after the word

    @lru_cache(maxsize=4096)
    def shaped(word: str) -> list[tuple[Glyph, GlyphPosition]]:
        _, missing = found.get_glyph_indices(word)
        return list(zip(*(system.get_glyphs if missing else whole_text)(word), strict=True))

    def get_glyphs(text: str) -> tuple[list[Glyph], list[GlyphPosition]]:
        pairs: list[tuple[Glyph, GlyphPosition]] = []
        for word in _WORD_OR_BREAK.finditer(text):
            pairs += shaped(word[0])
            pairs += [(found._zero_glyph, GlyphPosition(0, 0, 0, 0))] * (word.end() - len(pairs))
        return [glyph for glyph, _ in pairs], [position for _, position in pairs]

    found.get_glyphs = get_glyphs


@cache
def _add_typeface() -> None:
    pyglet.font.add_file(str(TEXT_FONT))


@cache
def _fallbacks() -> list[str]:
    if sys.platform != "linux":
        return []
    pyglet.font.add_file(str(EMOJI_FONT))  # the system's own, if it has one, is of bitmaps that pyglet cannot scale
    return [name for name in _FALLBACKS if pyglet.font.have_font(name)]
