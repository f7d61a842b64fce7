"""A PostgreSQL of the tests' own, in a folder of its own, which listens only on a socket in that folder."""

import asyncio
import signal
import subprocess
import traceback
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.services import as_postgres, postgres_programs
from tests.processes import wait_for

PACKAGES = "postgresql"
USER, PASSWORD = "garden", "swordfish"

urls = {}  # of the worlds that --postgres or --nodes has put there, by their folders
node_count = 1  # that `tests.worlds.running` starts


class PostgresServer:
    def __init__(self, folder, durable):
        self._fsync = f"fsync={'on' if durable else 'off'}"
        self._folder, self._numbers, self.process = folder, count(), None
        self._as, self._programs = as_postgres(folder), postgres_programs()
        options = ["--no-sync", "--encoding=UTF8", "--locale=C", "--username=postgres", "data"]
        subprocess.run([self._programs / "initdb", *options], check=True, capture_output=True, **self._as)
        (folder / "data/pg_hba.conf").write_text("local all postgres trust\nlocal all all scram-sha-256\n")

    def start(self):
        command = [self._programs / "postgres", "-D", "data", "-k", self._folder, "-h", "", "-c", self._fsync]
        with (self._folder / "log").open("a") as log:
            self.process = subprocess.Popen([*command, "-c", "shared_buffers=16MB"], stderr=log, **self._as)
        wait_for(self._answers)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def crash(self):
        """Its next start has to recover from its log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def connect(self, url=""):
        """As its superuser, to the database of one of `new_database`'s URLs."""
        import psycopg

        name = url.partition("?")[0].rpartition("/")[2] or "postgres"
        return psycopg.connect(host=str(self._folder), user="postgres", dbname=name, autocommit=True)

    def run(self, statement, url=""):
        with self.connect(url) as db:
            cursor = db.execute(statement)
            return cursor.description and cursor.fetchall()

    def new_database(self, template="tables"):
        """Its URL. The default template has the tables already, and `blank` has nothing."""
        self.run(f"CREATE DATABASE {(name := f'world{next(self._numbers)}')} OWNER {USER} TEMPLATE {template}")
        return self._url(name)

    def drop_databases(self):
        for (name,) in self.run("SELECT datname FROM pg_database WHERE datname LIKE 'world%'"):
            self.run(f"DROP DATABASE {name} WITH (FORCE)")

    def make_templates(self):
        from warpgarden_server.store.postgres.database import Postgres

        self.run(f"CREATE USER {USER} PASSWORD '{PASSWORD}'")
        # They sort text as a language does, as most hosts' databases will.
        self.run("CREATE DATABASE blank TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'")
        self.run(f"CREATE DATABASE tables OWNER {USER} TEMPLATE blank")
        with closing(Postgres(self._url("tables"))) as database:
            database.claim()
            database.start()

    def _url(self, name):
        return f"postgresql://{USER}:{PASSWORD}@/{name}?host={self._folder}"

    def _answers(self):
        import psycopg

        assert self.process.poll() is None, (self._folder / "log").read_text()
        with suppress(psycopg.OperationalError):
            return self.run("SELECT 1")


@contextmanager
def running_postgres(*, durable=False):
    with TemporaryDirectory(prefix="postgres-", dir="/tmp") as folder:  # pytest's are private, and long for a socket
        server = PostgresServer(Path(folder), durable)
        server.start()
        try:
            server.make_templates()
            yield server
        finally:
            server.stop()


@contextmanager
def hosting_on(server, monkeypatch, nats=None, nodes=1):
    """Put each world that runs in this process on PostgreSQL, and fail if its event loop ever waits for that.

    With the URL of a NATS server, it is a cluster of that many nodes.
    """
    from warpgarden_server import host
    from warpgarden_server.cluster_config import ClusterConfig
    from warpgarden_server.config import read_config
    from warpgarden_server.store.postgres.database import Postgres

    running, on_the_loop = Postgres._running, []

    def with_database(path):
        if path.parent not in urls:
            urls[path.parent] = server.new_database("blank")
        config = read_config(path)
        # Unless the test is about leases, none may run out while it holds up the event loop.
        lease = {"lease_seconds": 120.0} | config.cluster.model_dump(exclude_unset=True)
        cluster = ClusterConfig(**{"database": urls[path.parent], "nats": nats, **lease})
        return config.model_copy(update={"cluster": cluster})

    def watched(*arguments):
        if asyncio._get_running_loop():
            files = [it.filename for it in traceback.extract_stack()]
            ours = [it for it in files if "warpgarden_server" in it and "/store/" not in it]
            if ours and host.__file__ not in ours:  # which has yet to let anyone in
                on_the_loop.append(ours[-1])
        return running(*arguments)

    monkeypatch.setattr(f"{__name__}.node_count", nodes)
    monkeypatch.setattr(host, "read_config", with_database)
    monkeypatch.setattr(Postgres, "_running", watched)
    yield
    urls.clear()
    assert on_the_loop == []
