"""The slash command that links two players' planets with gates."""

from warpgarden_shared.errors import Refused
from warpgarden_shared.zones.player_zones import planet_of

from ...building.gate_links import GateLinks
from ...mail.post import Post
from ...places.privacy import Privacy
from ...players.accounts import Accounts
from ...players.chat import ChatRoom
from ...players.link_offers import LinkOffers
from ...players.player import Player
from ...players.roster import Playing, Roster
from ...zones.registry import Zones
from .arguments import owner


class LinkCommand:
    def __init__(
        self,
        roster: Roster,
        offers: LinkOffers,
        chat: ChatRoom,
        accounts: Accounts,
        zones: Zones,
        privacy: Privacy,
        links: GateLinks,
        post: Post,
    ) -> None:
        self._roster, self._offers, self._chat, self._accounts = roster, offers, chat, accounts
        self._zones, self._privacy, self._links, self._post = zones, privacy, links, post

    async def link(self, player: Player, name: str) -> str:
        """Link at once if they trust me or have asked for it; otherwise ask them."""
        me, friend = owner(player), (await self._accounts.other_than(player, name)).name
        theirs = await self._zones.open(planet_of(friend))
        other = self._roster.find(friend)
        if any(link.zone == planet_of(me) for link in theirs.links):
            return f"They are linked already. {self._linked(me, player.zone, friend)}"
        if other and self._offers.has_asked(other, me):
            their_builder = other.builder._replace(pays=player.pays)
        elif player.builder.may_build(theirs.zone):
            their_builder = player.builder
        elif other:
            return self._offer(player, other)
        else:
            raise Refused("forbidden", f"{friend} is away.", "Ask when they are here, or have them /trust you.")
        await self._links.join_planets({planet_of(me): player.builder, theirs.name: their_builder})
        if other:
            self._offers.take(other, me)
            self._chat.tell_named(friend, self._linked(friend, other.zone, me))
        else:
            who = f"{me}, whom you trust," if me in theirs.zone.builders else f"{me}, an admin,"
            notice = f"While you were away, {who} linked your planets. A gate on yours now leads to {me}'s."
            await self._post.leave_notice(player, friend, notice)
        return self._linked(me, player.zone, friend)

    def _offer(self, player: Player, other: Playing) -> str:
        self._offers.make(player, other.name)
        cost = " Whoever has no spare gate buys one." if player.pays else ""
        how = f"Agree in Places and friends, or type /link {player.name}."
        offer = f"{player.name} would like to link planets. {how}{cost}"
        self._chat.mention(player, offer, other.name)
        return f"You have asked {other.name}. The gates open when they agree.{cost}"

    def _linked(self, me: str, zone: str, friend: str) -> str:
        if closed := [name for name in (me, friend) if name in self._privacy.closed]:
            return f"Your planet is linked to {friend}'s. The gates stay shut while {closed[0]}'s is closed."
        planet = planet_of(me)
        way = "" if zone == planet else f" /visit {planet} takes you there."
        return f"A gate on your planet leads to {friend}'s.{way}"
