"""The command's entry point, which turns every expected failure into one line."""

# ruff: noqa: E402
import gc
import logging
import os
import sys

# Before numpy loads: its threads only get in the way of our small arrays.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.disable()  # imports make no garbage, and looking for it would take a quarter of their time

import typer

from warpgarden_server.store.backup.restore import SHARING_VIOLATION
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.invitation_link import SCHEME
from warpgarden_shared.text import plain

from . import backups, bots, console, finding, hosting, layouts, models, playing, screenshots, secret, terminal

gc.freeze()
gc.enable()

app = typer.Typer(
    help="Tiny planets to walk and furnish together. With no command, it opens the menu.",
    callback=playing.menu,
    invoke_without_command=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    playing.play,
    hosting.host,
    playing.join,
    finding.find,
    screenshots.screenshot,
    backups.backup,
    backups.restore,
    bots.bots,
):
    app.command()(command)
app.command(context_settings={"ignore_unknown_options": True})(console.console)  # -2 is a coordinate
app.add_typer(layouts.app, name="layout")
app.add_typer(models.app, name="model")
app.add_typer(secret.app, name="secret")


def main() -> None:
    terminal.set_up_output()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    try:
        # A quote in a link can split it into further arguments. They are ignored, so that none passes for an option.
        if sys.argv[1:] and sys.argv[1].lower().startswith(SCHEME):
            playing.offer_link(sys.argv[1])
        else:
            app(prog_name="warpgarden")
    except Refused as refusal:
        remedy = " If its host has told you that it moved, add --moved." if refusal.code == "moved" else ""
        sys.exit(f"warpgarden: {refusal}{remedy}")
    except OSError as error:
        remedy = "Close that program" if getattr(error, "winerror", 0) == SHARING_VIOLATION else "Check the path"
        message = f"{error.filename}: {error.strerror}. {remedy}." if error.filename else str(error)
        sys.exit(f"warpgarden: {plain(message)}")
