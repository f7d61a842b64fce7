"""Kills, pauses and cuts off the nodes and the services of a cluster while bots edit, and checks what it kept.

python -m tests.cluster.fault_run [FAULTS] [SEED]
"""

import asyncio
import signal
import sys
import tempfile
from collections import Counter
from contextlib import AsyncExitStack, closing
from itertools import count
from pathlib import Path
from random import Random
from time import monotonic

from tests.cluster.processes import running_nodes
from tests.cluster.workload import WORLD, ZONES, Builder, Juggler
from tests.fork_server import Forked
from tests.lines import Wire, balancer
from tests.nats_server import running_nats
from tests.postgres import running_postgres
from tests.processes import PATIENCE
from tests.worlds import until
from warpgarden_client import Disconnected, Refused, connect
from warpgarden_server.folder import WorldFolder
from warpgarden_server.store.players import PlayerStore
from warpgarden_server.store.postgres.database import Postgres
from warpgarden_server.store.zones import ZoneStore

LEASE = 1.0  # seconds
BOTS = 6
SECRET = "s" * 32
# With how often each is chosen. A pause or a cut is as often shorter than a lease as longer.
FAULTS = {"kill": 3, "drain": 1, "pause": 5, "cut_postgres": 4, "cut_nats": 4, "restart_nats": 1, "crash_postgres": 1}


class Faults:
    def __init__(self, postgres, nats, nodes, wires):
        self.counts = Counter()
        self._postgres, self._nats, self._nodes, self._wires = postgres, nats, nodes, wires
        self._busy, self._services = set(), asyncio.Lock()

    async def make(self, plan):
        """Several of these may share one plan, so that faults overlap."""
        for name, first, seconds, breaks in plan:
            numbers = range(len(self._nodes))
            number = min((it for it in numbers if it not in self._busy), key=lambda it: (it - first) % len(numbers))
            self._busy.add(number)
            await getattr(self, f"_{name}")(number, seconds, breaks)
            await self._wait_for(self._nodes[number])
            self._busy.remove(number)
            self.counts[name] += 1
            if self.counts.total() % 100 == 0:
                print(f"{self.counts.total()} faults so far.", flush=True)
            await asyncio.sleep(LEASE / 4)

    async def _wait_for(self, node):
        async with asyncio.timeout(PATIENCE):
            while not node.is_ready:
                if node.process.poll() is not None:  # as a service manager would, if a service was away as it started
                    assert "Cannot " in node.log.splitlines()[-1] or "just now" in node.log.splitlines()[-1], node.log
                    node.start()
                await asyncio.sleep(0.05)

    async def _kill(self, number, seconds, breaks):
        (node := self._nodes[number]).kill()
        node.start()

    async def _drain(self, number, seconds, breaks):
        (node := self._nodes[number]).process.terminate()
        await until(lambda: node.process.poll() is not None)
        node.start()

    async def _pause(self, number, seconds, breaks):
        (process := self._nodes[number].process).send_signal(signal.SIGSTOP)
        await asyncio.sleep(seconds)
        process.send_signal(signal.SIGCONT)

    async def _cut_postgres(self, number, seconds, breaks):
        await self._wires[number][0].cut(seconds, breaks=breaks)

    async def _cut_nats(self, number, seconds, breaks):
        await self._wires[number][1].cut(seconds, breaks=breaks)

    async def _restart_nats(self, number, seconds, breaks):
        await self._restart(self._nats.stop, self._nats.start, seconds)

    async def _crash_postgres(self, number, seconds, breaks):
        await self._restart(self._postgres.crash, self._postgres.start, seconds)

    async def _restart(self, stop, start, seconds):
        async with self._services:
            await asyncio.to_thread(stop)
            await asyncio.sleep(seconds)
            await asyncio.to_thread(start)


def planned(names, seed):
    random = Random(seed)
    lengths = (0.05, 0.6 * LEASE), (1.1 * LEASE, 2.2 * LEASE)
    return iter(
        [(it, random.randrange(99), random.uniform(*random.choice(lengths)), random.random() < 0.6) for it in names]
    )


