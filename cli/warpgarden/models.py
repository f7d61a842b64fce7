"""`model add`, `model list` and `model remove`."""

import asyncio
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from warpgarden_client import Session
from warpgarden_client.session.models.model_files import Bundle, bundles
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.results import ModelInfo
from warpgarden_shared.text import counted

from . import options
from .connect import in_no_zone

app = typer.Typer(help="Add, list and remove a world's models.", no_args_is_help=True)

Server = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Use this address or invitation, not --world.")]
PLAYER_HELP = "With --server, your name in the world. By default the one from the menu."
Player = Annotated[str | None, typer.Option("--player", "--name", metavar="N", help=PLAYER_HELP)]


@app.command()
def add(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .glb, .gltf or .obj, or a zip or folder of those.")],
    name: Annotated[str | None, typer.Option(metavar="N", help="The kind's name. By default the file's.")] = None,
    height: Annotated[
        float | None, typer.Option(metavar="METRES", help="By default its own. In a pack, that of the tallest.")
    ] = None,
    price: Annotated[int | None, typer.Option(metavar="N", help="In coins. By default 10.")] = None,
    turn: Annotated[float, typer.Option(metavar="DEGREES", help="Anticlockwise from above.")] = 0,
    credit: Annotated[str | None, typer.Option(metavar="TEXT", help="By default what the file says.")] = None,
    behaviour: Annotated[str, typer.Option(metavar="B", help="Such as seat, lamp or door.")] = "none",
    solid: Annotated[bool, typer.Option("--solid/--not-solid", help="Whether it is in a walker's way.")] = True,
    replace: Annotated[bool, typer.Option("--replace", help="Take the place of the model of that name.")] = False,
    world: options.World = None,
    server: Server = None,
    player: Annotated[str | None, typer.Option(metavar="N", help=PLAYER_HELP)] = None,
    moved: options.Moved = False,
) -> None:
    """Add a model, or all those of a pack. It can be placed at once."""
    pack = bundles(file)  # a path that is wrong is refused before any world is opened or made
    if len(pack) > 1 and (name is not None or replace):
        raise Refused("invalid", f"{file} holds {len(pack)} models, and --name and --replace are for one.")
    settings: dict[str, Any] = {"price": price, "turn": turn, "credit": credit, "behaviour": behaviour, "solid": solid}

    async def run() -> None:
        async with in_no_zone(world, server, player, moved) as session:
            if len(pack) > 1:
                await _add_pack(session, pack, height, settings)
                return
            try:
                print(_added(await session.add_bundle(pack[0], name, height, replace=replace, **settings)))
            except Refused as refusal:
                if refusal.code == "name_taken":
                    remedy = "Choose another with --name, or add --replace if that is a model."
                    raise Refused(refusal.code, refusal.cause, remedy).about(file) from None
                raise refusal.about(file) from None

    asyncio.run(run())


@app.command("list")
def list_models(
    world: options.World = None, server: Server = None, player: Player = None, moved: options.Moved = False
) -> None:
    """Show each model, and who added it."""

    async def run() -> list[ModelInfo]:
        async with in_no_zone(world, server, player, moved) as session:
            return await session.models()

    print("\n".join(map(_described, asyncio.run(run()))) or "This world has no models.")


@app.command()
def remove(
    model: Annotated[str, typer.Argument(metavar="NAME")],
    world: options.World = None,
    server: Server = None,
    player: Player = None,
    moved: options.Moved = False,
) -> None:
    """Remove a model. Its items stay as placeholders, and come back when it does."""

    async def run() -> int:
        async with in_no_zone(world, server, player, moved) as session:
            return await session.remove_model(model)

    placed = asyncio.run(run())
    left = f" It leaves {counted(placed, 'placeholder')}, until it is added again." if placed else ""
    print(f"Removed {model}.{left}")


async def _add_pack(session: Session, pack: list[Bundle], height: float | None, settings: dict[str, Any]) -> None:
    failures = 0
    print(f"Importing {len(pack)} models.", flush=True)
    async for outcome in session.add_pack(pack, height, **settings):
        failures += isinstance(outcome, Refused)
        print(outcome if isinstance(outcome, Refused) else _added(outcome), flush=True)
    if failures:
        raise Refused("invalid", f"{failures} of the {len(pack)} models could not be added.")


def _added(model: ModelInfo) -> str:
    return f"Added {model.name}, {model.settings.height:.3g} m high, for {counted(model.settings.price, 'coin')}."


def _described(model: ModelInfo) -> str:
    settings, day = model.settings, datetime.fromtimestamp(model.added_at).astimezone().date()
    origin = "from the catalogue folder" if model.is_from_file else f"added by {model.adder} on {day}"
    size = f"{settings.height:.3g} m, {counted(settings.price, 'coin')}, {model.size / 1000:,.0f} kB"
    credit = f" Credit: {settings.credit}" if settings.credit else ""
    return f"{model.name}: {size}, {origin}.{credit}"
