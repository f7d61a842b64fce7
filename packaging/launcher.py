"""Where both of the bundle's programs start: the windowed one, and the one for a terminal."""

import os
import runpy
import sys
import traceback
from pathlib import Path

from failure_dialog import show_failure

WINDOWED_PROGRAM, CONSOLE_PROGRAM = "Warpgarden", "warpgarden-cli"
CHILD_MODULES = ("warpgarden", "warpgarden_network.tunnel", "warpgarden_server.models.reading")
LOG_NAME, MAX_LOG_BYTES = "warpgarden.log", 1_000_000


def main() -> None:
    program = Path(sys.executable)
    if sys.platform == "darwin":  # or each child would wait for a link as it starts, with an icon in the Dock
        sys.executable = str(program.with_name(CONSOLE_PROGRAM))
    # The game starts its children as it would on Python. A link comes as the first argument, so it never matches.
    if sys.argv[1:3] == ["-P", "-m"]:
        _run_child(*sys.argv[3:])
    elif program.stem.lower() == CONSOLE_PROGRAM or (sys.stderr and sys.stderr.isatty() and sys.platform != "win32"):
        _run("warpgarden")
    else:
        _run_without_terminal()


def _run(module: str) -> None:
    runpy.run_module(module, run_name="__main__", alter_sys=True)


def _run_child(module: str = "", *arguments: str) -> None:
    if module not in CHILD_MODULES:
        sys.exit(f"warpgarden: -m takes only {' or '.join(CHILD_MODULES)}.")
    sys.argv[1:] = arguments
    try:
        _run(module)
    except Exception:  # or Windows' windowed program would wait in a dialog, and its parent for it
        traceback.print_exc()
        sys.exit(1)


def _run_without_terminal() -> None:
    """Send the output to a log, and show a failure in a dialog."""
    log = None
    try:
        log = _start_log()
        _run("warpgarden")
        return
    except SystemExit as ending:
        if not ending.code:
            return
        words = ending.code.removeprefix("warpgarden: ") if isinstance(ending.code, str) else "Warpgarden has failed."
        print(words, file=sys.stderr)
    except BaseException as error:  # pyglet's ShaderException, which an old driver causes, is no Exception
        words = f"Warpgarden has failed, with {type(error).__name__}: {error}"
        if log:
            traceback.print_exc()
    show_failure(words, log)
    sys.exit(1)


def _start_log() -> Path | None:
    """Point both output streams at the log, or at nothing if it cannot be written. On Windows they start as None."""
    sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    import warpgarden.main  # noqa: F401  # first, since it sets numpy up
    from warpgarden_client.session.saves import saves_folder

    log = saves_folder() / LOG_NAME
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        if log.exists() and log.stat().st_size > MAX_LOG_BYTES:
            log.write_bytes(b"")
        # Appended to, since two copies may run at once.
        sys.stdout = sys.stderr = log.open("a", buffering=1, encoding="utf-8", errors="backslashreplace")
    except OSError:
        return None
    return log


if __name__ == "__main__":
    main()
