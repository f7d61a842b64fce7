"""The server under bots, against Colyseus. The server has one core, and the bots another."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from tests.benchmarks.rig import (
    BOTS_CORE,
    SERVER_CORE,
    cpu_seconds,
    crowd,
    furnished,
    megabytes,
    pinned,
    serving,
    ticks,
    verdict,
    world_of,
)
from tests.released.source import unpacked

WARM_UP, WINDOW = 5, 10  # seconds
ROUNDS = 3  # by turns, since a shared machine's speed drifts
PEER = Path(__file__).parent / "colyseus"


class Load(NamedTuple):
    cpu: float  # µs for each player and second
    bytes: float
    snapshots: float
    megabytes: float = 0.0
    tick_mean: float = 0.0  # ms
    tick_p99: float = 0.0  # ms, as the upper edge of a bucket of /metrics

    def __str__(self):
        tick = f", tick {self.tick_mean:.1f} ms, p99 ≤ {self.tick_p99:g} ms" if self.tick_mean else ""
        return f"{self.cpu:,.0f} µs, {self.bytes:,.0f} B/s, {self.snapshots} snapshots/s, {self.megabytes:.0f} MB{tick}"


def measured(server, bots, count, address=None):
    time.sleep(WARM_UP)
    before, cpu, start = address and ticks(address), cpu_seconds(server.pid), time.perf_counter()
    time.sleep(WINDOW)
    cpu = (cpu_seconds(server.pid) - cpu) / (time.perf_counter() - start) / count * 1e6
    memory, tick = megabytes(server.pid), ()
    if address:
        counts = {key: value - before[key] for key, value in ticks(address).items()}
        total, count = counts.pop("sum"), counts.pop("count")
        tick = (1000 * total / count, 1000 * min(float(edge) for edge in counts if counts[edge] >= 0.99 * count))
    means = json.loads(bots.communicate()[0].splitlines()[-1])
    return Load(cpu, means["bytes_per_second"], means["snapshots_per_second"], memory, *tick)


def under_bots(server, address, count, planets, *options):
    with crowd(address, count, planets, WARM_UP + WINDOW + 1, *options) as bots:
        return measured(server, bots, count, address)


def ours(count, planets, *options, items=200, radius=30):
    with world_of(furnished(radius, items), planets) as folder, serving(folder) as (server, address):
        load = under_bots(server, address, count, planets, *options)
    print(
        f"     {count} bots{' '.join(['', *options])} on {planets} × {items} items, radius {radius}: {load}", flush=True
    )
    return load


def colyseus():
    version = shutil.which("node") and subprocess.check_output(["node", "--version"], text=True)
    if not version or int(version[1:].split(".")[0]) < 22:
        print("     Colyseus is left out: it needs Node 22 or later.")
        return None
    if not (PEER / "node_modules").exists():
        subprocess.run(["npm", "install", "--no-package-lock", "--silent"], cwd=PEER, check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    options = {"cwd": PEER, "stdout": subprocess.PIPE, "text": True}
    with pinned(SERVER_CORE):
        server = subprocess.Popen(["node", "server.mjs", port, "50"], **options)
    try:
        server.stdout.readline()
        with pinned(BOTS_CORE):
            bots = subprocess.Popen(["node", "bots.mjs", port, "300", str(WARM_UP + WINDOW + 6)], **options)
        time.sleep(5)  # its bots join
        load = measured(server, bots, 300)
    finally:
        server.kill()
    print(f"     Colyseus, 300 bots in rooms of 50: {load}", flush=True)
    return load


def middling(loads):
    return sorted(loads)[len(loads) // 2]


def against_colyseus(peer, load):
    verdict("CPU against Colyseus", f"{load.cpu / peer.cpu:.2f}×", "1.0×", load.cpu <= peer.cpu)
    verdict("Bytes against Colyseus", f"{load.bytes / peer.bytes:.2f}×", "0.35×", load.bytes <= 0.35 * peer.bytes)


def with_environment(label, **environment):
    print(f"     {label}:")
    with patch.dict(os.environ, environment):
        return ours(300, 6)


def plain_against_the_release():
    with tempfile.TemporaryDirectory() as folder:
        release = unpacked(Path(folder), "assets", "cli", "client", "server", "shared")
        rounds = (
            (
                with_environment("Plain Python", WARPGARDEN_PLAIN="1"),
                with_environment("The release", PYTHONPATH=release),
            )
            for _ in range(ROUNDS)
        )
        plain, released = map(middling, zip(*rounds, strict=True))
    ratio = plain.cpu / released.cpu
    verdict("Plain Python against the first release", f"{ratio:.2f}×", "1.6×", ratio <= 1.6)


def main():
    peers, firsts = zip(*((colyseus(), ours(300, 6)) for _ in range(ROUNDS)), strict=True)
    first = middling(firsts)
    if peers[0]:
        against_colyseus(middling(peers), first)
    more = ours(800, 16)
    met = more.snapshots >= 29 and more.tick_p99 <= 33 and more.megabytes < 250
    verdict("800 bots", more, "29 snapshots/s, 33 ms, 250 MB", met)
    plain_against_the_release()
    packed = ours(300, 1)
    ratio = packed.cpu / first.cpu
    verdict(
        "One planet",
        f"{packed.bytes:,.0f} B/s, {ratio:.2f}×",
        "24,000 B/s, 1.3×",
        packed.bytes <= 24_000 and ratio <= 1.3,
    )
    still = ours(300, 6, "--still")
    ratios = (still.cpu / first.cpu, still.bytes / first.bytes)
    verdict("Standing still", "CPU {:.2f}×, bytes {:.3f}×".format(*ratios), "0.2×", max(ratios) <= 0.2)
    rounds = ([ours(100, 2, items=items, radius=100) for items in (500, 5000)] for _ in range(ROUNDS))
    few, many = map(middling, zip(*rounds, strict=True))
    verdict("5,000 items against 500", f"{many.cpu / few.cpu:.2f}×", "1.5×", many.cpu <= 1.5 * few.cpu)
