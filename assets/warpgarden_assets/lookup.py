"""Finding files whatever the case of their names, as Windows and macOS do."""

from pathlib import Path


def with_extension(folder: Path, extension: str) -> list[Path]:
    """A folder's files of one type, in order. Hidden ones, such as macOS's `._NAME`, are left out."""
    return sorted(path for path in folder.glob("[!.]*") if path.name.lower().endswith(extension) and not path.is_dir())


def in_any_case(path: Path) -> Path:
    """The file with the closest spelling of that name, or the path itself if there is none."""
    alike = (it for it in path.parent.glob("*") if it.name.casefold() == path.name.casefold())
    return min(alike, key=lambda it: (it.name != path.name, it.stem != path.stem, it.name), default=path)
