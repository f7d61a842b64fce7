"""Windows' own processes and window, driven by real keys."""

import math
import signal

from tests.e2e.watching import REPLACE_BUTTON, hue_pixels, joined, pixel_of, resting, save_shot, watching
from tests.processes import PATIENCE, hosting, succeed, wait_for


def kinds(watcher):
    return [item.kind for item in watcher.items.values()]


def test_host_join_build_save_load_back_up_and_restore(screen, folder, saves, tmp_path, still_camera):
    backup = tmp_path / "backup.zip"
    with hosting(folder) as (server, address), watching(address) as watcher:
        with screen.running("join", address, "--name", "ada"):
            screen.do("key", "b", "key", "5")
            screen.click(*pixel_of(-3, 0, -1))
            wait_for(lambda: kinds(watcher) == ["crate"])
            screen.do("key", "b")
            screen.enter("/save picnic")
            wait_for((saves / "layouts/picnic.json").exists)

            without_bob = hue_pixels(screen, "bob")
            with joined(address, "bob") as (bob, do):
                do(bob.walk(0.5))
                wait_for(lambda: hue_pixels(screen, "bob") > without_bob + 300)
                save_shot(screen, "windows-together")

            screen.press("b", "z", "b")
            wait_for(lambda: not kinds(watcher))
            screen.enter("/load picnic")
            wait_for(lambda: screen.click(*REPLACE_BUTTON) or kinds(watcher) == ["crate"])

            start = watcher.players["ada"].position
            screen.do("keydown", "w")
            wait_for(lambda: math.dist(watcher.players["ada"].position, start) > 1)
            screen.do("keyup", "w")
            resting(watcher, "ada")
        succeed("backup", backup, "--world", folder)
        server.send_signal(signal.SIGINT)  # Wine passes it on as Ctrl-C
        assert server.wait(PATIENCE) == 0

    succeed("restore", backup, "--world", tmp_path / "copy")
    with hosting(tmp_path / "copy") as (_, address), watching(address) as watcher:
        assert kinds(watcher) == ["crate"]


def test_play_hosts_a_world_and_leaves_no_server_behind_when_it_is_killed(screen, folder):
    with screen.running("play", "--world", folder, "--name", "ada") as game:
        assert (folder / "console.json").exists()
        game.kill()
        wait_for(lambda: not (folder / "console.json").exists())
