"""`console`, which runs slash commands as the host."""

import asyncio
import sys
from typing import Annotated

import typer

from warpgarden_client import Session
from warpgarden_server.config import read_config
from warpgarden_server.folder import WorldFolder
from warpgarden_shared.errors import Refused
from warpgarden_shared.text import split_slash

from . import options, terminal
from .connect import as_console


def console(
    command: Annotated[list[str] | None, typer.Argument(metavar="[COMMAND]", help='Such as "/op ada".')] = None,
    world: options.World = None,
) -> None:
    """Run a slash command as the host, or prompt for them."""
    asyncio.run(_console(options.world_folder(world), " ".join(command or ())))


async def _console(folder: WorldFolder, command: str) -> None:
    async with as_console(folder) as session:
        if command:
            print(await _command(session, folder, command))
            return
        lines: asyncio.Queue[str | None] = asyncio.Queue()
        loop = asyncio.get_running_loop()
        terminal.read_lines(lambda line: loop.call_soon_threadsafe(lines.put_nowait, line))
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
