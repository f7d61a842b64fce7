"""Writing a layout file without losing the one that it replaces."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from warpgarden_shared.building import layout_file
from warpgarden_shared.errors import Refused
from warpgarden_shared.text import counted

from ..saves import write_whole


class Backup(NamedTuple):
    path: Path
    items: int | None  # None if it cannot be read as a layout

    def __str__(self) -> str:
        size = "" if self.items is None else f", with {counted(self.items, 'item')},"
        return f"The earlier file{size} is kept as {self.path.name}."


def write_with_backup(path: Path, data: bytes) -> Backup | None:
    """A save that changes nothing makes no backup, so saving twice does not lose the earlier one."""
    try:
        earlier = path.read_bytes() if path.is_file() else data
    except OSError as error:
        cause = f"Cannot keep a copy of {path}: {error.strerror}."
        raise Refused("storage", cause, "Check its permissions, or choose another name.") from None
    backup = None
    if earlier != data:
        backup = Backup(path.with_name(f"{path.name}.bak"), _item_count(earlier))
        write_whole(backup.path, earlier)
    write_whole(path, data)
    return backup


def _item_count(data: bytes) -> int | None:
    with suppress(Refused):
        return len(layout_file.parse(data).entries)
    return None
