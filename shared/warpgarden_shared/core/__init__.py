"""The rules that run for each player in each tick. The build compiles them with mypyc, and they also run as they are.

The compiled modules lie in a folder of their own, and count only if they were made from exactly these sources. So an
edit here takes effect at once, as plain Python, until the next build.
"""

import hashlib
import os
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

FOLDER = Path(__file__).parent
COMPILED = FOLDER / "compiled"
STAMP = "sources.sha256"


def fingerprint() -> str:
    """Of the sources, and of the kind of Python that they are compiled for."""
    sources = b"".join(path.read_bytes() for path in sorted(FOLDER.glob("*.py")))
    return hashlib.sha256(EXTENSION_SUFFIXES[0].encode() + sources).hexdigest()


def is_plain_wanted() -> bool:
    return os.environ.get("WARPGARDEN_PLAIN", "") not in ("", "0")


IS_COMPILED = not is_plain_wanted() and (COMPILED / STAMP).is_file() and (COMPILED / STAMP).read_text() == fingerprint()
if IS_COMPILED:
    __path__.insert(0, str(COMPILED))
BUILD = "compiled" if IS_COMPILED else "plain Python"
