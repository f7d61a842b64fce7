"""Runs PostgreSQL, NATS, some nodes and HAProxy on this machine, until Ctrl-C. One that ends is started again."""

import argparse
import os
import secrets
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import tomlkit
from services import as_postgres, free_port, is_listening, missing_programs, postgres_programs, program

from warpgarden_client.session.saves import saves_folder
from warpgarden_server.cluster_config import DATABASE_VARIABLE, NATS_VARIABLE
from warpgarden_server.config import DEFAULT_TEXT, read_config
from warpgarden_server.folder import AlreadyHosted, WorldFolder
from warpgarden_server.net.bind import listen, urls_of
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.requests import DEFAULT_PORT

BALANCER_SETTINGS = Path(__file__).parent.parent / "packaging/cluster/haproxy.cfg"
LOOPBACK, USER = "127.0.0.1", "garden"
LOOK_SECONDS = 0.1
RESTART_SECONDS = 1.0
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@dataclass
class Service:
    name: str
    command: Sequence[object]
    log: Path
    is_ready: Callable[[], bool]
    stop_signal: int = signal.SIGTERM
    options: dict[str, Any] = field(default_factory=dict)
    process: subprocess.Popen[bytes] = field(init=False)

    def start(self) -> None:
        """In a session of its own, so that Ctrl-C reaches only this script, which stops them in order."""
        with self.log.open("ab") as log:
            command = list(map(str, self.command))
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True, **self.options
            )

    def wait_until_ready(self) -> None:
        while not self.is_ready():
            if self.process.poll() is not None:
                last_line = self.log.read_text(errors="replace").strip().rpartition("\n")[2]
                raise Refused("invalid", f"{self.name} did not start: {last_line}", f"Its log is {self.log}.")
            time.sleep(LOOK_SECONDS)
        print(f"{self.name} runs as process {self.process.pid}.", file=sys.stderr)


def write_privately(path: Path, text: str) -> None:
    path.touch(mode=0o600)
    path.write_text(text, encoding="utf-8")


def password_of(folder: Path) -> str:
    if not (path := folder / "password").exists():
        write_privately(path, secrets.token_hex(16))
    return path.read_text()


def postgres(folder: Path, port: int, password: str, nodes: int) -> Service:
    programs, own = postgres_programs(), folder / "postgresql"
    assert programs
    own.mkdir(exist_ok=True)
    options = as_postgres(own)
    if not (own / "data/PG_VERSION").exists():
        write_privately(file := own / "password", password)
        shutil.chown(file, own.stat().st_uid)
        settings = ["--encoding=UTF8", "--locale=C", "--auth=scram-sha-256", f"--username={USER}", "--pwfile=password"]
        made = subprocess.run([programs / "initdb", *settings, "data"], capture_output=True, text=True, **options)
        file.unlink()
        if made.returncode:
            remedy = "Under root it runs as the user nobody, who must be able to reach the --folder."
            raise Refused("storage", f"PostgreSQL cannot set up {own}: {made.stderr.strip()}", remedy)
    command = [programs / "postgres", "-D", "data", "-k", "", "-h", LOOPBACK, "-p", port, "-N", 50 * (nodes + 1)]
    ask = [str(programs / "pg_isready"), "--quiet", "--host", LOOPBACK, "--port", str(port), "--username", USER]
    log = folder / "postgresql.log"
    return Service("PostgreSQL", command, log, lambda: subprocess.call(ask) == 0, signal.SIGINT, options)


def nats(folder: Path, port: int, password: str) -> Service:
    """Its password is in a file, since every user can read a command line."""
    settings = f'listen: "{LOOPBACK}:{port}"\nauthorization {{ user: {USER}, password: "{password}" }}\n'
    write_privately(file := folder / "nats.conf", settings)
    return Service("NATS", [program("nats-server"), "-c", file], folder / "nats.log", partial(is_listening, port))


def node(world: WorldFolder, number: int, port: int, cluster: dict[str, str]) -> Service:
    """Its folder gets the world's settings, kinds and layouts. Only the first node makes automatic backups."""
    own = WorldFolder(world.path / f"node-{number}")
    own.path.mkdir(exist_ok=True)
    shutil.rmtree(own.catalogue, ignore_errors=True)
    if world.catalogue.is_dir():
        shutil.copytree(world.catalogue, own.catalogue)
    for layout in world.path.glob("*.json"):
        shutil.copy(layout, own.path)
    config = tomlkit.parse(world.config.read_text(encoding="utf-8-sig")).unwrap()
    config["cluster"] = config.get("cluster", {}) | cluster
    network = config.setdefault("network", {})
    for key in ("proxies", "metrics"):
        network[key] = [*network.get(key, ()), LOOPBACK]
    if number > 1:
        config["backups"] = {"minutes": 0}
    write_privately(own.config, f"# It is written at each start. Change ../world.toml.\n\n{tomlkit.dumps(config)}")
    command = [sys.executable, "-P", "-m", "warpgarden", "host", "--world", own.path, "--bind", LOOPBACK]
    log = world.path / f"node-{number}.log"
    return Service(
        f"Node {number}, on port {port},", [*command, "--port", port], log, lambda: bool(own.console_access())
    )


