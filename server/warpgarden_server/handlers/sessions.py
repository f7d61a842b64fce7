"""Putting a player who has logged in into the world, and taking them out again."""

import logging

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.appearance import Costume, Look
from warpgarden_shared.movement.body import Body

from ..faults import contained
from ..players.avatar import Avatar
from ..players.chat import ChatRoom, Member
from ..players.player import Player
from ..players.registry import Players
from ..portals.guns import Gun, Guns
from ..props.carrying import Carriers
from ..replication.outbox import Outbox
from ..replication.sync import Replication
from ..zones.avatars import Avatars

logger = logging.getLogger(__name__)


class Sessions:
    def __init__(
        self,
        players: Players,
        chat: ChatRoom,
        avatars: Avatars,
        guns: Guns,
        carriers: Carriers,
        replication: Replication,
    ) -> None:
        self._players, self._chat, self._avatars = players, chat, avatars
        self._guns, self._carriers, self._replication = guns, carriers, replication

    def next_number(self) -> int:
        """Sessions and lines of chat are numbered from one series."""
        return self._chat.next_number()

    def new_avatar(self, name: str, body: Body, look: Look, outfit: bytes, costume: Costume | None) -> Avatar:
        return self._avatars.add(name, body, look, outfit, costume)

    def join(self, player: Player, member: Member, heard: int | None, outbox: Outbox) -> Gun | None:
        """The player's zone must be loaded. `heard` is the last line of chat that a resumed session had."""
        gun = None
        self._players.add(player)
        self._chat.join(player, member, heard)
        if player.avatar:
            gun = self._guns.issue(player.name, player.login)
            logger.info("%s joined from %s.", player.name, player.peer.address)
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
        player.peer.close(reason)
        self.leave(player, quietly=quietly)
