"""The table `[cluster]` of world.toml. It may hold a password, and belongs to a machine rather than to a world."""

import os
import re

from pydantic import Field

from warpgarden_shared.config_model import ConfigModel

DATABASE_VARIABLE = "WARPGARDEN_DATABASE"


class ClusterConfig(ConfigModel):
    database: str | None = Field(default=None, repr=False)

    @property
    def database_url(self) -> str | None:
        """With none, the world is in its folder's SQLite file."""
        return os.environ.get(DATABASE_VARIABLE) or self.database or None


def without_passwords(text: bytes) -> bytes:
    text = re.sub(rb"""(://[^:/@\s"']*:).*@""", rb"\1***@", text)
    return re.sub(rb"""(?i)(password\s*=\s*["']?)[^&\s"']*""", rb"\1***", text)


def with_cluster(text: bytes, cluster: ClusterConfig) -> bytes:
    """A world.toml with that table in the place of its own, and with no password in its comments."""
    text = re.sub(rb"#.*postgres.*", lambda comment: without_passwords(comment[0]), text)
    if b"cluster" not in text and not cluster.database:
        return text
    import tomlkit  # here, since it is slow to import

    try:
        document = tomlkit.parse(text.decode("utf-8-sig"))
        if document.pop("cluster", None) is not None:
            text = tomlkit.dumps(document).encode()
    except (ValueError, tomlkit.exceptions.TOMLKitError):
        text = without_passwords(text)
    return text + f"\n{tomlkit.dumps({'cluster': cluster.model_dump()})}".encode() if cluster.database else text
