"""Layout files on the player's own machine."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from warpgarden_assets import EXAMPLE_LAYOUTS
from warpgarden_assets.lookup import in_any_case, with_extension
from warpgarden_shared.building import layout_file
from warpgarden_shared.building.layout_import import LoadReport
from warpgarden_shared.errors import Refused
from warpgarden_shared.file_names import refuse_devices

from ..saves import file_name, saves_folder


def folder() -> Path:
    return saves_folder() / "layouts"


def named(name: str) -> Path:
    """The file of `/save NAME`, in whatever case it has. It can never be outside the layouts folder."""
    return in_any_case(folder() / f"{file_name(stem(name), 'layout')}.json")


def to_read(name: str) -> Path:
    """The file of `/load NAME`: the player's own or, if they have none of that name, an example."""
    own = named(name)
    return own if own.exists() or not (example := in_any_case(EXAMPLE_LAYOUTS / own.name)).exists() else example


def stem(typed: str) -> str:
    """A layout's name without the extension, which may have been typed too."""
    return re.sub(r"(?i)\.json$", "", typed.strip())


def saved() -> list[Path]:
    return sorted(with_extension(folder(), ".json"), key=lambda path: path.name.casefold())


def examples() -> list[Path]:
    """Those that come with the game, unless the player has a layout of the same name."""
    taken = {path.name.casefold() for path in saved()}
    return [path for path in with_extension(EXAMPLE_LAYOUTS, ".json") if path.name not in taken]


@contextmanager
def about(path: Path) -> Iterator[None]:
    """Name the file in any refusal."""
    try:
        yield
    except Refused as refusal:
        raise refusal.about(path) from None


def read(path: Path) -> layout_file.Layout:
    data = read_bytes(path)
    with about(path):
        return layout_file.parse(data)


def read_bytes(path: Path) -> bytes:
    """It stops one byte past the limit, which is enough for `parse` to refuse."""
    refuse_devices(*path.parts)
    try:
        with path.open("rb") as file:
            return file.read(layout_file.MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise Refused("not_found", f"There is no layout {path}.", "Check its name.") from None
    except OSError as error:
        raise Refused("storage", f"Cannot read {path}: {error.strerror}.", "Check the path.") from None


class LoadResult(tuple[Any, ...]):
    """A `LoadReport` for scripts. Some unpack its first six fields, so those that came later are only attributes."""

    _report: LoadReport

    def __new__(cls, report: LoadReport) -> Self:
        result = super().__new__(cls, report[:6])
        result._report = report
        return result

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self)["_report"], name)

    def __repr__(self) -> str:
        return repr(self._report)

    def __str__(self) -> str:
        return str(self._report)
