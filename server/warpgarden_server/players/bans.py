"""Who is kept out, by name or by address."""

import ipaddress
from contextlib import suppress

from warpgarden_shared.errors import Refused

from ..ip_addresses import Network, household, is_among, is_guest, parsed
from ..store.decisions import Decision
from ..store.players import Ban, PlayerStore
from .decisions import Decisions


def network_of(word: str) -> Network | None:
    """The addresses that a word of a command means, unless it is a name."""
    with suppress(ValueError):
        return ipaddress.ip_network(word, strict=False) if "/" in word else household(word.strip("[]"))
    return None


def refusal_of(reason: str) -> Refused:
    return Refused("forbidden", f"You are banned from this world{': ' + reason if reason else '.'}")


def bannable(address: str | None) -> str | None:
    """Behind a proxy that is not listed, loopback is everyone."""
    return None if address and not is_guest(address) and parsed(address).is_loopback else address


class Bans:
    def __init__(self, store: PlayerStore, decisions: Decisions) -> None:
        self.all: dict[str, Ban] = {}
        self._networks: dict[Network, Ban] = {}
        self._become({ban.who: ban for ban in store.bans()})
        decisions.listeners.append(self._follow)

    def check_address(self, *addresses: str) -> None:
        for network, ban in self._networks.items():
            if any(is_among(address, [network]) for address in addresses):
                raise refusal_of(ban.reason)

    def check_name(self, name: str) -> None:
        if ban := self.all.get(name):
            raise refusal_of(ban.reason)

    def check_newcomer(self, address: str) -> None:
        """Whoever is banned by name could otherwise take another."""
        if any(ban.address and household(ban.address) == household(address) for ban in self.all.values()):
            raise Refused("forbidden", "Someone at your address is banned, so this world takes no new name from it.")

    def _follow(self, decision: Decision) -> None:
        if decision.subject == "banned" and decision.holds:
            self._become(self.all | {decision.who: Ban(decision.who, decision.detail, decision.address)})
        elif decision.subject == "banned":
            self._become({who: ban for who, ban in self.all.items() if who != decision.who})

    def _become(self, bans: dict[str, Ban]) -> None:
        self.all = bans
        self._networks = {network: ban for who, ban in bans.items() if (network := network_of(who))}