def balancer(folder: Path, address: str, port: int, node_ports: Sequence[int]) -> Service:
    servers = "".join(f"    server node-{at} {LOOPBACK}:{it}\n" for at, it in enumerate(node_ports, 1))
    (file := folder / "haproxy.cfg").write_text(f"listen warpgarden\n    bind {address}:{port}\n{servers}")
    command = [program("haproxy"), "-db", "-f", BALANCER_SETTINGS, "-f", file]
    return Service("HAProxy", command, folder / "haproxy.log", partial(is_listening, port, address))


def stop(services: Sequence[Service]) -> None:
    for number in STOP_SIGNALS:  # or a second Ctrl-C would leave the rest running
        signal.signal(number, signal.SIG_IGN)
    started = [it for it in services if hasattr(it, "process")]
    for service in started:
        service.process.send_signal(service.stop_signal)
        service.process.send_signal(signal.SIGCONT)
    for service in started:
        service.process.wait()


def keep_running(services: Sequence[Service]) -> None:
    while True:
        time.sleep(RESTART_SECONDS)
        for service in services:
            if service.process.poll() is not None:
                service.start()
                print(f"{service.name} has ended, and starts again as process {service.process.pid}.", file=sys.stderr)


def run(world: WorldFolder, count: int, bind: str, port: int) -> None:
    if missing := " ".join(missing_programs()):
        remedy = f"Run `sudo apt-get install {missing}`, or put another build on the PATH, such as conda-forge's."
        raise Refused("not_found", f"These programs are missing: {missing}.", remedy)
    with listen(bind, port) as probe:
        urls, (address, port) = urls_of(probe), probe.getsockname()[:2]
    world.path.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        stack.enter_context(world.locked())
        if not world.config.exists():
            world.config.write_text(DEFAULT_TEXT, encoding="utf-8")
        read_config(world.config)
        print(f"The cluster's world.toml, its database and its logs are in {world.path}.", file=sys.stderr)
        password, ports = password_of(world.path), set[int]()
        while len(ports) < count + 2:
            ports |= {free_port()} - {port}
        database_port, nats_port, *node_ports = ports
        cluster = {
            "database": f"postgresql://{USER}:{password}@{LOOPBACK}:{database_port}/postgres",
            "nats": f"nats://{USER}:{password}@{LOOPBACK}:{nats_port}",
        }
        stages = [
            [postgres(world.path, database_port, password, count), nats(world.path, nats_port, password)],
            [node(world, number, it, cluster) for number, it in enumerate(node_ports, 1)],
            [balancer(world.path, address, port, node_ports)],
        ]
        for stage in stages:
            stack.callback(stop, stage)
            for service in stage:
                service.start()
            for service in stage:
                service.wait_until_ready()
        print("Ctrl-C stops them all. Players join at:", file=sys.stderr)
        print(*urls, sep="\n", flush=True)
        keep_running([service for stage in stages for service in stage])


def main() -> None:
    parser = argparse.ArgumentParser("scripts/cluster", description=__doc__)
    parser.add_argument("nodes", type=int, metavar="N", help="how many nodes")
    parser.add_argument("--folder", type=Path, help="where it keeps the world; by default saves/cluster")
    parser.add_argument("--bind", default=LOOPBACK, metavar="ADDR", help="where HAProxy listens; by default loopback")
    parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="HAProxy's port; 0 picks a free one")
    arguments = parser.parse_args()
    if arguments.nodes < 1 or not 0 <= arguments.port < 2**16:
        parser.error("N is at least 1, and a port is from 0 to 65535")
    for variable in (DATABASE_VARIABLE, NATS_VARIABLE):  # which may name a real world
        os.environ.pop(variable, None)
    for number in STOP_SIGNALS:
        signal.signal(number, signal.default_int_handler)
    folder = (arguments.folder or saves_folder() / "cluster").absolute()
    try:
        with suppress(KeyboardInterrupt):
            run(WorldFolder(folder), arguments.nodes, arguments.bind, arguments.port)
    except AlreadyHosted:
        sys.exit(f"A cluster is already running in {folder}. Stop it, or choose another --folder.")
    except (Refused, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
