"""Finding and running the programs that a cluster needs, for `scripts/cluster` and for the tests."""

import os
import shutil
import socket
from pathlib import Path
from typing import Any


def program(name: str) -> str | None:
    """Debian keeps servers off an ordinary user's PATH."""
    return shutil.which(name) or shutil.which(name, path="/usr/sbin")


def postgres_programs() -> Path | None:
    """Their folder: the one on the PATH, or else Debian's newest."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


def missing_programs() -> list[str]:
    """By the names of Debian's packages."""
    found = {"postgresql": postgres_programs(), "nats-server": program("nats-server"), "haproxy": program("haproxy")}
    return [name for name, path in found.items() if not path]


def as_postgres(folder: Path) -> dict[str, Any]:
    """The options with which `subprocess` runs those programs in a folder. They refuse to run as root."""
    if os.geteuid() != 0:
        return {"cwd": folder}
    shutil.chown(folder, "nobody")
    return {"cwd": folder, "user": "nobody"}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def is_listening(port: int, host: str = "127.0.0.1") -> bool:
    try:
        socket.create_connection((host, port)).close()
    except OSError:
        return False
    return True
