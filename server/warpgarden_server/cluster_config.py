"""The table `[cluster]` of world.toml. It may hold a password, and belongs to a machine rather than to a world."""

import os
import re

from pydantic import Field

from warpgarden_shared.config_model import ConfigModel

DATABASE_VARIABLE, NATS_VARIABLE = "WARPGARDEN_DATABASE", "WARPGARDEN_NATS"


class ClusterConfig(ConfigModel):
    database: str | None = Field(default=None, repr=False)
    nats: str | None = Field(default=None, repr=False)
    nats_authority: str | None = None  # a file of the certificates that NATS's own must be signed by
    lease_seconds: float = Field(default=5.0, ge=0.5, le=600)
    drain_seconds: float = Field(default=1.0, ge=0, le=10)  # between SIGTERM and closing the players' connections

    @property
    def database_url(self) -> str | None:
        """With none, the world is in its folder's SQLite file."""
        return os.environ.get(DATABASE_VARIABLE) or self.database or None

    @property
    def nats_url(self) -> str | None:
        """With none, the world has one server."""
        return os.environ.get(NATS_VARIABLE) or self.nats or None


def without_passwords(text: bytes) -> bytes:
    text = re.sub(rb"""((?:nats|tls)://)[^:/@\s"']+@""", rb"\1***@", text)  # a token
    text = re.sub(rb"""(://[^:/@\s"']*:).*@""", rb"\1***@", text)
    return re.sub(rb"""(?i)(password\s*=\s*["']?)[^&\s"']*""", rb"\1***", text)


def with_cluster(text: bytes, cluster: ClusterConfig) -> bytes:
    """A world.toml with that table in the place of its own, and with no password in its comments."""
    text = re.sub(rb"#.*(postgres|nats|tls://).*", lambda comment: without_passwords(comment[0]), text)
    table = cluster.model_dump(exclude_defaults=True)
    if b"cluster" not in text and not table:
        return text
    import tomlkit  # here, since it is slow to import

    try:
        document = tomlkit.parse(text.decode("utf-8-sig"))
        if document.pop("cluster", None) is not None:
            text = tomlkit.dumps(document).encode()
    except (ValueError, tomlkit.exceptions.TOMLKitError):
        text = without_passwords(text)
    return text + f"\n{tomlkit.dumps({'cluster': table})}".encode() if table else text
