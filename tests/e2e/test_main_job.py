"""Real processes and real windows, driven by real keys."""

import asyncio
import json
import math
import sqlite3
from contextlib import ExitStack, closing

import pytest
from pytest import approx

from tests.e2e.desktop import HEIGHT, WIDTH, desktop
from tests.e2e.watching import REPLACE_BUTTON, around, hue_pixels, pixel_of, resting, save_shot, watching
from tests.processes import PATIENCE, fail, hosting, succeed, wait_for
from warpgarden_client import connect
from warpgarden_server.folder import WorldFolder
from warpgarden_shared.geometry import FORWARD, Vec, xyz

pytestmark = pytest.mark.usefixtures("has_windows")


def built_by(watcher, name):
    return {item.kind: item for item in watcher.items.values() if item.owner == name}


def test_host_join_walk_round_build_save_restart_and_load(tmp_path, saves, still_camera):
    world = tmp_path / "world"
    with desktop() as ada, desktop() as bob:
        with hosting(world) as (server, address), watching(address) as watcher, ExitStack() as windows:
            succeed("console", "/time commons noon", "--world", world)
            planted = len(watcher.replica.zone.items)
            windows.enter_context(ada.running("join", address, "--name", "ada"))
            without_bob, without_ada = hue_pixels(ada, "bob"), hue_pixels(ada, "ada")
            bobs_game = windows.enter_context(bob.running("join", address, "--name", "bob"))
            wait_for(lambda: hue_pixels(ada, "bob") > without_bob + 300 and hue_pixels(bob, "ada") > without_ada / 4)
            bob.enter("race you round")
            wait_for(lambda: ("bob", "race you round") in watcher.chat)
            save_shot(ada, "1-together")

            ada.do("keydown", "Shift_L", "keydown", "w")
            wait_for(lambda: watcher.players["ada"].position[1] < -15)
            save_shot(ada, "2-south-pole")
            wait_for(lambda: watcher.players["ada"].position[1] > 0)
            ada.do("keyup", "Shift_L")
            wait_for(lambda: watcher.players["ada"].position[1] > 19.5)
            ada.do("keyup", "w")
            assert resting(watcher, "ada")[0] == approx(0, abs=0.01)

            ada.do("key", "b", "key", "2")
            ada.click(540, 420)
            wait_for(lambda: "table" in built_by(watcher, "ada"))
            ada.do("key", "1")
            ada.click(730, 440)
            wait_for(lambda: "chair" in built_by(watcher, "ada"))
            save_shot(ada, "3-building")
            save_shot(bob, "4-seen-by-the-other")
            built = built_by(watcher, "ada")
            ada.enter("/save picnic")
            wait_for((saves / "layouts" / "picnic.json").exists)

            banner = (WIDTH // 2 - 150, int(HEIGHT * 0.3) - 15)
            assert around(bob, *banner)[0] < 1.5 * around(bob, *banner)[1]
            server.terminate()
            assert server.wait(PATIENCE) == 0
            wait_for(lambda: (colour := around(bob, *banner))[0] > 1.5 * colour[1])
            save_shot(bob, "5-server-stopped")
            with hosting(world, address.rpartition(":")[2]):
                wait_for(lambda: not watcher.interrupted and len(watcher.players) == 2)
                wait_for(lambda: (colour := around(bob, *banner))[0] < 1.5 * colour[1])
                succeed("console", "/kick bob bedtime", "--world", world)
                save_shot(bob, "6-kicked")
                bob.do("key", "Escape")
                assert (bobs_game.wait(PATIENCE), bobs_game.stderr.read()) == (
                    1,
                    "warpgarden: An admin kicked you out: bedtime\n",
                )

        with hosting(world) as (_, address), watching(address) as watcher:
            assert built_by(watcher, "ada") == built
            (tmp_path / "empty.json").write_text(json.dumps({"savePlace": []}))
            succeed("layout", "load", tmp_path / "empty.json", "--zone", "commons", "--world", world)
            wait_for(lambda: not watcher.replica.zone.items)
            with ada.running("join", address, "--name", "ada"):
                ada.enter("/load picnic")
                wait_for(lambda: ada.click(*REPLACE_BUTTON) or watcher.replica.zone.items)
                ada.enter("done")
                wait_for(lambda: ("ada", "done") in watcher.chat and len(watcher.replica.zone.items) >= planted + 2)
                save_shot(ada, "6-loaded")
                assert len(watcher.replica.zone.items) == planted + 2
                for item in built.values():
                    assert any(math.dist(it.position, item.position) < 1e-4 for it in watcher.items.values())


def test_the_ghost_turns_and_tells_and_an_item_is_moved_and_deleted(folder, still_camera):
    left, right = pixel_of(-3, 0, -1), pixel_of(3, 0, -1)
    with (
        desktop() as ada,
        hosting(folder) as (_, address),
        watching(address) as watcher,
        ada.running("join", address, "--name", "ada"),
    ):
        wait_for(lambda: min(around(ada, left[0], left[1] - 15)) < 150)
        ada.do("key", "b", "key", "5", "mousemove", *left)
        wait_for(lambda: min(around(ada, left[0], left[1] - 15)) > 150)  # white over the brown floor
        save_shot(ada, "ghost-white")
        ada.do("click", "--repeat", 6, 4)
        ada.click(*left)
        crate = wait_for(lambda: built_by(watcher, "ada"))["crate"]
        assert xyz(crate.pose.rotation * FORWARD) == approx((-1, 0, 0), abs=1e-6)
        assert crate.position[0] < -2 and crate.position[1] == 0

        def is_red():
            red, green, _ = around(ada, *pixel_of(0.75, 0.5, -0.3))
            return red > 2 * green

        assert not is_red()
        ada.do("mousemove", *pixel_of(0.45, 0, -0.45))  # at her own feet
        wait_for(is_red)
        save_shot(ada, "ghost-red")

        ada.do("key", "q")
        ada.click(left[0], left[1] - 20)
        ada.click(*right)
        moved = wait_for(lambda: watcher.items[crate.id] != crate and watcher.items[crate.id])
        assert moved.position == approx((-crate.position[0], 0, crate.position[2]), abs=0.05)
        assert moved.rotation == approx(crate.rotation)
        ada.do("mousemove", right[0], right[1] - 20)
        save_shot(ada, "hover")
        wait_for(lambda: ada.do("key", "Delete") or not watcher.items)

        ada.do("mousemove", *left, "mousedown", 2, "mousemove", *right, "mouseup", 2, "key", "5")  # pulls the floor
        wait_for(lambda: ada.click(*right) or watcher.items)
        assert next(iter(watcher.items.values())).position == approx((-3, 0, -1), abs=0.5)


def test_keys_follow_the_camera_and_are_released_by_chat_and_by_losing_focus(folder):
    (folder / "world.toml").write_text("[zones.moon]\nradius = 200")
    with (
        desktop() as ada,
        hosting(folder) as (_, address),
        watching(address) as watcher,
        ada.running("join", address, "--name", "ada"),
    ):

        def walk_until(interrupt):
            start = watcher.players["ada"].position
            ada.do("keydown", "w")
            wait_for(lambda: math.dist(watcher.players["ada"].position, start) > 1)
            interrupt()
            end = resting(watcher, "ada")  # though W is still down
            ada.do("keyup", "w")
            return Vec(*end) - Vec(*start)

        assert walk_until(lambda: ada.do("key", "Return")).z < -1
        ada.do("key", "Escape")
        ada.do("mousemove", 300, 300, "mousedown", 3, "mousemove", 900, 300, "mouseup", 3)  # a quarter turn right
        ada.do("windowmove", ada.window, 10, 10, "mousemove", 0, 0)  # or keys would follow the pointer back in
        root = ada.do("search", "--maxdepth", 0, "--name", "").split()[0]
        assert walk_until(lambda: ada.do("windowfocus", root)).x > 1
        ada.do("windowfocus", "--sync", ada.window)
        assert walk_until(lambda: ada.do("keyup", "w")).x > 1


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_play_joins_as_admin_and_leaves_no_server_behind(folder, ending):
    with desktop() as ada, ada.running("play", "--world", folder, "--name", "ada") as game:
        assert succeed("console", "/who", "--world", folder) == "ada (admin) in lab\n"
        getattr(game, ending)()
        assert game.communicate(timeout=PATIENCE)[1] == ""
        wait_for(lambda: WorldFolder(folder).console_access() is None)


def test_the_window_asks_before_it_sends_a_secret_to_a_new_address(folder, saves):
    async def join_once(address):
        async with connect(address, name="ada"):
            pass

    with desktop() as ada, hosting(folder) as (_, address), watching(address) as watcher:
        asyncio.run(join_once(address))
        with closing(sqlite3.connect(saves / "secrets.db")) as secrets, secrets:
            secrets.execute("UPDATE places SET place = 'ws://garden.example:7470'")
        assert "--moved" in fail("layout", "save", saves / "x", "--zone", "lab", "--server", address, "--name", "ada")
        with ada.running("join", address, "--name", "ada", title="Warpgarden"):
            ada.do("sleep", 1)
            save_shot(ada, "moved")
            assert not watcher.players
            wait_for(lambda: ada.do("key", "y") or "ada" in watcher.players)


def test_a_window_that_cannot_join_says_why_in_one_line(folder, tmp_path):
    with desktop() as screen:
        env = {"DISPLAY": screen.display}
        with hosting(folder) as (_, address), watching(address):
            elsewhere = {"WARPGARDEN_SAVES": tmp_path / "elsewhere"}
            assert "is taken" in fail("join", address, "--name", "watcher", **env, **elsewhere)
            assert "OpenGL 3.3" in fail("join", address, **env, MESA_GL_VERSION_OVERRIDE="2.1")
        assert "Cannot reach" in fail("join", address, **env)
        (folder / "world.toml").write_text("spawn = 7")
        assert "world.toml: spawn" in fail("play", "--world", folder, **env)
