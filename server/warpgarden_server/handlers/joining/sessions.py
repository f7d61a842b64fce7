"""Putting a player who has logged in into the world, and taking them out again."""

import logging

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.appearance import Costume, Look
from warpgarden_shared.movement.body import Body

from ...faults import contained
from ...players.avatar import Avatar
from ...players.chat import ChatRoom, Member
from ...players.player import Player
from ...players.registry import Players
from ...players.roster import Roster
from ...portals.guns import Gun, Guns
from ...props.carrying import Carriers
from ...replication.outbox import Outbox
from ...replication.sync import Replication
from ...zones.avatars import Avatars

logger = logging.getLogger(__name__)

ELSEWHERE = "You joined this world from somewhere else."


class Sessions:
    def __init__(
        self,
        players: Players,
        roster: Roster,
        chat: ChatRoom,
        avatars: Avatars,
        guns: Guns,
        carriers: Carriers,
        replication: Replication,
    ) -> None:
        self._players, self._roster, self._chat, self._avatars = players, roster, chat, avatars
        self._guns, self._carriers, self._replication = guns, carriers, replication
        roster.on_change.append(self._give_way)

    def make_way(self, name: str, resumed: int | None, *, has_avatar: bool) -> tuple[int, int]:
        """The numbers of a new player's session and login. One name has one avatar, so an older login loses it.

        They are from the same series as those of the lines of chat.
        """
        older = self._roster.find(name) if has_avatar else None
        if older and resumed is not None and older.session > resumed:
            raise Refused("forbidden", ELSEWHERE)
        if older and (own := self._players.find(name)):
            self.expel(own, Refused("forbidden", ELSEWHERE), quietly=True)
        login = self._chat.next_number(after=older.login if older else 0)
        return login if resumed is None else resumed, login

    def new_avatar(self, name: str, body: Body, look: Look, outfit: bytes, costume: Costume | None) -> Avatar:
        return self._avatars.add(name, body, look, outfit, costume)

    def join(self, player: Player, member: Member, heard: int | None, outbox: Outbox) -> Gun | None:
        """The player's zone must be loaded. `heard` is the last line of chat that a resumed session had."""
        gun = None
        self._players.add(player)
        self._chat.join(player, member, heard)
        if player.avatar:
            gun = self._guns.issue(player.name, player.login)
            logger.info("%s joined from %s.", player.name, player.connection.address)
            self._chat.mention(player, f"{player.name} joined.")
        self._replication.add(player, member, gun, outbox)
        return gun

    def leave(self, player: Player, *, quietly: bool = False) -> None:
        if not player.present:
            return
        if avatar := player.avatar:
            contained(self._carriers.drop, avatar)
            self._avatars.remove(avatar)
            self._guns.abandon(player.name)
            if not quietly:
                logger.info("%s left.", player.name)
                self._chat.mention(player, f"{player.name} left.")
        self._players.remove(player)

    def expel(self, player: Player, reason: Refused, *, quietly: bool = False) -> None:
        player.connection.close(reason)
        self.leave(player, quietly=quietly)

    def _give_way(self, key: str) -> None:
        if (player := self._players.playing.get(key)) and self._roster.is_replaced(player):
            self.expel(player, Refused("forbidden", ELSEWHERE), quietly=True)
