"""Telling someone with no terminal why the game has stopped. The system draws it, since OpenGL may be the cause."""

import ctypes
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

TITLE = "Warpgarden"
MAX_CHARACTERS = 1000
MB_ICONERROR, MB_SETFOREGROUND = 0x10, 0x10000


def show_failure(words: str, log: Path | None) -> None:
    # The words may quote a link, so they come after our own, and are never read as an option.
    text = f"Warpgarden has stopped.\n\n{words[:MAX_CHARACTERS]}" + (f"\n\nIts log is {log}" if log else "")
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, TITLE, MB_ICONERROR | MB_SETFOREGROUND)
    elif sys.platform == "darwin":
        script = f'on run words_\ndisplay alert "{TITLE}" message (item 1 of words_) as critical\nend run'
        subprocess.run(["/usr/bin/osascript", "-e", script, text], check=False)
    else:
        _show_on_linux(text, log)


def _show_on_linux(text: str, log: Path | None) -> None:
    wrapped = "\n".join(textwrap.fill(line, 90) for line in text.splitlines())
    plain = text.replace("<", "‹")  # for those that would take it as markup
    commands = [
        ["zenity", "--error", "--no-markup", "--title", TITLE, "--text", text],
        ["kdialog", "--title", TITLE, "--error", plain],
        ["xmessage", "-center", "-title", TITLE, wrapped],
        ["notify-send", "--urgency", "critical", TITLE, plain],
        *([["xdg-open", str(log)]] if log else []),
    ]
    # The system's programs must not load the bundle's libraries.
    environment = {**os.environ, "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH_ORIG", "")}
    if command := next((it for it in commands if shutil.which(it[0])), None):
        subprocess.run(command, env=environment, check=False)
