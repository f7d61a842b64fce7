"""The files that ship with Warpgarden."""

from pathlib import Path

FOLDER = Path(__file__).parent
STARTER_LAYOUTS = FOLDER / "layouts"


def read(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def catalogue_entries() -> list[str]:
    return [path.read_text(encoding="utf-8") for path in (FOLDER / "catalogue").glob("*.toml")]
