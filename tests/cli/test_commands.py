import asyncio
import json
import signal
import socket
import sqlite3
import stat
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image
from pytest import approx

from tests.processes import environment, fail, hosting, run, succeed
from tests.worlds import names_in, until
from warpgarden_client import connect
from warpgarden_shared.geometry import ZERO

ROOT = Path(__file__).parents[2]


def layout(path, *names, **more):
    places = [{"name": name, "pos": {"x": 3 * number, "y": 0, "z": 5}} for number, name in enumerate(names)]
    path.write_text(json.dumps({"savePlace": places, **more}))
    return path


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
async def test_a_signal_ends_the_server_cleanly_and_tells_the_players(folder, number):
    with hosting(folder) as (server, address):
        assert stat.S_IMODE((folder / "console.json").stat().st_mode) == 0o600
        async with connect(address, name="ada") as ada:
            server.send_signal(number)
            assert await until(lambda: ada.interrupted) == "The server has stopped."
        assert server.wait() == 0
        assert "Traceback" not in server.stderr.read()
    assert not (folder / "console.json").exists()


async def test_commands_reach_the_running_server_and_leave_the_players_window_connected(folder, tmp_path):
    file = layout(tmp_path / "in.json", "chair")
    with hosting(folder) as (_, address):
        async with connect(address, name="ada") as ada:
            load = ("layout", "load", file, "--server", address, "--name", "ada", "--zone")
            await asyncio.to_thread(succeed, *load, "lab")
            assert "Only admins" in await asyncio.to_thread(fail, *load, "vault")
            assert await asyncio.to_thread(succeed, "console", "/who", "--world", folder) == "ada in lab\n"
            assert [(item.kind, item.owner) for item in ada.items.values()] == [("chair", "ada")]
        assert "is taken" in fail(*load, "lab", WARPGARDEN_SAVES=tmp_path / "another machine")
        assert "already running" in fail("host", "--world", folder, "--bind", "127.0.0.1", "--port", 0)
        assert succeed("console", "/op ada", "--world", folder) == "ada is an admin.\n"


def test_the_console_reads_lines_and_carries_on_after_a_refusal(folder):
    result = run("console", "--world", folder, input="/juggle\n\n/who\n")
    assert (result.returncode, result.stdout) == (1, "Nobody is playing.\n")
    assert "no command /juggle" in result.stderr


def test_layouts_load_merge_and_save_with_no_server_running(folder, tmp_path):
    where = ("--zone", "lab", "--world", folder)
    first, second = layout(tmp_path / "a.json", "chair", "Piano"), layout(tmp_path / "b.json", "chair", "harp")
    assert "placeholders: piano" in succeed("layout", "load", first, *where)
    assert "Dry run" in succeed("layout", "load", second, "--dry-run", *where)
    succeed("layout", "load", second, "--merge", "--rename", "harp=lamp", *where)
    succeed("layout", "save", tmp_path / "out.json", *where)
    assert names_in(tmp_path / "out.json") == ["chair", "Piano", "lamp"]


def test_check_prints_the_items_in_our_axes(tmp_path):
    file = layout(tmp_path / "a.json", "Chair(Clone)", "harp", surface={"kind": "planet", "radius": 5})
    first, second = json.loads(succeed("layout", "check", file, "--json"))["items"]
    tipped = approx([-(0.5**0.5), 0, 0, 0.5**0.5])
    assert first == {"kind": "chair", "known": True, "position": [0, 0, -5], "rotation": tipped}
    assert (second["kind"], second["known"]) == ("harp", False)


def test_check_names_repeats_and_ignored_keys(tmp_path):
    chair = {"name": "chair", "pos": {"x": 0, "y": 0, "z": 0}, "scale": 2}
    (file := tmp_path / "a.json").write_text(json.dumps({"savePlace": [chair, chair]}))
    printed = succeed("layout", "check", file)
    assert "holds 1 item. Left out 1 repeat" in printed and "mean nothing here: scale" in printed


def test_the_example_layout_loads_into_the_default_world():
    assert "0 already" in succeed(
        "layout", "load", ROOT / "assets/warpgarden_assets/layouts/examples/picnic.json", "--zone", "commons"
    )


def test_bad_input_gets_one_line_and_makes_no_world(tmp_path):
    new = ("--world", tmp_path / "new")
    (tmp_path / "cut.json").write_text('{"savePlace": [')
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert "--port" in fail("host", "--bind", "127.0.0.1", "--port", port, *new)
    assert "Cannot reach" in fail("layout", "save", tmp_path / "x", "--zone", "a", "--server", f"127.0.0.1:{port}")
    assert "cut.json" in fail("layout", "load", tmp_path / "cut.json", "--zone", "commons", *new)
    assert "no layout" in fail("layout", "check", tmp_path / "lost.json")
    assert "--size" in fail("screenshot", tmp_path / "x.png", "--size", "big", *new)
    assert "--eye" in fail("screenshot", tmp_path / "x.png", "--eye", "1,2", *new)
    assert [path.name for path in tmp_path.iterdir()] == ["cut.json"]


