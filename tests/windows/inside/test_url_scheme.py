"""Registering links, checked by opening one as Windows does."""

import os
import shutil
import subprocess
import sys
import winreg

import pytest
from pip._vendor.distlib.scripts import ScriptMaker  # it makes an .exe with no compiler

from tests.processes import wait_for
from warpgarden_client.window import url_scheme

KEY, LINK = r"Software\Classes\warpgarden", "warpgarden://abc/d?e=f&g"


@pytest.mark.parametrize("folder", ["games", "Zoë's games, 100% fun & %1 more"])
def test_a_link_opens_the_program_until_it_is_unregistered(tmp_path, monkeypatch, folder):
    record = tmp_path / "ran"
    script = f"#!python\nimport sys\nprint(*sys.argv[1:], sep='\\n', file=open({str(record)!a}, 'w'), flush=True)"
    (tmp_path / "Warpgarden.py").write_text(script)
    (program,) = ScriptMaker(str(tmp_path), str(tmp_path / folder)).make("Warpgarden.py")
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", program)

    assert url_scheme.is_available() and not url_scheme.is_registered()
    url_scheme.register()
    try:
        assert url_scheme.is_registered()
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, KEY) as key:
            assert winreg.QueryValueEx(key, "URL Protocol") == ("", winreg.REG_SZ)
        # Windows shows a user's classes among everyone's, where links are looked up. Wine 8 does not.
        subprocess.run(["reg", "copy", rf"HKCU\{KEY}", r"HKCR\warpgarden", "/s", "/f"], check=True)
        os.startfile(LINK)
        assert wait_for(lambda: record.exists() and record.read_text()).splitlines() == [LINK]
        monkeypatch.setattr(sys, "executable", shutil.copyfile(program, tmp_path / "Moved.exe"))
        assert not url_scheme.is_registered()
    finally:
        url_scheme.unregister()
        subprocess.run(["reg", "delete", r"HKCR\warpgarden", "/f"], check=False)
    url_scheme.unregister()
    with pytest.raises(FileNotFoundError):
        winreg.OpenKey(winreg.HKEY_CURRENT_USER, KEY)
