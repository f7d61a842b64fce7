"""What all the nodes of a cluster must agree on."""

import hashlib
import json
from collections.abc import Iterator

from warpgarden_shared.errors import Refused

from ..config import WorldConfig
from ..folder import WorldFolder
from ..store.opening import NodeTerms

# Raise it when nodes of this version and of the last could no longer share a world: when a message between nodes
# changes other than by a trailing field with a default, or when a rule or a built-in kind does.
NODE_PROTOCOL = 1

_OWN_TABLES = {"network", "backups", "cluster"}  # of world.toml, in which nodes may differ


def terms_of(config: WorldConfig, folder: WorldFolder) -> NodeTerms | None:
    """None for a lone server."""
    cluster = config.cluster
    if cluster.nats_url is None:
        return None
    if cluster.database_url is None:
        raise Refused("invalid", "A cluster needs PostgreSQL as well as NATS.", "Set cluster.database in world.toml.")
    shared = config.model_dump(mode="json", exclude=_OWN_TABLES) | {"cluster": {"lease_seconds": cluster.lease_seconds}}
    settings = {"the version of the nodes' protocol": str(NODE_PROTOCOL)}
    settings |= {f"world.toml's {key}": value for key, value in _flattened(shared | {"spawn": config.spawn_zone})}
    for path in sorted(it for it in folder.catalogue.rglob("*") if it.is_file() and not it.name.startswith(".")):
        digest = hashlib.sha256(path.read_bytes()).hexdigest()[:8]
        settings[f"the SHA-256 of {path.relative_to(folder.path).as_posix()}"] = digest
    return NodeTerms(settings, cluster.lease_seconds)


def _flattened(table: dict[str, object], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, json.dumps(value, ensure_ascii=False)
