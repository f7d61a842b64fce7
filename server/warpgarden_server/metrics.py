"""What /metrics tells."""

from collections.abc import Iterator, Sized
from dataclasses import dataclass

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from . import faults

TICK_BUCKETS = (0.001, 0.002, 0.005, 0.01, 0.015, 0.02, 0.025, 0.033, 0.05, 0.1, 0.25, 1.0)  # seconds


@dataclass(slots=True)
class Traffic:
    """Bytes of messages. Plain numbers, since the library's counters take a lock each time."""

    sent: int = 0
    received: int = 0


@dataclass(slots=True)
class VoiceCounts:
    listeners: int = 0
    speakers: int = 0
    received: int = 0  # packets
    refused: int = 0  # from a speaker who is muted, or too fast
    sent: int = 0
    dropped: int = 0  # for a listener who has fallen behind


class Metrics(Collector):
    def __init__(self, playing: Sized, connected: Sized, zones: Sized, voice: VoiceCounts) -> None:
        self.traffic, self._voice = Traffic(), voice
        self._playing, self._connected, self._zones = playing, connected, zones
        self._registry = registry = CollectorRegistry()
        self.ticks = Histogram(
            "warpgarden_tick_seconds", "How long a tick took", registry=registry, buckets=TICK_BUCKETS
        )
        self.refusals = Counter("warpgarden_refusals", "Calls and connections refused", ["code"], registry=registry)
        registry.register(self)
        ProcessCollector(registry=registry)

    def add(self, more: Collector) -> None:
        self._registry.register(more)

    def page(self) -> str:
        return generate_latest(self._registry).decode()

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("warpgarden_players", "Players with an avatar", len(self._playing))
        yield GaugeMetricFamily("warpgarden_sessions", "Connections that have logged in", len(self._connected))
        yield GaugeMetricFamily("warpgarden_zones", "Zones that are loaded", len(self._zones))
        yield CounterMetricFamily("warpgarden_sent_bytes", "Bytes of messages sent", self.traffic.sent)
        yield CounterMetricFamily("warpgarden_received_bytes", "Bytes of messages received", self.traffic.received)
        yield GaugeMetricFamily("warpgarden_voice_listeners", "Players with voice on", self._voice.listeners)
        yield GaugeMetricFamily("warpgarden_voice_speakers", "Players who are speaking", self._voice.speakers)
        packets = CounterMetricFamily("warpgarden_voice_packets", "Packets of 20 ms of speech", labels=["fate"])
        for fate in ("received", "refused", "sent", "dropped"):
            packets.add_metric([fate], getattr(self._voice, fate))
        yield packets
        failed = CounterMetricFamily("warpgarden_faults", "Faults inside the server", labels=["part"])
        for part, count in faults.counts.items():
            failed.add_metric([part], count)
        yield failed
