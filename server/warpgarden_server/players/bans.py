"""Who is kept out, by name or by address."""

import ipaddress
from contextlib import suppress

from warpgarden_shared.errors import Refused

from ..ip_addresses import Network, household, is_among, is_guest, parsed
from ..store.players import Ban, PlayerStore


def network_of(word: str) -> Network | None:
    """The addresses that a word of a command means, unless it is a name."""
    with suppress(ValueError):
        return ipaddress.ip_network(word, strict=False) if "/" in word else household(word.strip("[]"))
    return None


def refusal_of(ban: Ban) -> Refused:
    return Refused("forbidden", f"You are banned from this world{': ' + ban.reason if ban.reason else '.'}")


class Bans:
    def __init__(self, store: PlayerStore) -> None:
        self.all: dict[str, Ban] = {}
        self._networks: dict[Network, Ban] = {}
        self._become({ban.who: ban for ban in store.bans()})

    def check_address(self, *addresses: str) -> None:
        for network, ban in self._networks.items():
            if any(is_among(address, [network]) for address in addresses):
                raise refusal_of(ban)

    def check_name(self, name: str) -> None:
        if ban := self.all.get(name):
            raise refusal_of(ban)

    def check_newcomer(self, address: str) -> None:
        """Whoever is banned by name could otherwise take another."""
        if any(ban.address and household(ban.address) == household(address) for ban in self.all.values()):
            raise Refused("forbidden", "Someone at your address is banned, so this world takes no new name from it.")

    def add(self, who: str, reason: str, address: str | None = None) -> Ban:
        """In memory. The caller stores it."""
        # Behind a proxy that is not listed, loopback is everyone.
        ban = Ban(who, reason, None if address and not is_guest(address) and parsed(address).is_loopback else address)
        self._become(self.all | {who: ban})
        return ban

    def lift(self, who: str) -> None:
        if who not in self.all:
            raise Refused("not_found", f"{who} is not banned.", "/bans lists who is.")
        self._become({other: ban for other, ban in self.all.items() if other != who})

    def _become(self, bans: dict[str, Ban]) -> None:
        self.all = bans
        self._networks = {network: ban for who, ban in bans.items() if (network := network_of(who))}
