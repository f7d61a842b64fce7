"""The world: who is connected, where they go, and the tick that runs its zones."""

import asyncio
import logging
from itertools import cycle

from warpgarden_shared import rpc
from warpgarden_shared.catalogue import Catalogue
from warpgarden_shared.movement import TICK, Body
from warpgarden_shared.protocol import Chat, Hello, Role
from warpgarden_shared.refusal import Refused
from warpgarden_shared.text import name_key, plain

from ..config import WorldConfig
from ..store.database import Database
from .accounts import Accounts
from .avatar import Avatar
from .live_zone import LiveZone
from .player import Outbox, Player
from .zones import Zones

logger = logging.getLogger(__name__)

MAX_CATCH_UP_SECONDS = 1.0  # ticks missed for longer than this are let go


class World:
    def __init__(self, config: WorldConfig, database: Database, catalogue: Catalogue, console_secret: str) -> None:
        self.id = database.world_id
        self.config = config
        self.accounts = Accounts(database, console_secret)
        self.zones = Zones(config.zones, database, catalogue)
        self.connected: list[Player] = []
        self.playing: dict[str, Player] = {}  # those with an avatar, by name key
        self._numbers = cycle(range(2**16))

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        due = loop.time()
        while True:
            self.tick()
            due = max(due + TICK, loop.time() - MAX_CATCH_UP_SECONDS)
            await asyncio.sleep(due - loop.time())

    def tick(self) -> None:
        for live in self.zones.loaded.values():
            try:
                live.tick(self.config.movement)
            except Exception:
                logger.exception("The tick of %s failed", live.name)
        self.zones.unload_idle()

    async def admit(self, hello: Hello, outbox: Outbox) -> Player:
        """Check a hello. The player must `join` before the next await."""
        self._check_room_for(hello)  # also before logging in, so that a refusal claims no name
        account = await self.accounts.log_in(hello.name, hello.secret)
        live = await self.zones.open(self.config.spawn_zone)
        self._check_room_for(hello)
        avatar = None
        if hello.avatar:
            if older := self.playing.get(name_key(account.name)):
                older.outbox.close("You joined this world from somewhere else.")
                self.leave(older)
            in_use = {player.avatar.number for player in self.playing.values() if player.avatar}
            avatar = Avatar(next(number for number in self._numbers if number not in in_use), live.arrival())
        return Player(account.name, account.admin, outbox, live, avatar)

    def join(self, player: Player) -> None:
        if player.avatar:
            self._announce(None, f"{player.name} joined.")
            self.playing[name_key(player.name)] = player
        player.present = True
        self.connected.append(player)
        player.tell(Role(player.admin))
        player.zone.add(player)

    def leave(self, player: Player) -> None:
        if not player.present:
            return
        player.present = False
        self.connected.remove(player)
        player.zone.discard(player)
        if player.avatar:
            del self.playing[name_key(player.name)]
            self._announce(None, f"{player.name} left.")

    def send(self, player: Player, live: LiveZone, body: Body) -> None:
        """Teleport a player. One with no avatar only changes the zone that they watch."""
        if not player.present:
            raise Refused("not_found", f"{player.name} has left.")
        if player.avatar:
            player.avatar.put(body)
        if live is not player.zone:
            player.zone.discard(player)
            live.add(player)
        elif player.avatar:
            live.announce(player, player.avatar)

    def say(self, player: Player, text: str) -> None:
        if not (text := plain(text).strip()):
            raise Refused("invalid", "There is nothing to say.")
        self._announce(player.name, text)

    def _announce(self, speaker: str | None, text: str) -> None:
        logger.info("%s", f"<{speaker}> {text}" if speaker else text)
        message = rpc.notification(Chat(speaker, text))
        for player in self.connected:
            player.outbox.send(message)

    def _check_room_for(self, hello: Hello) -> None:
        limit = self.config.limits.players
        if hello.avatar and len(self.playing) >= limit and name_key(hello.name) not in self.playing:
            raise Refused("limit", f"This world is full: it takes {limit} at a time. Try again later.")
