"""`layout save`, `layout load` and `layout check`."""

import asyncio
import json
from typing import Annotated

import typer

import warpgarden_assets
from warpgarden_client.session.layouts import layout_files
from warpgarden_shared.building.layout_import import (
    dropped_wires,
    first_few,
    ignored_keys,
    lost_wires,
    repeats,
    unknown_kinds,
)
from warpgarden_shared.errors import Refused
from warpgarden_shared.text import counted
from warpgarden_shared.zones.catalogue import Catalogue

from . import options
from .connect import watching

app = typer.Typer(help="Save, load and check layout files.", no_args_is_help=True)

Zone = Annotated[str, typer.Option(metavar="Z", help="The zone's name.")]


@app.command()
def save(
    file: options.File,
    zone: Zone,
    models: Annotated[bool, typer.Option("--models/--no-models", help="Carry the models that it uses.")] = True,
    world: options.World = None,
    server: options.Server = None,
    name: options.Name = None,
    moved: options.Moved = False,
) -> None:
    """Write a zone's layout."""
    folder = options.world_folder(world)
    if server is None and file.exists() and not (folder.database.exists() or folder.config.exists()):
        raise Refused(
            "not_found", f"There is no world in {folder.path}, so {file} was left as it is.", "Check --world."
        )

    async def run() -> None:
        async with watching(zone, world, server, name, moved) as session:
            print(f"Saved {counted(await session.save_layout(file, models=models), 'item')} to {file}.")
            if session.saving_note:
                print(session.saving_note)

    asyncio.run(run())


@app.command()
def load(
    file: options.File,
    zone: Zone,
    merge: Annotated[bool, typer.Option("--merge", help="Add to what is there.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would change.")] = False,
    rename: Annotated[list[str] | None, typer.Option(metavar="OLD=NEW", help="Load one kind as another.")] = None,
    world: options.World = None,
    server: options.Server = None,
    name: options.Name = None,
    moved: options.Moved = False,
) -> None:
    """Replace a zone's items with a layout's."""
    renames = dict(map(_rename, rename or ()))
    layout = layout_files.read(file)  # a bad file is refused before any world is opened or made
    if layout.ignored:
        print(ignored_keys(layout.ignored))

    async def run() -> None:
        async with watching(zone, world, server, name, moved) as session:
            print(f"{session.zone}: {await session.load_layout(file, merge, dry_run=True, rename=renames)}", flush=True)
            if not dry_run:
                await session.load_layout(file, merge, rename=renames)
            print("Dry run, nothing changed." if dry_run else "Loaded.")

    asyncio.run(run())


@app.command()
def check(
    file: options.File,
    as_json: Annotated[bool, typer.Option("--json", help="Print every item, in our axes.")] = False,
) -> None:
    """Read a layout file, with no server."""
    layout = layout_files.read(file)
    items = layout.describe(Catalogue.from_toml(warpgarden_assets.catalogue_entries()))
    repeated = len(layout.entries) - len(items)
    if as_json:
        print(json.dumps({"items": items, "repeated": repeated}))
        return
    carried = [model.settings.name for model in layout.models]
    unknown = tuple(dict.fromkeys(str(it["kind"]) for it in items if not it["known"] and it["kind"] not in carried))
    surface = f", saved on a {layout.surface}" if layout.surface else ""
    wires = dropped_wires(lost_wires(layout.entries))
    models = f"It carries the models {first_few(carried)}." if carried else ""
    notes = filter(None, (repeats(repeated), wires, models, unknown_kinds(unknown), ignored_keys(layout.ignored)))
    print(f"{file} holds {counted(len(items), 'item')}{surface}.", *notes)


def _rename(text: str) -> tuple[str, str]:
    old, _, new = text.partition("=")
    if not (old.strip() and new.strip()):
        raise Refused("invalid", f"--rename takes OLD=NEW, such as piano=table, not {text!r}.")
    return old, new.strip()
