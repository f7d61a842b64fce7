"""Registering links, checked by opening one as a Linux desktop does."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import require
from tests.processes import PATIENCE, wait_for
from warpgarden_client.window import url_scheme
from warpgarden_shared.errors import Refused

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are Linux's")
LINK = "warpgarden://abc/d%20e?f=$HOME&g='h'"
AWKWARD = "my \"games\" at 100% 'fun' $HOME `id` \\ a=b %u é"
OPENERS = {"xdg-open": ["xdg-open"], "gio": ["gio", "open"]}


@pytest.fixture
def home(tmp_path, monkeypatch):
    return move_home(monkeypatch, tmp_path / "home")


def move_home(monkeypatch, home):
    for name in [it for it in os.environ if it.startswith(("XDG_", "KDE_", "GNOME_", "DESKTOP_", "DBUS_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    return home


def become_program(monkeypatch, folder):
    """Run as a bundle whose program writes down its saves folder and its arguments. Returns that record's path."""
    folder.mkdir()
    program = folder / "Warpgarden"
    program.write_text('#!/bin/sh\nprintf "%s\\n" "$WARPGARDEN_SAVES" "$@" >"$0.draft"\nmv "$0.draft" "$0.ran"\n')
    program.chmod(0o755)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(program))
    return folder / "Warpgarden.ran"


def open_link(opener):
    require([] if shutil.which(opener) else [opener], "xdg-utils libglib2.0-bin")
    # xdg-open looks for a link's program only if there seems to be a display, and otherwise for a browser.
    env = {"HOME": os.environ["HOME"], "PATH": os.defpath, "WAYLAND_DISPLAY": "none", "BROWSER": "false"}
    env |= {"XDG_CURRENT_DESKTOP": "X-Generic", "LANG": "C.UTF-8"}
    return subprocess.run([*OPENERS[opener], LINK], env=env, capture_output=True, timeout=PATIENCE).returncode == 0


@pytest.mark.parametrize("opener", OPENERS)
def test_a_link_reaches_a_program_at_any_path_as_one_argument_until_it_is_unregistered(
    opener, home, tmp_path, saves, monkeypatch
):
    record = become_program(monkeypatch, tmp_path / AWKWARD)
    assert url_scheme.is_available() and not url_scheme.is_registered()
    url_scheme.register()
    assert url_scheme.is_registered() and open_link(opener)
    wait_for(record.exists)
    assert record.read_text().splitlines() == [str(saves), LINK]

    url_scheme.unregister()
    assert not url_scheme.is_registered() and not open_link(opener)
    assert [it.name for it in home.rglob("*") if it.is_file()] == ["mimeapps.list"]


def test_the_entry_is_quoted_for_any_home_folder(tmp_path, monkeypatch):
    move_home(monkeypatch, tmp_path / AWKWARD)
    record = become_program(monkeypatch, tmp_path / "game")
    url_scheme.register()
    assert open_link("gio")
    wait_for(record.exists)
    assert record.read_text().splitlines()[1:] == [LINK]


def test_other_programs_keep_their_associations(home, tmp_path, monkeypatch):
    become_program(monkeypatch, tmp_path / "game")
    theirs = "[Added Associations]\ntext/X-Odd=a%.desktop;\n\n[Default Applications]\ntext/html=b.desktop\n\n"
    associations = home / ".config" / "mimeapps.list"
    associations.parent.mkdir(parents=True)
    associations.write_text(theirs)
    url_scheme.register()
    assert set(theirs.splitlines()) < set(associations.read_text().splitlines())
    url_scheme.unregister()
    assert associations.read_text() == theirs

    url_scheme.register()
    associations.write_text(chosen := "[Default Applications]\nx-scheme-handler/warpgarden=other.desktop\n")
    assert not url_scheme.is_registered()
    url_scheme.unregister()
    assert associations.read_text() == chosen


def test_a_damaged_list_and_a_folder_that_cannot_be_written_are_refused(home, tmp_path, monkeypatch):
    become_program(monkeypatch, tmp_path / "game")
    associations = home / ".config" / "mimeapps.list"
    associations.parent.mkdir(parents=True)
    associations.write_text("nonsense")
    with pytest.raises(Refused, match=r"mimeapps\.list is damaged"):
        url_scheme.register()
    assert associations.read_text() == "nonsense" and not url_scheme.is_registered()

    associations.unlink()
    (home / ".local").touch()
    with pytest.raises(Refused, match="Cannot write"):
        url_scheme.register()
    assert not associations.exists()


def test_a_copy_at_another_path_is_not_the_registered_one(home, tmp_path, monkeypatch):
    become_program(monkeypatch, tmp_path / "old")
    url_scheme.register()
    become_program(monkeypatch, tmp_path / "new")
    assert not url_scheme.is_registered()
    url_scheme.register()
    assert url_scheme.is_registered()


def test_an_installed_copy_registers_its_command(home):
    url_scheme.register()
    script = home / ".local/share/warpgarden/open-link.sh"
    assert str(Path(sys.executable).with_name("warpgarden")) in script.read_text()
    assert "Tiny planets" in subprocess.check_output(["sh", script, "--help"], text=True, timeout=PATIENCE)


def test_macos_is_refused(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert not url_scheme.is_available() and not url_scheme.is_registered()
    with pytest.raises(Refused, match="cannot be made to open links"):
        url_scheme.register()
