import os
import shutil
import socket
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.e2e.desktop import Desktop, desktop
from tests.packaged.bundle import SYSTEM, UNDER_WINE, Friend, stop_wine

DIST = Path(__file__).parents[2] / "dist"


@pytest.fixture(scope="session")
def archive():
    if not SYSTEM or [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.exit("Run these with scripts/test-package, which gives them no route out.", returncode=2)
    archives = [it for it in DIST.glob(f"warpgarden-*-{SYSTEM}-*") if it.is_file()]
    if len(archives) != 1:
        pytest.exit(f"{DIST} should hold one archive for {SYSTEM}, and holds {len(archives)}.", returncode=2)
    return archives[0]


@pytest.fixture(scope="session")
def unpacked(archive, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("unpacked") / "Zoë's games, 100% fun"
    shutil.unpack_archive(archive, downloads)
    (folder,) = downloads.iterdir()
    if UNDER_WINE:  # Windows has these, and Wine's own fall short
        for name in ("ucrtbase.dll", "bcryptprimitives.dll"):
            assert not list(folder.rglob(name))
            shutil.copy(Path(os.environ["wine_home"], name), folder)  # noqa: SIM112
    yield folder
    shutil.rmtree(downloads)


@pytest.fixture
def bundle(unpacked):
    """The unpacked folder, in which no test may make the game change anything."""

    def files():
        return {it: it.stat().st_mtime_ns for it in unpacked.rglob("*")}

    before = files()
    yield unpacked
    assert files() == before


@pytest.fixture
def friend(bundle, tmp_path):
    """Makes a `Friend` of that name."""
    with ExitStack() as stack:
        shared = stack.enter_context(desktop()) if UNDER_WINE else None  # Wine keeps to the first display that it meets

        def friend(name, *, has_screen=True):
            screen = None
            if has_screen:
                screen = Desktop(shared.display) if shared else stack.enter_context(desktop())
            return Friend(bundle, tmp_path / name, screen)

        yield friend
        if UNDER_WINE:
            stop_wine()
