"""The one way to say no, from the rules through the wire to the user."""

from collections.abc import Sequence
from typing import Literal

from pydantic import ValidationError

from .text import plain

Code = Literal[
    "invalid",
    "forbidden",
    "not_found",
    "blocked",
    "no_coins",
    "limit",
    "name_taken",
    "moved",
    "version",
    "storage",
]


class Refused(Exception):
    """Something was not done, and nothing changed. `message` is one line for a person."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = plain(message)

    def __str__(self) -> str:
        return self.message


def first_problem(error: ValidationError, positions: Sequence[str] = ()) -> str:
    """Say where validation first failed and why. `positions` names the places of a top-level array."""
    problem = error.errors(include_input=False, include_url=False)[0]
    path = list(problem["loc"])
    if path and isinstance(path[0], int) and path[0] < len(positions):
        path[0] = positions[path[0]]
    where = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path if part != "[key]")
    why = problem["msg"].removeprefix("Value error, ").replace("valid tuple", "list")
    if problem["type"] == "extra_forbidden":
        why = "there is no such key; check its spelling or remove it"
    why = why[0].lower() + why[1:]
    return f"{where.removeprefix('.')}: {why}" if where else why
