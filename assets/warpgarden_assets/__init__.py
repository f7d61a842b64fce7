"""The files that ship with Warpgarden."""

import logging
from pathlib import Path

from .lookup import with_extension

logger = logging.getLogger(__name__)

FOLDER = Path(__file__).parent
STARTER_LAYOUTS = FOLDER / "layouts"
COURSE_LAYOUTS = STARTER_LAYOUTS / "courses"
EMOJI_FONT = FOLDER / "fonts" / "NotoEmoji.ttf"
EXAMPLE_LAYOUTS = STARTER_LAYOUTS / "examples"
SKIES = FOLDER / "skies"
SOUNDS = FOLDER / "sounds"
# Nunito at weight 680, with no ligatures. It is 7% larger, its lines are closer, and its family is named for us.
TEXT_FONT = FOLDER / "fonts" / "Nunito.ttf"


def read(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def catalogue_entries(*more_folders: Path) -> dict[str, bytes]:
    """The files of the built-in kinds, and of those in other folders, by path."""
    folders = (FOLDER / "catalogue", *more_folders)
    for path in (it for folder in more_folders for it in with_extension(folder, ".toml.txt")):  # Notepad's doing
        logger.warning("%s is not read. Take the .txt off its name.", path)
    return {str(path): path.read_bytes() for folder in folders for path in with_extension(folder, ".toml")}
