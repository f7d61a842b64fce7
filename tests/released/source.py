"""The source of the latest release, out of this repository's history."""

import shutil
import subprocess
import zipfile
from io import BytesIO
from os import pathsep
from pathlib import Path

from tests.conftest import require
from tests.processes import PATIENCE

RELEASE = "2a044bfb6bd8c30ead9abe0f16a690aa9b18e04b"


def unpacked(target, *folders):
    """Returns the PYTHONPATH that runs those folders of it."""
    require([] if shutil.which("git") else ["git"], "git")
    command = ["git", "archive", "--format=zip", RELEASE, *folders]
    archive = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, timeout=PATIENCE)
    require([f"commit {RELEASE}"] if archive.returncode else [], "git, and git fetch --unshallow")
    zipfile.ZipFile(BytesIO(archive.stdout)).extractall(target)
    return pathsep.join(str(target / it) for it in folders)
