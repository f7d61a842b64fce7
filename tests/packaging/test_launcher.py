"""How the bundle's programs decide what to run, and where a failure goes."""

import runpy
import sys

import pytest

import launcher


@pytest.fixture
def dialogs(monkeypatch):
    shown = []
    monkeypatch.setattr(launcher, "show_failure", lambda words, log: shown.append((words, log)))
    return shown


@pytest.fixture
def launch(monkeypatch, dialogs):
    """Starts as one of the programs, with no standard streams. Returns the module that ran, and its arguments."""

    def launch(program, *arguments, does=lambda: None):
        ran = []
        with monkeypatch.context() as patch:
            patch.setattr(runpy, "run_module", lambda module, **_: (ran.extend([module, *sys.argv[1:]]), does()))
            patch.setattr(sys, "executable", f"/games/{program}")
            patch.setattr(sys, "argv", [program, *arguments])
            patch.setattr(sys, "stdout", None)
            patch.setattr(sys, "stderr", None)
            launcher.main()
        return ran

    return launch


@pytest.mark.parametrize("program", ["Warpgarden.exe", "warpgarden-cli"])
@pytest.mark.parametrize("module", ["warpgarden", "warpgarden_network.tunnel", "warpgarden_server.models.reading"])
def test_a_child_runs_its_module_and_keeps_its_own_streams(launch, saves, program, module):
    assert launch(program, "-P", "-m", module, "host", "--child") == [module, "host", "--child"]
    assert not saves.exists()


@pytest.mark.parametrize("rest", [["http.server"], ["warpgarden.main"], []])
def test_no_other_module_can_be_run(launch, rest):
    with pytest.raises(SystemExit, match="takes only"):
        launch("Warpgarden", "-P", "-m", *rest)


def test_a_link_that_breaks_out_of_its_quotes_is_still_the_first_argument(launch):
    arguments = ["warpgarden://a", "-P", "-m", "warpgarden_network.tunnel"]
    assert launch("Warpgarden.exe", *arguments) == ["warpgarden", *arguments]


def test_output_goes_to_a_log_that_does_not_grow_for_ever(launch, saves, dialogs):
    log = saves / "warpgarden.log"
    launch("Warpgarden.exe", does=lambda: print("Zoë"))
    launch("Warpgarden.exe", does=lambda: (print("again", file=sys.stderr), sys.exit(0)))
    assert (log.read_text("utf-8"), dialogs) == ("Zoë\nagain\n", [])
    log.write_bytes(b"x" * 2_000_000)
    launch("Warpgarden.exe", does=lambda: print("new"))
    assert log.read_text() == "new\n"


def fail_as_a_shader_does():
    raise BaseException("no main")


@pytest.mark.parametrize(
    ("fails", "words", "logged"),
    [
        (lambda: sys.exit("warpgarden: No OpenGL."), "No OpenGL.", "No OpenGL."),
        (lambda: 1 / 0, "ZeroDivisionError", "Traceback"),
        (fail_as_a_shader_does, "no main", "Traceback"),
        (lambda: sys.exit(2), "has failed", "has failed"),
    ],
)
def test_a_failure_is_shown_and_logged(launch, saves, dialogs, fails, words, logged):
    with pytest.raises(SystemExit, match="1"):
        launch("Warpgarden", does=fails)
    ((shown, log),) = dialogs
    assert words in shown and log == saves / "warpgarden.log" and logged in log.read_text()


def test_the_game_starts_though_its_log_cannot_be_written(launch, saves):
    (saves / "warpgarden.log").mkdir(parents=True)
    assert launch("Warpgarden", does=lambda: sys.stdout.write("lost")) == ["warpgarden"]


def test_the_console_program_fails_with_no_dialog(launch, saves, dialogs):
    with pytest.raises(SystemExit, match="No such world"):
        launch("WARPGARDEN-CLI.EXE", "console", does=lambda: sys.exit("No such world."))
    assert not dialogs and not saves.exists()
