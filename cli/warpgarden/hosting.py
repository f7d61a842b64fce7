"""`host` and `console`."""

import asyncio
import logging
import sys
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated

import typer

from warpgarden_client import Session
from warpgarden_server import interpreter
from warpgarden_server.config import read_config
from warpgarden_server.folder import WorldFolder
from warpgarden_server.host import Hosted
from warpgarden_server.host import host as serve
from warpgarden_server.net.bind import PortInUse
from warpgarden_server.net.listener import STOPPED
from warpgarden_shared.core import IS_COMPILED
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.requests import DEFAULT_PORT
from warpgarden_shared.text import split_slash

from . import options, terminal
from .connect import as_console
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


def console(
    command: Annotated[list[str] | None, typer.Argument(metavar="[COMMAND]", help='Such as "/op ada".')] = None,
    world: options.World = None,
) -> None:
    """Run a slash command as the host, or prompt for them."""
    asyncio.run(_console(options.world_folder(world), " ".join(command or ())))


class _Host:
    """Hosts a world until it is asked to stop. A node that finds itself out of its cluster starts anew."""

    def __init__(self, folder: WorldFolder, bind: str | None, port: int, *, invite: bool, child: bool) -> None:
        self._folder, self._bind, self._port, self._invite, self._child = folder, bind, port, invite, child
        self._stop = StopRequest()
        if child:  # its input ends when `play` does, even if that crashes
            _read_lines(lambda line: self._stop.make() if line is None else None)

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


async def _console(folder: WorldFolder, command: str) -> None:
    async with as_console(folder) as session:
        if command:
            print(await _command(session, folder, command))
            return
        lines: asyncio.Queue[str | None] = asyncio.Queue()
        loop = asyncio.get_running_loop()
        _read_lines(lambda line: loop.call_soon_threadsafe(lines.put_nowait, line))
        prompt = "warpgarden> " if sys.stdin.isatty() else ""
        if prompt:
            print(f"/help lists the commands. To leave, press {terminal.END_OF_INPUT}, or Ctrl-C.")
        failed = False
        while True:
            print(prompt, end="", flush=True)
            if (line := await lines.get()) is None:
                print(end=prompt and "\n")
                raise typer.Exit(int(failed and not prompt))
            try:
                if line.strip():
                    print(await _command(session, folder, line), flush=True)
            except Refused as refusal:
                print(refusal, file=sys.stderr)
                failed = True


async def _command(session: Session, folder: WorldFolder, line: str) -> str:
    if split_slash(line)[0] in ("save", "load") and not session.replica.is_placed:  # the two that need a zone's items
        await session.command(f"/visit {read_config(folder.config).spawn_zone}")
    return await session.command(line)


def _read_lines(take: Callable[[str | None], object]) -> None:
    """Hand each line of standard input to `take`, on another thread, and None at its end."""

    def read() -> None:
        # A file of its own: Python aborts if it exits while a thread is blocked in `sys.stdin`.
        with suppress(RuntimeError), terminal.open_input() as lines:  # raised once the taker's event loop is closed
            for line in lines:
                take(line)
            take(None)

    threading.Thread(target=read, daemon=True).start()
