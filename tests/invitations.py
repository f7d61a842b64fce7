"""Invitations in tests. Whatever uses these needs the fixture `isolated`."""

import re
from contextlib import contextmanager
from pathlib import Path

from tests.processes import started

LINK = re.compile(r"warpgarden://\S+")


def link_in_reply(reply):
    return LINK.search(reply)[0]


def tunnels_of(pid):
    """The ids of a process's children that are tunnels."""
    children = (it for task in Path(f"/proc/{pid}/task").iterdir() for it in (task / "children").read_text().split())
    return [int(it) for it in children if b"warpgarden_network.tunnel" in Path(f"/proc/{it}/cmdline").read_bytes()]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@contextmanager
def inviting(folder, *arguments, on=None):
    """A server's process, and the link that it prints."""
    with started("host", "--invite", "--world", folder, *arguments, on=on) as process:
        link = next((line for line in process.stdout if not line.startswith("ws://")), None)
        assert link and LINK.fullmatch(link.removesuffix("\n")), process.stderr.read()
        yield process, link.strip()
