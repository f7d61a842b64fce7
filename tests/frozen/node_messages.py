"""The messages between a cluster's nodes, as they were when `NODE_PROTOCOL` got its number.

`python -m tests.frozen.node_messages` records them. It refuses a break until that number has been raised.
"""

import asyncio
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_type_hints

from tests.frozen.declarations import breaks, declarations_of
from tests.frozen.record_protocol import as_text
from tests.nats_server import running_nats
from tests.postgres import running_postgres
from tests.worlds import configure
from warpgarden_server.cluster.keeper_messages import _TYPES
from warpgarden_server.cluster.terms import NODE_PROTOCOL
from warpgarden_server.folder import WorldFolder
from warpgarden_server.host import host
from warpgarden_server.messaging.link import Frame

RECORDING = Path(__file__).parent / "data/node_messages.json"


def declared(nodes):
    """Of a running node. Each is labelled as what a server sends, since its receiver may be the older of the two."""
    messages = {f"notification {name}": message for name, (message, _) in nodes._handlers.items()}
    for name, (request, service) in nodes._services.items():
        messages |= {f"notification {name}": request, f"result {name}": get_type_hints(service).get("return")}
    messages |= {f"notification packed {name}": it for name, it in _TYPES.items()} | {"notification frame": Frame}
    return declarations_of(dict(sorted(messages.items())), {"NODE_PROTOCOL": NODE_PROTOCOL})


def recorded():
    return json.loads(RECORDING.read_text(encoding="utf-8"))


async def declared_by_a_node(folder):
    async with host(WorldFolder(folder), "127.0.0.1", 0, briefly=True) as node:
        return declared(node.server.nodes)


def main():
    with running_postgres() as postgres, running_nats() as nats, TemporaryDirectory() as name:
        configure(Path(name), f'cluster = {{ database = "{postgres.new_database()}", nats = "{nats.url}" }}')
        now = asyncio.run(declared_by_a_node(Path(name)))
    if RECORDING.exists() and recorded()["names"] == now["names"] and (found := breaks(recorded(), now)):
        sys.exit("\n".join([*found, "Mend that, or raise NODE_PROTOCOL."]))
    RECORDING.write_text(as_text(now), encoding="utf-8")


if __name__ == "__main__":
    main()
