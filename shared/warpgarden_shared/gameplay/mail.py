"""Letters and guest books: what they hold, whose they are, and their limits."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..building.permissions import Builder
from ..errors import Refused
from ..ranges import Count, Name
from ..text import MAX_LINE_LENGTH, plain
from ..zones.player_zones import owner_of
from ..zones.zone import Item

MAX_CHARACTERS = MAX_LINE_LENGTH  # so that any whisper fits in a letter
MAX_LETTERS, MAX_UNREAD_FROM_ONE = 100, 10
MAX_NOTES, MAX_NOTES_FROM_ONE = 100, 3
WRITTEN_AT_ONCE, SECONDS_BETWEEN = 20, 30  # the rate of writing, for letters and notes together


class Letter(NamedTuple):
    """A letter, or a note in a guest book. `name` wrote it at `time`, in seconds since 1970."""

    name: Name
    text: str
    id: Count
    time: float
    is_read: bool = True


def addressee(item: Item) -> str | None:
    """Whose mailbox or guest book an item is: that of the place's owner, or else of whoever put it there."""
    return owner_of(item.zone) or item.owner


def checked_text(text: str) -> str:
    if not (text := plain(text).strip()):
        raise Refused("invalid", "There is nothing written.")
    if len(text) > MAX_CHARACTERS:
        raise Refused("limit", f"A letter or a note has at most {MAX_CHARACTERS} characters.", "Make it shorter.")
    return text


def may_remove(builder: Builder, writer: str, book_owner: str | None) -> bool:
    return builder.admin or builder.name in (writer, book_owner)


def displaced_letter(letters: Sequence[Letter], sender: str, to: str) -> Letter | None:
    """Which of a mailbox's letters, oldest first, makes room for a new one; or a refusal.

    Whoever has the most letters there gives way, so a few senders cannot shut the others out.
    """
    if sum(it.name == sender and not it.is_read for it in letters) >= MAX_UNREAD_FROM_ONE:
        cause = f"{to} has {MAX_UNREAD_FROM_ONE} unread letters from you, which is the most."
        raise Refused("limit", cause, "Wait until they have read one.")
    if len(letters) < MAX_LETTERS:
        return None
    counts = Counter(it.name for it in letters)
    letter = max(letters, key=lambda it: (it.is_read, counts[it.name]))
    if not letter.is_read and counts[letter.name] <= counts[sender] + 1:
        raise Refused("limit", f"{to}'s mailbox is full, with {MAX_LETTERS} unread letters.", "Try again another day.")
    return letter


def displaced_note(notes: Sequence[Letter], writer: str) -> Letter | None:
    """Which of a book's notes, oldest first, makes room for a new one. A writer's own go first."""
    if len(own := [it for it in notes if it.name == writer]) >= MAX_NOTES_FROM_ONE:
        return own[0]
    return (own or notes)[0] if len(notes) >= MAX_NOTES else None
