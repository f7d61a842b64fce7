"""What all the nodes of a cluster must agree on."""

import hashlib
import json
from codecs import BOM_UTF8
from collections.abc import Iterator

import warpgarden_assets
from warpgarden_shared.errors import Refused

from ..config import WorldConfig
from ..folder import WorldFolder
from ..store.backup.restore import MEMBER
from ..store.opening import NodeTerms

# Raise it when nodes of this version and of the last could no longer share a world: when a message between nodes
# changes other than by a trailing field with a default, or when a rule does.
NODE_PROTOCOL = 1

_OWN_TABLES = {"network", "backups", "cluster"}  # of world.toml, in which nodes may differ
_TEXT_SUFFIXES = (".toml", ".gltf", ".obj", ".mtl")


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
    built_in = warpgarden_assets.catalogue_entries().values()
    settings["the checksum of the built-in kinds"] = _checksum(*sorted(map(_as_saved_anywhere, built_in)))
    for path in sorted(folder.catalogue.rglob("*")):
        if path.is_file() and MEMBER.fullmatch(name := path.relative_to(folder.path).as_posix()):
            data, is_text = path.read_bytes(), path.suffix.lower() in _TEXT_SUFFIXES
            settings[f"the checksum of {name}"] = _checksum(_as_saved_anywhere(data) if is_text else data)
    return NodeTerms(settings, cluster.lease_seconds)


def _as_saved_anywhere(text: bytes) -> bytes:
    """Without what Windows and git change as they save a file."""
    return b"\n".join(text.removeprefix(BOM_UTF8).splitlines())


def _checksum(*files: bytes) -> str:
    return hashlib.sha256(b"\0".join(files)).hexdigest()[:8]


def _flattened(table: dict[str, object], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, json.dumps(value, ensure_ascii=False)