async def fault_run(folder, postgres, nats, names, seed, nodes=4, at_once=2):
    """Returns a line about what it did. It fails if anything is not as it was acknowledged."""
    (folder / "world.toml").write_text(f"cluster.lease_seconds = {LEASE}\n{WORLD}")
    url = postgres.new_database()
    async with AsyncExitStack() as stack:
        wires, services = zip(*[await _wired(stack, url, nats) for _ in range(nodes)], strict=True)
        nodes = await asyncio.to_thread(stack.enter_context, running_nodes(folder, services, Forked))
        turns = count()
        address = await stack.enter_async_context(balancer(lambda: nodes[next(turns) % len(nodes)].address, 0))
        builders = [Builder(it, folder, Random(seed + it)) for it in range(BOTS)]
        sessions = [await _join(stack, address, it.name, it.zone) for it in builders]
        juggler, admin = Juggler(), await _join(stack, address, "admin", ZONES[0])
        console = WorldFolder(nodes[0].folder).console_access()
        async with connect(console.address, name="console", secret=console.secret, avatar=False) as host:
            await host.command("/op admin")
        await juggler.open_loop(*sessions[:2])
        await _eventually(_check_zones_are_stored, url, builders)  # a kill may lose a change of zone that is that new

        faults, plan, stop = Faults(postgres, nats, nodes, wires), planned(names, seed), asyncio.Event()
        async with asyncio.TaskGroup() as group:
            for builder, me in zip(builders, sessions, strict=True):
                group.create_task(builder.build(me, stop))
            group.create_task(juggler.juggle(admin, stop))
            await until(lambda: juggler.acknowledged)
            await asyncio.gather(*(faults.make(plan) for _ in range(at_once)))
            before = [it.acknowledged for it in builders]
            await until(lambda: all(it.acknowledged > count + 3 for it, count in zip(builders, before, strict=True)))
            stop.set()

        await _eventually(_check, url, nodes, builders, sessions, juggler)
        assert [line for it in nodes for line in it.log.splitlines() if "Traceback" in line] == []
    edits = [sum(it.acknowledged for it in builders), sum(it.refused for it in builders)]
    return (
        f"{faults.counts.total()} faults ({', '.join(f'{n} {name}' for name, n in faults.counts.most_common())}); "
        f"{edits[0]} edits acknowledged, {edits[1]} refused and {sum(len(it.doubts) for it in builders)} in doubt; "
        f"{len(juggler.acknowledged)} props acknowledged."
    )


async def _wired(stack, url, nats):
    """A node's two wires, and the URLs that lead through them."""
    sockets = url.rpartition("=")[2]
    own = stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp"))
    to_postgres = Wire(lambda: asyncio.open_unix_connection(f"{sockets}/.s.PGSQL.5432"))
    to_nats = Wire(lambda: asyncio.open_connection("127.0.0.1", nats.port))
    stack.callback((await asyncio.start_unix_server(to_postgres.relay, f"{own}/.s.PGSQL.5432")).close)
    stack.callback((listener := await asyncio.start_server(to_nats.relay, "127.0.0.1", 0)).close)
    port = listener.sockets[0].getsockname()[1]
    return (to_postgres, to_nats), (url.replace(sockets, own), nats.url.replace(str(nats.port), str(port)))


async def _join(stack, address, name, zone, **options):
    me = await stack.enter_async_context(connect(address, name=name, secret=SECRET, **options))
    await me.command(f"/visit {zone}")
    return me


async def _eventually(check, *arguments):
    """Nodes may still be starting anew after the last fault."""
    deadline = monotonic() + PATIENCE
    while True:
        try:
            return await check(*arguments)
        except (AssertionError, Disconnected, Refused):
            if monotonic() > deadline:
                raise
            await asyncio.sleep(LEASE)


async def _check_zones_are_stored(url, builders):
    with closing(Postgres(url)) as database:
        for builder in builders:
            position = PlayerStore(database).account(builder.name).position
            assert position and position.zone == builder.zone


async def _check(url, nodes, builders, sessions, juggler):
    """The store against the acknowledgements, and then each client's and each node's copy against the store."""
    for me in sessions[:2]:
        await me.clear_portals()
    with closing(Postgres(url)) as database:
        stored = {zone: set(ZoneStore(database).items(zone)) for zone in ZONES}
        coins = PlayerStore(database).balances(it.name for it in builders)

    def check_items(me):
        shown = {(it.id, it.kind, it.position) for it in me.items.values() if it.zone == me.zone}
        assert shown == {(it.id, it.kind, it.position) for it in stored[me.zone]}, f"{me.name} has {me.zone} wrong"

    for builder, me in zip(builders, sessions, strict=True):
        builder.check(stored[builder.zone], coins[builder.name])
        await me.call("ping")
        check_items(me)
        assert me.coins == coins[builder.name], f"{me.name} is shown the wrong coins"
        others = {it.name for it in builders if it.zone == me.zone and it is not builder}
        assert me.players.keys() - {"admin"} == others
    for node in nodes:
        async with AsyncExitStack() as stack:
            watcher, props = await _join(stack, node.address, "watcher", ZONES[0], avatar=False), []
            for zone in ZONES:
                await watcher.command(f"/visit {zone}")
                await asyncio.sleep(0.1)
                check_items(watcher)
                props += [it.id for it in watcher.props.values() if it.zone == zone]
            juggler.check(props)


if __name__ == "__main__":
    total, seed = int(sys.argv[1]) if sys.argv[1:] else 1000, int(sys.argv[2]) if sys.argv[2:] else 1
    names = Random(seed).choices(list(FAULTS), list(FAULTS.values()), k=total)
    print(f"The nodes' logs are in {(folder := Path(tempfile.mkdtemp(prefix='fault-run-')))}.", flush=True)
    with running_postgres() as postgres, running_nats() as nats:
        print(asyncio.run(fault_run(folder, postgres, nats, names, seed)))
    print("No acknowledged edit or prop is lost, none is half done or there twice, and the coins add up.")
