"""`bots`."""

import json
import sys
from typing import Annotated

import typer

from warpgarden_client.session.bots import run_bots
from warpgarden_shared.errors import Refused

from . import options
from .loop import run


def bots(
    address: options.Address,
    count: Annotated[int, typer.Option(metavar="N", min=1, max=10_000)],
    seconds: Annotated[float, typer.Option(metavar="S", min=0.1, max=10**6, help="Once all have joined.")],
    zones: Annotated[str, typer.Option(metavar="A,B", help="Spread them over these.")] = "",
    still: Annotated[bool, typer.Option("--still", help="Stand, instead of walking.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="End with the means as one line of JSON.")] = False,
) -> None:
    """Load a server with bots that walk without pause."""

    def joined() -> None:
        print(f"All {count} have joined.", file=sys.stderr, flush=True)

    names = [name.strip() for name in zones.split(",") if name.strip()]
    try:
        means, fewest = run(run_bots(address, count, seconds, names, still=still, joined=joined))
    except Refused as refusal:
        if refusal.code != "limit":
            raise
        raise Refused(
            "limit", refusal.cause, "For bots, the world's host sets limits.per_address = 0, and limits.players."
        ) from None
    words = f"Each got {means.snapshots_per_second:g} snapshots and {means.bytes_per_second:,.0f} bytes a second."
    print(f"The worst off got {fewest:g} snapshots a second.", file=sys.stderr)
    print(json.dumps(means._asdict()) if as_json else words)
