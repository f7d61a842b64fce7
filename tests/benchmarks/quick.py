"""The headline ratios in about a minute, each from one short run, and so rougher than the full benchmarks'."""

from unittest.mock import patch

from tests.benchmarks import client, server, step


def main():
    with patch.multiple(server, WARM_UP=2, WINDOW=4):
        peer, ours = server.colyseus(), server.ours(300, 6)
    if peer:
        server.against_colyseus(peer, ours)
    step.main()
    client.in_a_window(client.headlines)
