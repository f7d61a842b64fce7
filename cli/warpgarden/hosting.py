"""`host` and `console`."""

import asyncio
import logging
import signal
import sys
import threading
from collections.abc import Callable
from typing import Annotated

import typer

from warpgarden_client import Session
from warpgarden_server import interpreter
from warpgarden_server.config import read_config
from warpgarden_server.folder import WorldFolder
from warpgarden_server.host import host as serve
from warpgarden_server.net.bind import PortInUse
from warpgarden_server.net.listener import STOPPED
from warpgarden_shared.core import IS_COMPILED
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.requests import DEFAULT_PORT
from warpgarden_shared.text import CONSOLE_NAME, split_slash

from . import options, terminal
from .connect import as_console
from .loop import run

logger = logging.getLogger("warpgarden_server")

HOST_LEFT = "The host has left, and the world has stopped until they come back."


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
        run(_host(options.world_folder(world), bind, port, invite, child))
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


async def _host(folder: WorldFolder, bind: str | None, port: int, invite: bool, child: bool) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    if child:  # its input ends when `play` does, even if that crashes
        _read_lines(lambda line: stop.set() if line is None else None)
    stop_reason = HOST_LEFT if child else STOPPED
    async with serve(folder, bind, port, announce=child and not bind, stop_reason=stop_reason) as hosted:
        if not IS_COMPILED:
            logger.info("The core runs as plain Python, so each player costs about three times the processor time.")
        logger.info("Hosting %s from %s. Ctrl-C stops it. Players join at:", hosted.server.config.name, folder.path)
        print("\n".join(hosted.addresses), flush=True)
        if invite:
            await hosted.server.invitations.open(lastingly=False)
            link, warnings, _ = await hosted.server.inviting.status(CONSOLE_NAME)
            print(link, flush=True)
            for warning in warnings:
                logger.warning("%s", warning)
        await stop.wait()
    logger.info("Stopped.")


async def _console(folder: WorldFolder, command: str) -> None:
    async with as_console(folder) as session:
        if command:
            print(await _command(session, folder, command))
            return
        lines: asyncio.Queue[str | None] = asyncio.Queue()
        _read_lines(lines.put_nowait)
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
    """Hand each line of standard input to the event loop, and None at its end."""
    loop = asyncio.get_running_loop()

    def read() -> None:
        # A file of its own: Python aborts if it exits while a thread is blocked in `sys.stdin`.
        with terminal.open_input() as lines:
            for line in lines:
                loop.call_soon_threadsafe(take, line)
        if not loop.is_closed():
            loop.call_soon_threadsafe(take, None)

    threading.Thread(target=read, daemon=True).start()