def test_a_broken_world_toml_gets_one_line(folder):
    (folder / "world.toml").write_text("spawn = \n")
    assert "line 1" in fail("host", "--world", folder, "--bind", "127.0.0.1", "--port", 0)
    assert [path.name for path in folder.iterdir()] == ["world.toml"]


def test_no_display_or_no_opengl_gets_one_line_and_makes_no_world(has_gl, tmp_path):
    assert "no display" in fail("play")
    assert "OpenGL 3.3" in fail("screenshot", tmp_path / "x.png", MESA_GL_VERSION_OVERRIDE="2.1")
    assert not list(tmp_path.iterdir())


def test_a_screenshot_shows_the_item_where_it_stands(has_gl, folder, tmp_path):
    def shot():
        aim = ("--eye", "0,2.5,3", "--look", "0,2.5,-5", "--size", "300x200")
        succeed("screenshot", tmp_path / "shot.png", "--zone", "lab", "--world", folder, *aim)
        with Image.open(tmp_path / "shot.png") as image:
            return image.copy()

    bare = shot()
    succeed("layout", "load", layout(tmp_path / "a.json", "rock", "tree"), "--zone", "lab", "--world", folder)
    planted = shot()
    # The crown is 3 m right, 1 m up and 8 m ahead, and a 60° view of 200 pixels has a focal length of 173.
    crown = (150 + round(173 * 3 / 8), 100 - round(173 / 8))
    red, green, blue = planted.getpixel(crown)
    assert planted.size == (300, 200)
    assert green > 1.3 * max(red, blue)
    assert planted.getpixel((300 - crown[0], crown[1])) == bare.getpixel((300 - crown[0], crown[1]))


def test_the_wheel_holds_the_assets_and_runs_outside_the_checkout(has_gl, tmp_path):
    compiler = tmp_path / "cc"  # optimising the core would take most of the time
    compiler.write_text('#!/bin/sh\nexec cc "$@" -O0\n')
    compiler.chmod(0o755)
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, env=environment(CC=compiler), check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    program = "import warpgarden_assets as a, warpgarden.main as m; print(a.FOLDER); m.main()"
    result = subprocess.run(
        [sys.executable, "-c", program, "screenshot", "shot.png"],
        cwd=tmp_path,
        env=environment(PYTHONPATH=tmp_path / "site"),
        capture_output=True,
        text=True,
    )
    assert result.stdout.startswith(str(tmp_path / "site")), result.stderr
    assert (tmp_path / "shot.png").exists()


def test_a_mistyped_world_is_named_and_never_overwrites_a_layout(tmp_path):
    kept = tmp_path / "kept.json"
    kept.write_text("my build")
    assert "no world" in fail("layout", "save", kept, "--zone", "commons", "--world", tmp_path / "typo")
    assert kept.read_text() == "my build" and not (tmp_path / "typo").exists()
    assert "one was made" in run("console", "/who", "--world", tmp_path / "typo").stderr


def test_a_console_command_needs_no_quotes_even_with_negative_numbers(folder):
    assert "Made ball" in succeed("console", "/prop", "lab", "ball", "-2", "1", "-3.5", "--world", folder)


@pytest.mark.parametrize(("text", "cause"), [("portal_depth = 99", "portal_depth"), ("portal_depth 3", "TOML")])
def test_bad_settings_are_refused_by_name(saves, text, cause):
    saves.mkdir()
    (saves / "settings.toml").write_text(text)
    assert cause in fail("screenshot", saves / "x.png")


async def test_bots_spread_over_the_zones_walk_and_report_their_means(folder):
    with hosting(folder) as (_, address):
        async with connect(address, name="ada") as ada:
            bots = ("bots", address, "--count", 4, "--seconds", 1.5, "--zones", "lab,vault", "--json")
            printed = asyncio.create_task(asyncio.to_thread(succeed, *bots))
            await until(
                lambda: sum(it.zone == "lab" and it.motion.velocity != ZERO for it in ada.players.values()) == 2
            )
            means = json.loads((await printed).splitlines()[-1])
        assert list(means) == ["bots", "snapshots_per_second", "bytes_per_second"] and means["bots"] == 4
        assert means["bytes_per_second"] > 11 * means["snapshots_per_second"] > 0
        assert "nowhere" in fail("bots", address, "--count", 2, "--seconds", 1, "--zones", "nowhere")
        assert "limits.per_address = 0" in fail("bots", address, "--count", 20, "--seconds", 1)


def test_the_console_gets_in_when_no_zone_can_be_read_and_still_saves_where_players_arrive(folder, saves):
    assert "Saved 0 items" in succeed("console", "/save empty", "--world", folder)
    with closing(sqlite3.connect(folder / "world.db")) as db, db:
        db.execute("UPDATE climates SET schedule = 'unreadable'")
    assert "is banned" in succeed("console", "/ban 192.0.2.1", "--world", folder)
