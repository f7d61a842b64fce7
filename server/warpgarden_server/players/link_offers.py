"""Who has asked whom to link planets. An offer lasts as long as the session that made it."""

from typing import NamedTuple

from ..messaging.nodes import Nodes
from .player import Player
from .registry import Players
from .roster import Playing


class LinkOffered(NamedTuple):
    name: str
    login: int
    asked: tuple[str, ...]  # all whom that session waits for now


class LinkOfferTaken(NamedTuple):
    login: int
    by: str


class LinkOffers:
    """Every node knows them all, since the list of people shows them."""

    def __init__(self, players: Players, nodes: Nodes) -> None:
        self._nodes = nodes
        self._offers: dict[tuple[int, int], LinkOffered] = {}  # by node and login
        players.on_leave.append(self._withdraw)
        nodes.on(LinkOffered, self._follow)
        nodes.on(LinkOfferTaken, self._follow_taking)
        nodes.on_join.append(self._tell_own)
        nodes.on_gone.append(self._forget_node)

    def asking(self, name: str) -> set[str]:
        """Who waits for that player to agree."""
        return {it.name for it in self._offers.values() if name in it.asked}

    def has_asked(self, other: Playing, name: str) -> bool:
        return name in self._asked_by(other.node, other.login)

    def make(self, player: Player, to: str) -> None:
        player.check_present()
        asked = {*self._asked_by(self._nodes.id, player.login), to}
        self._nodes.broadcast(LinkOffered(player.name, player.login, tuple(asked)))

    def take(self, other: Playing, by: str) -> None:
        self._nodes.send(other.node, LinkOfferTaken(other.login, by))

    def _asked_by(self, node: int, login: int) -> tuple[str, ...]:
        return offer.asked if (offer := self._offers.get((node, login))) else ()

    def _withdraw(self, player: Player) -> None:
        if offer := self._offers.get((self._nodes.id, player.login)):
            self._nodes.broadcast(offer._replace(asked=()))

    def _follow_taking(self, taken: LinkOfferTaken, sender: int) -> None:
        if offer := self._offers.get((self._nodes.id, taken.login)):
            self._nodes.broadcast(offer._replace(asked=tuple(it for it in offer.asked if it != taken.by)))

    def _follow(self, offer: LinkOffered, sender: int) -> None:
        if offer.asked:
            self._offers[sender, offer.login] = offer
        else:
            self._offers.pop((sender, offer.login), None)

    def _tell_own(self, peer: int) -> None:
        for (node, _), offer in self._offers.items():
            if node == self._nodes.id:
                self._nodes.send(peer, offer)

    def _forget_node(self, gone: int) -> None:
        self._offers = {key: offer for key, offer in self._offers.items() if key[0] != gone}
