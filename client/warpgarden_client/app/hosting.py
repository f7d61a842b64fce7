"""What the window knows of a world that it hosts, and who would be cut off if it stopped."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import plain

from ..session.join import Hosted, OwnWorld
from ..session.net.connection import Disconnected
from ..session.thread import SessionThread

WHO_SECONDS = 2.0  # how long leaving waits for the server to say who is playing
MAX_NAMED_GUESTS = 8


@dataclass
class Hosting:
    """Filled in by whatever starts the world's server."""

    owns_server: bool = False  # if so, the world stops when the player leaves it
    notices: list[str] = field(default_factory=list)  # what had to be changed to let the player in


# Runs a world's server while its block does, with the player of that name as an admin.
StartServer = Callable[[Hosting, OwnWorld, str], AbstractAsyncContextManager[Hosted]]


def guests_of(thread: SessionThread) -> list[str]:
    """The other players in any zone or, if the server does not say, those that the session can see."""
    session = thread.opened.result()
    try:
        names = [name for name, *_ in thread.submit(session.call("who")).result(WHO_SECONDS)]
    except (Refused, Disconnected, TimeoutError):
        names = list(session.players)
    return [name for name in names if name != session.name]


def leaving_warning(guests: list[str]) -> str:
    names = [plain(name) for name in guests[:MAX_NAMED_GUESTS]]
    if more := len(guests) - len(names):
        names.append(f"{more:,} more")
    who = f"{', '.join(names[:-1])} and {names[-1]} are" if names[1:] else f"{names[0]} is"
    return (
        f"{who} still playing here. This world runs on your machine, so it stops for them too. What is built is kept."
    )
