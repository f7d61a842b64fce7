import os
import zipfile
from pathlib import Path

import pytest

from tests.processes import fail, succeed


@pytest.fixture
def share(tmp_path):
    r"""A folder that Wine shows as \\nas\share."""
    link = Path(os.environ["WINEPREFIX"], "dosdevices/unc/nas/share")
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    (tmp_path / "share").mkdir()
    link.symlink_to(tmp_path / "share")
    yield tmp_path / "share"
    link.unlink()


def test_a_backup_and_a_world_may_be_on_a_network_share(folder, share):
    succeed("console", "/invite ada", "--world", folder)
    succeed("backup", r"\\nas\share\b #1.zip", "--world", folder)
    assert "world.db" in zipfile.ZipFile(share / "b #1.zip").namelist()
    succeed("restore", r"\\nas\share\b #1.zip", "--world", r"\\nas\share\world")
    assert "ada" in succeed("console", "/whois ada", "--world", r"\\nas\share\world")


@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["plain", "with a byte order mark"])
def test_pipes_carry_utf8(folder, mark):
    printed = succeed("console", "--world", folder, input=f"{mark}/invite Zoë\n/invite Зоя\n")
    assert "Zoë" in printed and "Зоя" in printed


def test_the_commands_take_no_device_for_a_file(folder):
    succeed("console", "/who", "--world", folder)
    assert "Windows keeps" in fail("backup", "nul", "--world", folder)
    assert "Windows keeps" in fail("console", "/who", "--world", folder.parent / "aux")
