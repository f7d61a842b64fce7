"""What /metrics also tells on a node of a cluster."""

from collections.abc import Iterator
from time import monotonic
from typing import TYPE_CHECKING

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from ..players.roster import Roster
from ..zones.registry import Zones
from .leases import Leases

if TYPE_CHECKING:  # a lone server has no drivers for it
    from .membership import Membership


class ClusterMetrics(Collector):
    def __init__(self, membership: "Membership", leases: Leases, zones: Zones, roster: Roster) -> None:
        self._membership, self._leases, self._zones, self._roster = membership, leases, zones, roster

    def collect(self) -> Iterator[Metric]:
        membership = self._membership
        nodes, links = membership.nodes, membership.links
        reachable = sum(map(nodes.reaches, nodes.peers))
        peers = GaugeMetricFamily("warpgarden_cluster_peers", "The other nodes", labels=["state"])
        peers.add_metric(["reachable"], reachable)
        peers.add_metric(["silent"], len(nodes.peers) - reachable)
        yield peers
        yield _gauge("node", "This node's id", nodes.id)
        yield _gauge("players", "Players with an avatar on any node", len(self._roster))
        yield _gauge("kept_zones", "Zones that this node keeps", sum(map(self._leases.is_own, self._leases.known)))
        yield _gauge("stale_zones", "Copies that wait for a keeper", sum(it.is_stale for it in self._zones.all()))
        yield _gauge("lease_age_seconds", "Since this node's lease was renewed", monotonic() - membership.renewed_at)
        yield _gauge("database_connected", "Whether PostgreSQL answers", not membership.database.is_away)
        yield _gauge("bus_connected", "Whether NATS answers", links.bus.is_connected)
        unacked = sum(it.unacked_bytes for it in links.all.values())
        yield _gauge("unacknowledged_bytes", "Bytes of messages that peers have yet to acknowledge", unacked)
        yield _counter("sent_bytes", "Bytes sent to other nodes", links.sent_bytes)
        yield _counter("received_bytes", "Bytes received from other nodes", links.received_bytes)
        yield _counter("failed_calls", "Calls that another node did not answer", nodes.failed_calls)


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"warpgarden_cluster_{name}", meaning, value)


def _counter(name: str, meaning: str, value: float) -> Metric:
    return CounterMetricFamily(f"warpgarden_cluster_{name}", meaning, value)
