"""What a server and its tunnel's process tell each other, each as a line of JSON."""

from typing import NamedTuple

PORT_IN_USE = 3  # the tunnel's exit status if it could have none of its ports


class TunnelSettings(NamedTuple):
    """The first and only line of the tunnel's input. The tunnel ends when its input does."""

    secret_key: str  # in hex
    ports: list[int]  # the UDP ports to try, in order; 0 is any
    relays: list[str] | None  # None for iroh's public ones
    guest_port: int  # where the server takes guests, on loopback


class TunnelReport(NamedTuple):
    """The tunnel writes one whenever something in it changes."""

    key: str  # the public one, in hex
    port: int
    addresses: list[str]  # where it may be reached, each with its port
    relay: str | None  # the one that it has reached
    paths: dict[str, str | None]  # each guest's IP address, or None by relay; by the port of their loopback socket
