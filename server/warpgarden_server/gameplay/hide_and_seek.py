"""The keeper's part for hide-and-seek: a count, a search by sight against the clock, and the scores."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.hide_and_seek import FIND_POINTS, HIDDEN_POINTS, MAX_HIDERS, Round, Score
from warpgarden_shared.movement.collision import RADIUS
from warpgarden_shared.movement.step import TICK, TICK_RATE

from ..keeper_channel.changes import Announcement, DarknessChanged, RoundChanged
from ..keeper_channel.keeper_requests import AvatarState
from ..portals.shots import ZoneShots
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
    latest: dict[str, AvatarState]  # of each player, since another node's report may miss a tick
    found: list[AvatarState] = field(default_factory=list)


class HideAndSeek:
    """A zone that is not dark goes dark for each round. The scores last until the zone is empty."""

    def __init__(self, zone: KeptZone, shots: ZoneShots, sight: Sight) -> None:
        self._zone, self._shots, self._sight = zone, shots, sight
        self._game: _Game | None = None
        self._points = Counter[str]()
        self._next_seeker: str | None = None

    def start(self, seeker: AvatarState, hiders: Sequence[AvatarState]) -> str:
        zone, times, hiders = self._zone, self._zone.config.seek, hiders[:MAX_HIDERS]
        if self._game:
            raise Refused("blocked", "A round is on here already.", "Wait for its end.")
        if not hiders:
            raise Refused("invalid", "There is nobody to seek.", "Gather some friends here first.")
        latest = {it.name: it for it in (seeker, *hiders)}
        self._game = _Game(
            seeker, list(hiders), round(times.count * TICK_RATE), round(times.seconds * TICK_RATE), latest
        )
        self._points = Counter({it.name: self._points[it.name] for it in (seeker, *hiders)})
        self._next_seeker = hiders[0].name  # unless someone is found
        self._shots.close(lambda portal: True)
        self._darken(is_dark=True)
        rules = f"{seeker.name} counts to {times.count:g}, and then has {times.seconds:g} s to find you. Hide!"
        zone.publish(Announcement(rules, but=seeker.name))
        self._publish()
        return f"You are the seeker. Count to {times.count:g}, then catch everyone in your light."

    def stop(self, name: str) -> None:
        if self._game:
            self._end(f"{name} has stopped the round.")
            self._publish()

    def tick(self, live: LiveZone, reported: Mapping[str, AvatarState]) -> None:
        if game := self._game:
            outcome: str | None = "The round is over, because of a fault in the server."
            try:
                game.latest |= {name: it for name, it in reported.items() if name in game.latest}
                names = (it.name for it in live.avatars.values())
                outcome = self._play(game, live, {name: game.latest[name] for name in names if name in game.latest})
            finally:  # a round that could not end would stop building here for good
                if outcome:
                    self._end(outcome)
                self._publish()
        elif self._points and not live.avatars:
            self._points, self._next_seeker = Counter(), None
            self._publish()

    def _play(self, game: _Game, live: LiveZone, here: dict[str, AvatarState]) -> str | None:
        """Returns how it ended, once it has."""

        def has_left(player: AvatarState) -> bool:
            # During the search a teleport counts too, or /unstuck would be a way to dodge.
            now = here.get(player.name)
            return now is None or (not game.count_ticks and now.teleports != player.teleports)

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
                game.seeker, game.hiders = here[name], [here[hider.name] for hider in game.hiders]
                self._announce(f"Ready or not, here comes {name}!")
            return None
        self._search(game, live, here[name])
        # The found take turns to look, so that a tick costs the same however many they are.
        if helpers := [here[it.name] for it in game.found if it.name in here]:
            self._search(game, live, helpers[game.search_ticks % len(helpers)])
        game.search_ticks -= 1
        if not game.hiders:
            return f"{name} wins: everyone is found."
        if game.search_ticks <= 0:
            self._points.update({it.name: HIDDEN_POINTS for it in game.hiders})
            return f"Time is up, and {name} never found {', '.join(it.name for it in game.hiders)}. The hiders win."
        return None

    def _search(self, game: _Game, live: LiveZone, searcher: AvatarState) -> None:
        cone = self._zone.config.cone
        regions = (it for it in self._sight.regions(searcher.body, cone.distance) if it.zone is live.zone)
        seen = {live.avatars[id].name for id in in_sight(regions, live.avatars, SHOWING, searcher.yaw, cone.angle)}
        for hider in [hider for hider in game.hiders if hider.name in seen]:
            game.hiders.remove(hider)
            game.found.append(hider)
            self._points[searcher.name] += FIND_POINTS
            self._next_seeker = game.found[0].name
            self._announce(f"{searcher.name} found {hider.name}!" + " They join the search." * bool(game.hiders))

    def _end(self, outcome: str) -> None:
        self._game = None
        self._darken(is_dark=False)
        self._announce(outcome)

    def _darken(self, *, is_dark: bool) -> None:
        if (config := self._zone.config).sight != "cone":
            self._zone.publish(DarknessChanged(config.cone if is_dark else None))

    def _announce(self, text: str) -> None:
        self._zone.publish(Announcement(text))

    def _publish(self) -> None:
        scores = tuple(map(Score._make, self._points.most_common()))
        round = Round(scores=scores, next_seeker=self._next_seeker)
        if game := self._game:
            seconds, found = (game.count_ticks or game.search_ticks) * TICK, tuple(it.name for it in game.found)
            round = Round(game.seeker.name, bool(game.count_ticks), seconds, len(game.hiders), found, scores)
        self._zone.publish(RoundChanged(round))
