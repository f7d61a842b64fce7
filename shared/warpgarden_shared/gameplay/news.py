"""What happened while a player was away, and the words for it."""

from typing import Annotated, NamedTuple

from pydantic import Field

from ..ranges import Name

MAX_LINES = 5  # of each topic


class NewsLine(NamedTuple):
    """One piece of news, and the zone in which to follow it up. Its topic is letters, visitors, garden or course."""

    topic: Name
    text: str
    zone: Name | None = None


class News(NamedTuple):
    """What happened while you were away. It comes once, on joining, and only if anything did."""

    lines: Annotated[tuple[NewsLine, ...], Field(max_length=100)] = ()


def listed(names: list[str]) -> str:
    """Such as "ada, bob and 3 others"."""
    if len(names) > MAX_LINES:
        names = [*names[: MAX_LINES - 1], f"{len(names) - MAX_LINES + 1} others"]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
