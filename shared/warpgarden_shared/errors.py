"""`Refused`, the error that carries a refusal from the rules over the connection to the user."""

from collections.abc import Sequence
from typing import Literal

from pydantic import ValidationError
from pydantic_core import ErrorDetails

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
    "internal",
]


class Refused(Exception):
    """Something was not done, and nothing changed. `cause` says why, and `remedy` what to do about it, if anything."""

    def __init__(self, code: Code, cause: str, remedy: str = "") -> None:
        super().__init__(code, cause, remedy)
        self.code = code
        self.cause, self.remedy = plain(cause), plain(remedy)

    @property
    def message(self) -> str:
        """The cause and the remedy, as one line for a person."""
        return f"{self.cause} {self.remedy}" if self.remedy else self.cause

    def about(self, subject: object) -> "Refused":
        """The same refusal, with the name of the file or the key that it concerns in front."""
        return Refused(self.code, f"{subject}: {self.cause}", self.remedy)

    def __str__(self) -> str:
        return self.message


class TooFast(Refused):
    """A request came faster than its rate, and would be taken after that many seconds."""

    def __init__(self, cause: str, remedy: str, seconds: float) -> None:
        super().__init__("limit", cause, remedy)
        self.seconds = seconds


def first_problem(error: ValidationError, positions: Sequence[str] = ()) -> str:
    """Say where validation first failed and why. `positions` names the places of a top-level array."""
    problem = error.errors(include_input=False, include_url=False)[0]
    path = list(problem["loc"])
    if path and isinstance(path[0], int) and path[0] < len(positions):
        path[0] = positions[path[0]]
    where = dotted([part for part in path if part != "[key]"])
    return f"{where}: {reason(problem)}" if where else reason(problem)


def dotted(path: Sequence[str | int]) -> str:
    """Such as `parts[2].colour`. A key is cut short, since it may be anything that was typed."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part[:60]}" for part in path).removeprefix(".")


def reason(problem: ErrorDetails) -> str:
    if problem["type"] == "extra_forbidden":
        return "there is no such key; check its spelling or remove it"
    why = problem["msg"].removeprefix("Value error, ").replace("valid tuple", "list")
    return why[0].lower() + why[1:]
