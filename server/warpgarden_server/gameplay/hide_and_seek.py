"""Hide-and-seek: a count, and then a search by sight against the clock."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.hide_and_seek import Round
from warpgarden_shared.movement.collision import RADIUS
from warpgarden_shared.movement.step import TICK, TICK_RATE
from warpgarden_shared.protocol.notifications import Chat

from ..config import ZoneConfig
from ..faults import contained
from ..players.player import Player
from ..portals.guns import Guns
from ..replication.occlusion import in_sight, regions_of
from ..zones.live_zone import LiveZone
from ..zones.registry import Zones
from . import emotes

SHOWING = 0.6 * RADIUS  # from a hider's middle: a sliver of an arm does not give them away


@dataclass
class _Game:
    live: LiveZone
    seeker: Player
    hiders: list[Player]
    counting: int  # ticks
    searching: int
    told: dict[Player, Round] = field(default_factory=dict)
    teleports: dict[Player, int] = field(default_factory=dict)

    def has_left(self, player: Player) -> bool:
        """A teleport counts, or /unstuck would be a way to dodge."""
        assert player.avatar
        teleports = None if self.counting else self.teleports.setdefault(player, player.avatar.teleports)
        return player not in self.live.players or teleports not in (None, player.avatar.teleports)


class Rounds:
    def __init__(self, zones: Zones, configs: Mapping[str, ZoneConfig], guns: Guns) -> None:
        self._zones, self._configs, self._guns = zones, configs, guns
        self._games: list[_Game] = []

    def start(self, seeker: Player) -> str:
        live = seeker.zone
        hiders = [player for player in live.players if player.avatar and player is not seeker]
        if live.zone.cone is None or seeker.avatar is None:
            dark = [name for name, config in self._configs.items() if config.sight == "cone"]
            way = f"/visit {dark[0]} with a friend first." if dark else "This world has none."
            raise Refused("invalid", "Hide-and-seek is for players in a dark zone.", way)
        if live.in_round:
            raise Refused("blocked", "A round is on here already.", "Wait for its end.")
        if not hiders:
            raise Refused("invalid", "There is nobody to seek.", f"Have a friend /visit {live.name}.")
        times = self._configs[live.name].seek
        game = _Game(live, seeker, hiders, round(times.count * TICK_RATE), round(times.seconds * TICK_RATE))
        self._games.append(game)
        live.in_round = True
        for player in (seeker, *hiders):
            emotes.sit(player, None)
        self._guns.close([it.portal for it in live.zone.openings if it.portal.slot is not None])
        _announce(
            live,
            f"{seeker.name} counts to {times.count:g}, and then has {times.seconds:g} s to find you. Hide!",
            but=seeker,
        )
        self._tell(game)
        return f"You are the seeker. Count to {times.count:g}, then catch everyone in your light."

    def tick(self) -> None:
        for game in list(self._games):
            if outcome := contained(self._play, game):
                self._games.remove(game)
                game.live.in_round = False
                _announce(game.live, outcome)
            self._tell(game)

    def _play(self, game: _Game) -> str | None:
        """Returns how it ended, once it has."""
        live, seeker = game.live, game.seeker
        if game.has_left(seeker):
            return f"{seeker.name} has left, so the round is over."
        for hider in [hider for hider in game.hiders if game.has_left(hider)]:
            game.hiders.remove(hider)
            _announce(live, f"{hider.name} has left, and is out.")
        if not game.hiders:
            return "Nobody is hiding any more, so the round is over."
        if game.counting:
            game.counting -= 1
            if not game.counting:
                _announce(live, f"Ready or not, here comes {seeker.name}!")
            return None
        assert seeker.avatar and live.zone.cone
        regions = (it for it in regions_of(self._zones, seeker.avatar, live.zone.cone.distance) if it.zone is live.zone)
        seen = in_sight(regions, live.avatars, SHOWING, seeker.avatar.aim[0], live.zone.cone.angle)
        for hider in [hider for hider in game.hiders if hider.avatar and hider.avatar.number in seen]:
            game.hiders.remove(hider)
            _announce(live, f"{seeker.name} found {hider.name}!")
        game.searching -= 1
        if not game.hiders:
            return f"{seeker.name} wins: everyone is found. /seek starts another round."
        if game.searching <= 0:
            return (
                f"Time is up, and {seeker.name} never found {', '.join(it.name for it in game.hiders)}. The hiders win."
            )
        return None

    def _tell(self, game: _Game) -> None:
        """Tell whoever has come, gone or not heard the latest. Clients count the seconds down themselves."""
        state = Round(game.seeker.name, bool(game.counting), 0.0, len(game.hiders))
        told = dict.fromkeys(game.live.players, state) if game.live.in_round else {}
        for player in game.told.keys() - told.keys():
            player.tell(Round())
        for player in (player for player in told if game.told.get(player) != state):
            player.tell(state._replace(seconds=(game.counting or game.searching) * TICK))
        game.told = told
        assert game.seeker.avatar
        game.seeker.avatar.held = game.live.in_round and bool(game.counting)


def _announce(live: LiveZone, text: str, but: Player | None = None) -> None:
    for player in live.players:
        if player is not but:
            player.tell(Chat(None, text))
