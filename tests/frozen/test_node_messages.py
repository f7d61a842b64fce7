"""Nodes with the same `NODE_PROTOCOL` understand each other, so that a cluster can be upgraded one node at a time."""

import pytest

from tests.frozen.declarations import breaks
from tests.frozen.node_messages import declared, recorded


@pytest.mark.parametrize("database", ["cluster"], indirect=True)
async def test_the_messages_between_nodes_are_as_recorded_or_have_grown(world):
    before, now = recorded(), declared(world.server.nodes)
    remedy = "mend the code or raise NODE_PROTOCOL, and run python -m tests.frozen.node_messages"
    assert breaks(before, now) == [], remedy
    assert now["roots"].keys() == before["roots"].keys(), "run python -m tests.frozen.node_messages"
