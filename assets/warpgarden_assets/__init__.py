"""The files that ship with Warpgarden."""

from pathlib import Path

FOLDER = Path(__file__).parent
STARTER_LAYOUTS = FOLDER / "layouts"
SKIES = FOLDER / "skies"
SOUNDS = FOLDER / "sounds"


def read(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def catalogue_entries(*more_folders: Path) -> dict[str, bytes]:
    """The files of the built-in kinds, and of those in other folders, by path."""
    folders = (FOLDER / "catalogue", *more_folders)
    return {str(path): path.read_bytes() for folder in folders for path in sorted(folder.glob("[!.]*.toml"))}
