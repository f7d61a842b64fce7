"""What a world's gallery takes. Everyone who looks at an entry fetches it, so entries are smaller than files."""

from ..errors import Refused
from ..text import plain
from . import layout_code, layout_file

MAX_ENTRIES, MAX_OWN_ENTRIES = 500, 20
MAX_ENTRY_ITEMS = 2_000
MAX_ENTRY_BYTES, MAX_PACKED_BYTES = 1_000_000, 200_000
MAX_TITLE_LENGTH = 60
PAGE_ENTRIES = 50


def checked_title(typed: str) -> str:
    title = " ".join(plain(typed).split())
    if not 0 < len(title) <= MAX_TITLE_LENGTH or "/" in title:
        raise Refused("invalid", f"A name in the gallery is 1 to {MAX_TITLE_LENGTH} characters, with no /.")
    return title


def checked_count(packed: bytes) -> int:
    """How many items a packed layout has, or a refusal if the gallery does not take it."""
    if len(packed) > MAX_PACKED_BYTES:
        cause = f"That layout packs to {len(packed):,} bytes, and the gallery takes {MAX_PACKED_BYTES:,}."
        raise Refused("limit", cause, "Share a selection, or pass the file on.")
    data = layout_code.unpacked(packed, MAX_ENTRY_BYTES)
    try:
        count = len(layout_file.parse(data).entries)
    except Refused as refusal:
        raise refusal.about("That layout") from None
    if count > MAX_ENTRY_ITEMS:
        cause = f"That layout has {count:,} items, and the gallery takes {MAX_ENTRY_ITEMS:,}."
        raise Refused("limit", cause, "Share a selection, or pass the file on.")
    if not count:
        raise Refused("invalid", "That layout has no items.")
    return count
