"""What the benchmarks share: furnished worlds, and a server that is pinned to a core and watched."""

import os
import tempfile
import threading
import time
import urllib.request
from contextlib import ExitStack, contextmanager
from pathlib import Path
from random import Random

from prometheus_client.parser import text_string_to_metric_families

from tests.processes import hosting, started
from tests.scenes import applied, direction, planet
from warpgarden_shared.building import layout_file
from warpgarden_shared.geometry import turned, xyz, xyzw
from warpgarden_shared.zones.zone import Edit, Item

SERVER_CORE, BOTS_CORE = min(os.sched_getaffinity(0)), max(os.sched_getaffinity(0))
GARDEN = ["tree", "chair", "table", "lamp", "crate", "pine", "bush", "rock"]
OPEN_DOOR = 'limits = { players = 1000, per_address = 0 }\nnetwork.metrics = ["127.0.0.1"]\ncoins.start = 100000000\n'


def furnished(radius, count, kinds=GARDEN, keeping=lambda point: True):
    """A planet with items strewn evenly over it."""
    random, zone, items = Random(0), planet(radius), []
    while len(items) < count:
        if keeping(point := direction(random) * radius):
            rotation = zone.shape.upright(point) * turned(random.uniform(0, 360))
            items.append(Item(0, random.choice(kinds), "moon", xyz(point), xyzw(rotation)))
    return applied(zone, Edit(added=tuple(items)))


@contextmanager
def world_of(zone, planets=1, settings=""):
    """The folder of a world whose planets p0, p1… each start as that zone."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        os.environ["WARPGARDEN_SAVES"] = str(folder / "saves")
        (folder / "items.json").write_bytes(layout_file.dump(zone))
        table = f'{{ radius = {zone.shape.radius}, layout = "items.json", build = "everyone"{settings} }}'
        (folder / "world.toml").write_text(OPEN_DOOR + "".join(f"zones.p{it} = {table}\n" for it in range(planets)))
        yield folder


@contextmanager
def pinned(core):
    """Processes that start meanwhile stay on that core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {core})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


@contextmanager
def serving(folder):
    with ExitStack() as stack:
        with pinned(SERVER_CORE):
            server, address = stack.enter_context(hosting(folder))
        threading.Thread(target=server.stderr.read, daemon=True).start()  # or its log would fill the pipe
        yield server, address


@contextmanager
def crowd(address, count, planets, seconds, *options):
    """The process of that many bots, once all have joined. `planets` is how many, or their numbers."""
    zones = ",".join(f"p{it}" for it in (range(planets) if isinstance(planets, int) else planets))
    with ExitStack() as stack:
        with pinned(BOTS_CORE):
            arguments = (f"--count={count}", f"--seconds={seconds}", f"--zones={zones}", "--json", *options)
            bots = stack.enter_context(started("bots", address, *arguments))
        assert "joined" in (line := bots.stderr.readline()), line
        yield bots


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def ticks(address):
    """How many ticks so far took at most each number of seconds; and under "sum", how long all took."""
    page = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{address.replace('ws', 'http')}/metrics")
    families = {it.name: it for it in text_string_to_metric_families(page.read().decode())}
    samples = {
        it.labels.get("le") or it.name.split("_")[-1]: it.value for it in families["warpgarden_tick_seconds"].samples
    }
    return {key: value for key, value in samples.items() if key != "created"}


def verdict(what, figure, target, met):
    print(f"{'ok  ' if met else 'MISS'} {what}: {figure} (target: {target})", flush=True)


async def timed(work):
    start = time.perf_counter()
    await work
    return time.perf_counter() - start
