"""The keeper's part for hide-and-seek: a count, and then a search by sight against the clock."""

from collections.abc import Sequence
from dataclasses import dataclass

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.hide_and_seek import Round
from warpgarden_shared.movement.collision import RADIUS
from warpgarden_shared.movement.step import TICK, TICK_RATE

from ..portals.shots import ZoneShots
from ..zones.changes import Announcement, RoundChanged
from ..zones.keeper_requests import AvatarState
from ..zones.kept_zone import KeptZone
from ..zones.live_zone import LiveZone
from ..zones.sight import Sight, in_sight

SHOWING = 0.6 * RADIUS  # from a hider's middle: a sliver of an arm does not give them away


@dataclass
class _Game:
    """Each player is as they were when the count ended."""

    seeker: AvatarState
    hiders: list[AvatarState]
    count_ticks: int
    search_ticks: int


class HideAndSeek:
    def __init__(self, zone: KeptZone, shots: ZoneShots, sight: Sight) -> None:
        self._zone, self._shots, self._sight = zone, shots, sight
        self._game: _Game | None = None

    def start(self, seeker: AvatarState, hiders: Sequence[AvatarState]) -> str:
        zone, times = self._zone, self._zone.config.seek
        if self._game:
            raise Refused("blocked", "A round is on here already.", "Wait for its end.")
        if not hiders:
            raise Refused("invalid", "There is nobody to seek.", f"Have a friend /visit {zone.name}.")
        self._game = _Game(seeker, list(hiders), round(times.count * TICK_RATE), round(times.seconds * TICK_RATE))
        self._shots.close(lambda portal: True)
        rules = f"{seeker.name} counts to {times.count:g}, and then has {times.seconds:g} s to find you. Hide!"
        zone.publish(Announcement(rules, but=seeker.name))
        self._publish()
        return f"You are the seeker. Count to {times.count:g}, then catch everyone in your light."

    def tick(self, live: LiveZone, avatars: Sequence[AvatarState]) -> None:
        if game := self._game:
            outcome: str | None = "The round is over, because of a fault in the server."
            try:
                outcome = self._play(game, live, {avatar.id: avatar for avatar in avatars})
            finally:  # a round that could not end would stop building here for good
                if outcome:
                    self._game = None
                    self._announce(outcome)
                self._publish()

    def _play(self, game: _Game, live: LiveZone, here: dict[int, AvatarState]) -> str | None:
        """Returns how it ended, once it has."""

        def has_left(player: AvatarState) -> bool:
            # During the search a teleport counts too, or /unstuck would be a way to dodge.
            return player.id not in here or (not game.count_ticks and here[player.id].teleports != player.teleports)

        name = game.seeker.name
        if has_left(game.seeker):
            return f"{name} has left, so the round is over."
        for hider in list(filter(has_left, game.hiders)):
            game.hiders.remove(hider)
            self._announce(f"{hider.name} has left, and is out.")
        if not game.hiders:
            return "Nobody is hiding any more, so the round is over."
        if game.count_ticks:
            game.count_ticks -= 1
            if not game.count_ticks:
                game.seeker, game.hiders = here[game.seeker.id], [here[hider.id] for hider in game.hiders]
                self._announce(f"Ready or not, here comes {name}!")
            return None
        seen = self._seen_by(here[game.seeker.id], live)
        for hider in [hider for hider in game.hiders if hider.id in seen]:
            game.hiders.remove(hider)
            self._announce(f"{name} found {hider.name}!")
        game.search_ticks -= 1
        if not game.hiders:
            return f"{name} wins: everyone is found. /seek starts another round."
        if game.search_ticks <= 0:
            return f"Time is up, and {name} never found {', '.join(it.name for it in game.hiders)}. The hiders win."
        return None

    def _seen_by(self, seeker: AvatarState, live: LiveZone) -> set[int]:
        cone = self._zone.config.cone
        regions = (it for it in self._sight.regions(seeker.body, cone.distance) if it.zone is live.zone)
        return in_sight(regions, live.avatars, SHOWING, seeker.yaw, cone.angle)

    def _announce(self, text: str) -> None:
        self._zone.publish(Announcement(text))

    def _publish(self) -> None:
        round = Round()
        if game := self._game:
            seconds = (game.count_ticks or game.search_ticks) * TICK
            round = Round(game.seeker.name, bool(game.count_ticks), seconds, len(game.hiders))
        self._zone.publish(RoundChanged(round))
