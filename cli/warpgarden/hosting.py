"""`host`."""

import logging
from collections.abc import Awaitable, Callable
from typing import Annotated

import typer

from warpgarden_server import interpreter
from warpgarden_server.folder import WorldFolder
from warpgarden_server.host import Hosted
from warpgarden_server.host import host as serve
from warpgarden_server.net.bind import PortInUse
from warpgarden_server.net.listener import STOPPED
from warpgarden_shared.core import IS_COMPILED
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.requests import DEFAULT_PORT

from . import options, terminal
from .loop import run
from .stopping import StopRequest

logger = logging.getLogger("warpgarden_server")

HOST_LEFT = "The host has left, and the world has stopped until they come back."
RETRY_SECONDS = 0.5  # between a node's tries to get back into its cluster


def host(
    world: options.World = None,
    bind: Annotated[str | None, typer.Option(metavar="ADDR", help="Listen here only. By default everywhere.")] = None,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 picks a free one.")] = DEFAULT_PORT,
    invite: Annotated[bool, typer.Option("--invite", help="Also print a link that works from anywhere.")] = False,
    child: Annotated[bool, typer.Option("--child", hidden=True)] = False,
) -> None:
    """Run a server, until Ctrl-C."""
    if child:
        terminal.set_up_output(utf8=True)
    else:
        logger.setLevel(logging.INFO)
    interpreter.tune()
    try:
        _Host(options.world_folder(world), bind, port, invite=invite, child=child).run()
    except PortInUse as refusal:
        if child:  # started by `play`, which has no --port
            raise
        raise Refused(refusal.code, refusal.cause, "Stop what is using it, or choose another with --port.") from None


class _Host:
    """Hosts a world until it is asked to stop. A node that finds itself out of its cluster starts anew."""

    def __init__(self, folder: WorldFolder, bind: str | None, port: int, *, invite: bool, child: bool) -> None:
        self._folder, self._bind, self._port, self._invite, self._child = folder, bind, port, invite, child
        self._stop = StopRequest()
        if child:  # its input ends when `play` does, even if that crashes
            terminal.read_lines(lambda line: self._stop.make() if line is None else None)

    def run(self) -> None:
        """Each start has an event loop of its own, so that no task or thread of the last one is left."""
        run(self._serve(self._introduce))
        trouble = None
        while not self._stop.comes_within(RETRY_SECONDS if trouble else 0):
            try:
                run(self._serve(self._note_return))
                trouble = None
            except Refused as refusal:
                if refusal.code not in ("storage", "blocked"):  # which may pass by themselves
                    raise
                if refusal.cause != trouble:
                    logger.error("%s This node keeps trying.", trouble := refusal.cause)
        logger.info("Stopped.")

    async def _serve(self, on_start: Callable[[Hosted], Awaitable[None]]) -> None:
        announce, reason = self._child and not self._bind, HOST_LEFT if self._child else STOPPED
        async with serve(self._folder, self._bind, self._port, announce=announce, stop_reason=reason) as hosted:
            self._port, membership = hosted.port, hosted.server.membership
            await on_start(hosted)
            await self._stop.wait(or_for=membership.lost if membership else None)
            if membership and not membership.lost.is_set():
                await hosted.server.drain()

    async def _introduce(self, hosted: Hosted) -> None:
        server = hosted.server
        if not IS_COMPILED:
            logger.info("The core runs as plain Python, so each player costs about three times the processor time.")
        logger.info("Hosting %s from %s. Ctrl-C stops it. Players join at:", server.config.name, self._folder.path)
        print("\n".join(hosted.addresses), flush=True)
        if self._invite:
            link, warnings, _ = await server.inviting.open_at_start()
            print(link, flush=True)
            for warning in warnings:
                logger.warning("%s", warning)

    async def _note_return(self, hosted: Hosted) -> None:
        logger.info("This node is back in the cluster, as node %d.", hosted.server.nodes.id)
