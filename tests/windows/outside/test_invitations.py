"""Windows' tunnel, and its guests."""

import json
import signal

from tests.e2e.watching import joined, save_shot
from tests.invitations import inviting, link_in_reply
from tests.processes import PATIENCE, started, succeed, wait_for
from tests.worlds import configure


def test_a_window_joins_a_server_by_its_link_and_ctrl_c_says_goodbye_through_the_tunnel(screen, folder):
    configure(folder, "network.relays = []")
    with (
        inviting(folder) as (server, link),
        screen.running("join", f"<{link}>", "--name", "ada"),
        joined(link, "bob") as (bob, _),
    ):
        screen.enter("hello from Windows")
        wait_for(lambda: ("ada", "hello from Windows") in bob.chat)
        server.send_signal(signal.SIGINT)
        assert server.wait(PATIENCE) == 0
        assert "stopped" in wait_for(lambda: bob.interrupted)


def test_a_window_invites_in_mid_game_and_its_tunnel_ends_with_it(screen, folder):
    configure(folder, "network.relays = []")
    with screen.running("play", "--world", folder, "--name", "ada") as game:
        screen.choose_in_menu("Invite friends")
        wait_for(lambda: "/invitation" in (folder / "admin.log").read_text())
        with joined(link_in_reply(succeed("console", "/invitation", "--world", folder)), "bob") as (bob, _):
            wait_for(lambda: "ada" in bob.players)
            save_shot(screen, "windows-invite")
            game.kill()
            wait_for(lambda: bob.interrupted and not (folder / "console.json").exists())


def test_find_lists_a_world_that_is_announced(folder):
    configure(folder, "network.announce = true")
    with started("host", "--world", folder, "--bind", "127.0.0.1") as server:
        server.stdout.readline()
        found = wait_for(lambda: json.loads(succeed("find", "--json")))
        assert found == [{"name": "Warpgarden", "address": "ws://127.0.0.1:7470", "players": 0}]
        server.send_signal(signal.SIGINT)
        assert server.wait(PATIENCE) == 0
