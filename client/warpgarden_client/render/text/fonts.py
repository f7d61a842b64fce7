"""Font files, ours first, and which of them has a character. Pillow looks in only the one that it is given."""

import os
import sys
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from PIL import ImageFont, features

from warpgarden_assets import EMOJI_FONT, TEXT_FONT

FontFile = str | None  # None for Pillow's own, which has little more than ASCII

# For what the game's typeface lacks, in order of preference, without their endings.
# Noto's fonts for single scripts come after these.
_PREFERRED = [
    *("segoeui", "HelveticaNeue", "NotoSans-Regular", "NotoSans[wdth,wght]", "DejaVuSans"),
    *("msyh", "YuGothM", "malgun", "Nirmala", "LeelawUI", "ebrima", "seguisym", "seguiemj"),  # Windows
    *("Hiragino Sans GB", "AppleSDGothicNeo", "GeezaPro", "Kohinoor", "Thonburi", "Arial Unicode"),  # macOS
    *("NotoSansCJK-Regular", "NotoSansCJK-VF", "SourceHanSans-Regular", "wqy-microhei", "DroidSansFallbackFull"),
    *("NanumGothic", "LiberationSans-Regular", "FreeSans", "unifont"),
]
_PROBE_PIXELS = 14
_NO_CHARACTER = "\U0010fffe"


@cache
def can_shape() -> bool:
    """Whether Pillow can join and reorder letters, for which it needs the system to have FriBiDi."""
    return bool(features.check("raqm"))


@lru_cache(maxsize=64)
def font(file: FontFile, pixels: int) -> ImageFont.FreeTypeFont:
    found = ImageFont.truetype(file, pixels) if file else ImageFont.load_default(pixels)
    assert isinstance(found, ImageFont.FreeTypeFont)
    return found


def file_for(char: str) -> FontFile:
    """The first font that has a character, or else the first of all."""
    return next((file for file in files() if has(file, char)), files()[0])


def looking_for(char: str) -> Iterator[None]:
    """Do the slow part of `file_for` a font at a time."""
    for file in files():
        if has(file, char):
            return
        yield


@lru_cache(maxsize=65536)
def has(file: FontFile, char: str) -> bool:
    if probe := _probe(file):
        small, missing = probe
        return _outline(small, char) != missing
    return False


@cache
def files() -> list[FontFile]:
    found: dict[str, str] = {}
    for folder in _folders():
        for parent, _, names in os.walk(folder):
            for name in names:
                stem, _, ending = name.lower().rpartition(".")
                if ending in ("ttf", "ttc", "otf"):
                    found.setdefault(stem, str(Path(parent, name)))
    noto = sorted(it for it in found if it.startswith("notosans") and it.endswith(("-regular", "]")))
    stems = dict.fromkeys((*map(str.lower, _PREFERRED), *noto))
    usable = [found[stem] for stem in stems if stem in found]
    return [str(TEXT_FONT), *usable, None, str(EMOJI_FONT)]


def _folders() -> list[Path]:
    if sys.platform == "win32":
        return [Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts")]
    if sys.platform == "darwin":
        return [Path("/System/Library/Fonts"), Path("/Library/Fonts"), Path.home() / "Library/Fonts"]
    own = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    shared = [*filter(None, os.environ.get("XDG_DATA_DIRS", "").split(":")), "/usr/local/share", "/usr/share"]
    return [*(Path(it, "fonts") for it in dict.fromkeys((own, *shared))), Path.home() / ".fonts"]


@cache
def _probe(file: FontFile) -> tuple[ImageFont.FreeTypeFont, bytes] | None:
    """A font at a small size, and what it draws for a character that it lacks. None if it cannot be read."""
    try:
        basic = ImageFont.Layout.BASIC
        small = ImageFont.truetype(file, _PROBE_PIXELS, layout_engine=basic) if file else font(None, _PROBE_PIXELS)
        return small, _outline(small, _NO_CHARACTER)
    except OSError:
        return None


def _outline(small: ImageFont.FreeTypeFont, char: str) -> bytes:
    return bytes(small.getmask(char, "L"))
