"""Getting into a world: starting its server if it is one's own, and joining."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from warpgarden_shared.gameplay.appearance import NO_COSTUME, Costume
from warpgarden_shared.gameplay.outfits import Outfit
from warpgarden_shared.protocol.invitation_link import link_in

from .login import connect
from .session import Session
from .thread import SessionThread

DEFAULT_WORLD = "default"  # the folder of a world that has been given no name


def world_label(folder_name: str) -> str:
    return "My world" if folder_name == DEFAULT_WORLD else folder_name


class OwnWorld(NamedTuple):
    folder: Path
    open_to_friends: bool = False
    name: str | None = None  # for one that is yet to be made


class RemoteWorld(NamedTuple):
    address: str
    moved: bool = False


class Hosted(NamedTuple):
    address: str
    for_friends: list[str]


# Runs a world's server while its block does, with the player of that name as an admin.
Host = Callable[[OwnWorld, str], AbstractAsyncContextManager[Hosted]]


class JoinAttempt:
    """It runs on the session's thread, so the window stays alive meanwhile. Closing the thread ends all of it."""

    def __init__(
        self, destination: OwnWorld | RemoteWorld, name: str, outfit: Outfit, host: Host, costume: Costume = NO_COSTUME
    ) -> None:
        self.destination = destination
        self.progress = ""
        self.for_friends: list[str] = []
        self.thread = SessionThread(self._join(name, outfit, costume, host))

    @asynccontextmanager
    async def _join(self, name: str, outfit: Outfit, costume: Costume, host: Host) -> AsyncIterator[Session]:
        async with AsyncExitStack() as stack:
            if isinstance(self.destination, OwnWorld):
                self.progress = f"Starting {world_label(self.destination.folder.name)}"
                address, self.for_friends = await stack.enter_async_context(host(self.destination, name))
                moved = True  # the address came from the world's own folder
            else:
                address, moved = self.destination
            self.progress = f"Joining {'by the invitation' if link_in(address) else address} as {name}"
            joining = connect(address, name=name, moved=moved, outfit=outfit._asdict(), wearing=costume.named)
            yield await stack.enter_async_context(joining)
