import gc
import os

import pytest

from scripts.services import postgres_programs, program
from tests import graphics, machines, nats_server
from tests import postgres as postgresql
from tests.worlds import WORLD_TOML, running

SLOW_FILES = (
    "e2e/*",
    "cluster/test_faults.py",
    "cli/*",
    "test_between_machines.py",
    "test_flow_control.py",
    "test_playing_built_in.py",
)

os.environ["WARPGARDEN_SILENT"] = "1"  # a test of sound takes it away again, and brings its own sound server
for variable in ("WARPGARDEN_DATABASE", "WARPGARDEN_NATS"):  # which may name a real world
    os.environ.pop(variable, None)


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="keep the worlds that run inside tests in PostgreSQL")
    parser.addoption("--nodes", type=int, default=1, help="run those worlds on a cluster of that many nodes")


def pytest_collection_modifyitems(items):
    """Spread the slow files over the first half of the run, so that few of them meet, and none is left for the end."""
    files = dict.fromkeys(it.path for it in items)
    slow = [file for file in files if any(map(file.match, SLOW_FILES))]
    places = {file: number / len(files) for number, file in enumerate(files)}
    places |= {file: number / len(slow) / 2 for number, file in enumerate(slow)}
    items.sort(key=lambda it: places[it.path])


def pytest_collection_finish():
    """Each full collection would otherwise walk every module and test, which takes longer than most tests do."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def postgres_server():
    require([] if postgres_programs() else ["PostgreSQL"], postgresql.PACKAGES)
    with postgresql.running_postgres() as server:
        yield server


@pytest.fixture(scope="session")
def nats():
    require([] if program("nats-server") else ["NATS"], nats_server.PACKAGES)
    with nats_server.running_nats() as server:
        yield server


@pytest.fixture
def postgres(postgres_server):
    yield postgres_server
    postgres_server.drop_databases()


@pytest.fixture(autouse=True)
def database(request, monkeypatch):
    """Which one the test's worlds are in. `on_both_databases` and `across_nodes` give it a parameter."""
    wanted, nodes = getattr(request, "param", None), request.config.getoption("--nodes")
    nodes = 1 if request.node.get_closest_marker("lone_server") else max(nodes, 2 if wanted == "cluster" else 1)
    is_wanted = wanted == "postgres" or nodes > 1 or request.config.getoption("--postgres")
    if is_wanted and not request.node.get_closest_marker("own_database"):
        nats = request.getfixturevalue("nats").url if nodes > 1 else None
        with postgresql.hosting_on(request.getfixturevalue("postgres"), monkeypatch, nats, nodes):
            yield
    else:
        yield


@pytest.fixture(autouse=True)
def saves(tmp_path, monkeypatch):
    monkeypatch.setenv("WARPGARDEN_SAVES", str(tmp_path / "saves"))
    return tmp_path / "saves"


@pytest.fixture
def folder(tmp_path):
    """A world's folder, with a bare planet and two bare rooms."""
    path = tmp_path / "world"
    path.mkdir()
    (path / "world.toml").write_text(WORLD_TOML)
    return path


@pytest.fixture
async def world(folder):
    async with running(folder) as world:
        yield world


@pytest.fixture
def still_camera(saves):
    """Has the build camera in its place at once, so that a test's first click need not wait for it."""
    saves.mkdir(exist_ok=True)
    (saves / "settings.toml").write_text("reduced_motion = true")


def require(missing, packages=graphics.PACKAGES):
    if missing:
        problem = f"missing {', '.join(missing)}: sudo apt-get install {packages}"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(problem)


@pytest.fixture(scope="session")
def has_gl():
    require(graphics.missing(windows=False))


@pytest.fixture(scope="session")
def has_windows():
    require(graphics.missing(windows=True))


@pytest.fixture(scope="session")
def isolated():
    """For any test that starts iroh or zeroconf, which reach out by themselves."""
    if not machines.is_isolated():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("it needs scripts/isolated, which scripts/test uses")


@pytest.fixture(scope="session")
def has_machines(isolated):
    require(machines.missing(), machines.PACKAGES)
