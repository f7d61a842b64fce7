"""What a zone is called where a player reads it. Its name, such as `home:ada`, is for commands and scripts."""

from ..errors import Refused
from ..text import plain
from ..zones.player_zones import owner_of, room_name
from .courses import BUILT_IN_PREFIX, is_built_in, original_of

MAX_TITLE_LENGTH = 40
TITLES_AT_ONCE = 64  # in one request
COURSE_HALL = BUILT_IN_PREFIX + "hall"


def default_title(zone: str) -> str:
    """The title of a zone that nobody has given one, such as "Ada's home"."""
    zone = original_of(zone)
    if room := room_name(zone):
        return readable(room)
    if owner := owner_of(zone):
        return f"{owner}'s {zone.partition(':')[0]}"
    if is_built_in(zone):
        return "Hall of Courses" if zone == COURSE_HALL else readable(zone.removeprefix(BUILT_IN_PREFIX))
    return readable(zone)


def with_owner(zone: str, title: str, reader: str = "") -> str:
    """Such as "Moon Base (Ada's planet)", so that no title passes for another place. Its owner needs no telling."""
    zone = original_of(zone)
    owner = owner_of(zone)
    whose = f"{owner}'s {zone.partition(':')[0]}"
    return title if owner in (None, reader) or title == whose else f"{title} ({whose})"


def checked_title(typed: str) -> str:
    """An empty title stands for the default."""
    title = " ".join(plain(typed).split())
    if len(title) > MAX_TITLE_LENGTH:
        raise Refused("invalid", f"A title has at most {MAX_TITLE_LENGTH} characters.", "Shorten it.")
    if title and not any(char.isalnum() for char in title):
        raise Refused("invalid", "A title needs a letter or a digit.")
    return title


def readable(name: str) -> str:
    """Such as "Music room" for `music_room`."""
    words = name.replace("_", " ").strip()
    return words[:1].upper() + words[1:]
