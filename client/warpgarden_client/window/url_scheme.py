"""Making `warpgarden://` links open this program, for the current user only."""

import os
import re
import shlex
import sys
import sysconfig
from collections.abc import Iterator
from configparser import Error as ParseError
from configparser import RawConfigParser
from contextlib import contextmanager, suppress
from io import StringIO
from pathlib import Path

import platformdirs

from warpgarden_shared.errors import Refused

from ..session.saves import write_whole

SCHEME = "warpgarden"
_REGISTRY_KEY = rf"Software\Classes\{SCHEME}"
_COMMAND_KEY = rf"{_REGISTRY_KEY}\shell\open\command"
_MIME_TYPE, _ENTRY_NAME, _DEFAULTS = f"x-scheme-handler/{SCHEME}", f"{SCHEME}.desktop", "Default Applications"


def is_available() -> bool:
    """False with no program to name, and on macOS, where only an app can take links, and does so by itself."""
    return sys.platform in ("linux", "win32") and _program().is_file()


def is_registered() -> bool:
    """Whether links open this very program, at its present path."""
    try:
        return is_available() and _opens(_program())
    except (OSError, Refused):
        return False


def register() -> None:
    """Take the links over from any other copy. Raises `Refused`."""
    if not is_available():
        raise Refused("invalid", "This copy of Warpgarden cannot be made to open links.", "Paste them into Join.")
    with _refusing("Cannot make links open Warpgarden"):
        _register(_program())


def unregister() -> None:
    """Undo what any copy has registered, if one has. Raises `Refused`."""
    with _refusing("Cannot stop links from opening Warpgarden"):
        _unregister()


def _program() -> Path:
    """The bundle's program, or the command that pip, pipx or uv made."""
    if getattr(sys, "frozen", False):
        return Path(sys.executable)
    name = "warpgarden.exe" if sys.platform == "win32" else "warpgarden"
    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    commands = [Path(sysconfig.get_path("scripts", scheme), name) for scheme in schemes]
    return next(filter(Path.is_file, commands), commands[0])


@contextmanager
def _refusing(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise Refused("storage", f"{what}: {where}{error.strerror}.") from None


if sys.platform == "win32":
    import winreg

    def _opens(program: Path) -> bool:
        return winreg.QueryValue(winreg.HKEY_CURRENT_USER, _COMMAND_KEY) == _command(program)

    def _register(program: Path) -> None:
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _REGISTRY_KEY) as key:
            winreg.SetValueEx(key, "", 0, winreg.REG_SZ, "URL:Warpgarden invitation")
            winreg.SetValueEx(key, "URL Protocol", 0, winreg.REG_SZ, "")
        winreg.SetValue(winreg.HKEY_CURRENT_USER, _COMMAND_KEY, winreg.REG_SZ, _command(program))

    def _unregister() -> None:
        for below in (r"\shell\open\command", r"\shell\open", r"\shell", ""):
            with suppress(FileNotFoundError):
                winreg.DeleteKey(winreg.HKEY_CURRENT_USER, _REGISTRY_KEY + below)

    def _command(program: Path) -> str:
        return f'"{str(program).replace("%", "%%")}" "%1"'

else:

    def _opens(program: Path) -> bool:
        return _is_default(_associations()) and all(path.read_bytes() == data for path, data in _files(program).items())

    def _register(program: Path) -> None:
        associations = _associations()
        for path, data in _files(program).items():
            write_whole(path, data)
        associations.read_dict({_DEFAULTS: {_MIME_TYPE: _ENTRY_NAME}})
        _save(associations)

    def _unregister() -> None:
        if _is_default(associations := _associations()):
            associations.remove_option(_DEFAULTS, _MIME_TYPE)
            _save(associations)
        for path in _files(_program()):
            with suppress(FileNotFoundError):
                path.unlink()

    def _files(program: Path) -> dict[Path, bytes]:
        """The desktop entry, and the script that it runs.

        An entry cannot name just any program: `xdg-open` alone knows no quoting, and GLib finds none with a % in it.
        """
        data = platformdirs.user_data_path()
        script = data / SCHEME / "open-link.sh"
        lines = ["# Warpgarden wrote this. It runs when you open one of its links."]
        if saves := os.environ.get("WARPGARDEN_SAVES"):  # or a link would open the game without the player's secrets
            lines.append(f"export WARPGARDEN_SAVES={shlex.quote(str(Path(saves).absolute()))}")
        lines.append(f'exec {shlex.quote(str(program))} ${{1:+"$1"}}')
        entry = ["[Desktop Entry]", "Type=Application", "Name=Warpgarden", "NoDisplay=true"]
        entry += [f"Exec=/bin/sh {_exec_argument(str(script))} %u", f"MimeType={_MIME_TYPE};"]
        files = {script: lines, data / "applications" / _ENTRY_NAME: entry}
        return {path: os.fsencode("\n".join(text) + "\n") for path, text in files.items()}

    def _exec_argument(text: str) -> str:
        """Quoted as the Desktop Entry Specification says: as an argument, as a string, and against field codes."""
        if re.fullmatch(r"[\w/.+@-]+", text):
            return text
        quoted = '"' + re.sub(r'["`$\\]', r"\\\g<0>", text) + '"'
        return quoted.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")

    def _associations_file() -> Path:
        return platformdirs.user_config_path() / "mimeapps.list"

    def _associations() -> RawConfigParser:
        associations, path = RawConfigParser(delimiters="=", strict=False), _associations_file()
        associations.optionxform = str  # type: ignore[assignment, method-assign]
        try:
            associations.read_string(os.fsdecode(path.read_bytes()) if path.exists() else "")
        except ParseError:
            raise Refused("invalid", f"{path} is damaged, so it was left alone.", "Mend it, or remove it.") from None
        return associations

    def _is_default(associations: RawConfigParser) -> bool:
        return associations.get(_DEFAULTS, _MIME_TYPE, fallback="").partition(";")[0] == _ENTRY_NAME

    def _save(associations: RawConfigParser) -> None:
        associations.write(text := StringIO(), space_around_delimiters=False)
        write_whole(_associations_file(), os.fsencode(text.getvalue()))
