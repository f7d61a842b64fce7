import json

import pytest

from tests.invitations import inviting
from tests.processes import fail, succeed
from tests.worlds import configure

pytestmark = pytest.mark.usefixtures("isolated")


def test_the_console_renews_a_stopped_worlds_links_but_cannot_open_its_invitation(folder, tmp_path):
    configure(folder, "network.relays = []")
    save = ("layout", "save", tmp_path / "lab.json", "--zone", "lab", "--name", "bob", "--server")
    with inviting(folder, "--port", 0) as (_, old):
        pass
    assert "not running" in fail("console", "--world", folder, "/invitation")
    assert "old links" in succeed("console", "--world", folder, "/invitation new")
    with inviting(folder, "--port", 0) as (_, new):
        assert "withdrawn" in fail(*save, old)
        assert "cut off" in fail("join", new[:-9])
        succeed(*save, f"<{new}>")
    assert json.loads((tmp_path / "lab.json").read_text())["savePlace"] == []
