"""How many connections there may be, in all and from one address."""

from collections import Counter

from warpgarden_shared.errors import Refused

from ..config import WorldConfig
from ..ip_addresses import Network, household, is_among, is_guest

SPARE_CONNECTIONS = 64  # besides two for each player: those of tools, and of people who are to be told that it is full
MAX_GUESTS = 64  # a guest's key costs nothing to make, so guests also have a limit together


class ConnectionLimits:
    """A connection counts against its peer during its handshake, and against its real address once it is admitted."""

    def __init__(self, config: WorldConfig) -> None:
        self._limit, self._proxies = config.limits.per_address, config.network.proxies
        self._most = 2 * config.limits.players + SPARE_CONNECTIONS
        self._handshaking, self._admitted = _Tally(), _Tally()
        self._guests: set[object] = set()

    def accepts(self, connection: object, peer: str) -> bool:
        """Generous, so that most who are over the limit get as far as being told why."""
        if self._limit and not is_among(peer, self._proxies) and self._handshaking.count(peer) >= 4 * self._limit:
            return False
        self._handshaking.add(connection, peer)
        return True

    def admit(self, connection: object, address: str) -> None:
        if self._limit and self._admitted.count(address) >= self._limit:
            raise Refused("limit", f"This world takes {self._limit} connections from one address.", "Close one first.")
        if len(self._admitted) >= self._most:
            raise Refused("limit", "This world has all the connections that it takes.", "Try again later.")
        if is_guest(address):
            if len(self._guests) >= MAX_GUESTS:
                raise Refused("limit", f"An invitation takes {MAX_GUESTS} guests at a time.", "Try again later.")
            self._guests.add(connection)
        self._handshaking.discard(connection)
        self._admitted.add(connection, address)

    def forget(self, connection: object) -> None:
        self._handshaking.discard(connection)
        self._admitted.discard(connection)
        self._guests.discard(connection)


class _Tally:
    def __init__(self) -> None:
        self._households: dict[object, Network] = {}
        self._counts: Counter[Network] = Counter()

    def __len__(self) -> int:
        return len(self._households)

    def count(self, address: str) -> int:
        return self._counts[household(address)]

    def add(self, connection: object, address: str) -> None:
        self._households[connection] = home = household(address)
        self._counts[home] += 1

    def discard(self, connection: object) -> None:
        if home := self._households.pop(connection, None):
            self._counts[home] -= 1
            if not self._counts[home]:
                del self._counts[home]
