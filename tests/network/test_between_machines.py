"""Invitations and announcements between machines, each a network namespace, by the real commands."""

import json
import signal
import subprocess
import sys

import pytest

from tests.invitations import inviting, is_running, tunnels_of
from tests.machines import HOST_INSIDE, ROUTER_OUTSIDE, across_a_router, two_on_a_wire
from tests.processes import PATIENCE, started, succeed, wait_for
from tests.worlds import configure
from warpgarden_shared.protocol.invitation_link import link_in

pytestmark = pytest.mark.usefixtures("has_machines")

SECRET = "a secret that must not be seen on the wire"
VISIT = f"""
import asyncio, sys
from warpgarden_client import Disconnected, Refused, connect
from warpgarden_network import dial

async def visit(address, name):
    async with connect(address, name=name, secret={SECRET!r}, reconnect=False) as me:
        await me.say("whispered words")
        await me.place("chair", (3 + len(me.items), 0, 3))
        print(me.welcome.world, flush=True)
        await asyncio.to_thread(sys.stdin.read)
        print(me.ended)

dial.DIAL_SECONDS = 4
try:
    asyncio.run(visit(*sys.argv[1:]))
except (Disconnected, Refused) as error:
    print(error)
"""


def visit(machine, address, name="bobbin"):
    """The world's name, or why it could not be joined."""
    return machine.do(sys.executable, "-c", VISIT, address, name, input="").splitlines()[0]


def staying(machine, address, name="bobbin"):
    """A guest's process, which leaves when its input ends."""
    pipe = subprocess.PIPE
    return machine.running(sys.executable, "-c", VISIT, address, name, stdin=pipe, stdout=pipe, text=True)


def captured(machine, file, during):
    command = ["tcpdump", "-i", "eth0", "--immediate-mode", "-Z", "root", "-w", file]
    with machine.running(*command, stderr=subprocess.PIPE) as capture:
        assert b"listening" in capture.stderr.readline()
        during()
        capture.terminate()
        capture.wait(PATIENCE)
    return file.read_bytes()


def test_on_one_wire_nothing_readable_crosses_it_and_an_ip_address_can_be_banned(folder, tmp_path):
    configure(folder, 'name = "Readable garden"')  # with the public relays, which do not answer here
    with two_on_a_wire() as (host, friend), inviting(folder, on=host) as (server, link):
        assert "works only on the host's network" in next(line for line in server.stderr if "link" in line)
        words = [b"Readable garden", b"whispered words", b"bobbin", b"chair", b"HTTP/1.1 101"]
        plain = captured(friend, tmp_path / "plain", lambda: visit(friend, HOST_INSIDE))
        assert all(word in plain for word in words)
        tunnelled = captured(friend, tmp_path / "tunnelled", lambda: visit(friend, link))
        token = link_in(link).token
        assert len(tunnelled) > len(plain) / 2
        assert not any(word in tunnelled for word in (*words, SECRET.encode(), token, token.hex().encode()))

        with staying(friend, link) as guest:
            guest.stdout.readline()
            succeed("console", "--world", folder, "/ban 192.168.1.30", on=host)
            assert "banned" in guest.communicate(timeout=PATIENCE)[0]
        assert "banned" in visit(friend, link, "eve")


def test_a_friend_outside_reaches_a_host_behind_a_router_also_after_a_restart(folder, tmp_path):
    configure(folder, "network.relays = []")
    with across_a_router(tmp_path) as (host, friend):
        with inviting(folder, "--bind", "127.0.0.1", on=host) as (server, link):
            assert link_in(link).ticket.addresses[0].startswith(ROUTER_OUTSIDE)
            with staying(friend, link) as guest:
                assert guest.stdout.readline() == "Warpgarden\n"
                assert "bobbin is connected directly" in succeed("console", "--world", folder, "/invitation", on=host)
                (tunnel,) = tunnels_of(server.pid)
                server.send_signal(signal.SIGINT)
                assert server.wait(PATIENCE) == 0 and not is_running(tunnel)
                assert "The server has stopped" in guest.communicate(timeout=PATIENCE)[0]
        with inviting(folder, "--bind", "127.0.0.1", on=host) as (server, _):
            assert visit(friend, f'"{link}"', "cy") == "Warpgarden"
            (tunnel,) = tunnels_of(server.pid)
            server.kill()
            wait_for(lambda: not is_running(tunnel))


def test_behind_a_router_that_maps_no_port_the_host_is_warned_and_the_friend_is_told(folder, tmp_path):
    configure(folder, "network.relays = []")
    with across_a_router(tmp_path, protocols=()) as (host, friend), inviting(folder, on=host) as (_, link):
        assert "only on the host's network" in succeed("console", "--world", folder, "/invitation", on=host)
        assert "host is offline" in visit(friend, link)


def test_find_lists_the_worlds_that_announce_themselves_with_their_players(folder, tmp_path):
    configure(folder, 'name = "Zoë\'s 庭"\nnetwork.announce = true')
    with (
        two_on_a_wire() as (host, friend),
        started("host", "--world", folder, on=host) as server,
        started("host", "--world", tmp_path / "quiet", "--port", 7471, on=host) as quiet,
    ):
        assert [it.stdout.readline() for it in (server, quiet)] == [f"ws://127.0.0.1:{it}\n" for it in (7470, 7471)]

        def found(players):
            world = {"name": "Zoë's 庭", "address": f"ws://{HOST_INSIDE}:7470", "players": players}
            return json.loads(succeed("find", "--json", "--seconds", 1, on=friend)) == [world]

        wait_for(lambda: found(0))
        with staying(friend, f"http://{HOST_INSIDE}:7470/"):
            wait_for(lambda: found(1))
            assert succeed("find", on=host) == f"ws://{HOST_INSIDE}:7470  Zoë's 庭 (1 player)\n"
        server.terminate()
        assert server.wait(PATIENCE) == 0 and "Traceback" not in server.stderr.read()
        assert succeed("find", "--seconds", 0.5, on=friend) == ""


def test_a_server_has_no_udp_socket_until_it_is_asked_to_invite_or_announce(folder):
    with two_on_a_wire() as (host, friend), started("host", "--world", folder, on=host) as server:
        server.stdout.readline()
        visit(friend, HOST_INSIDE)
        assert host.do("ss", "--udp", "--all", "--no-header") == "" and not tunnels_of(server.pid)
