"""The tutorial's hints. Each disappears for good once the player has done what it says, in any order."""

from warpgarden_shared.geometry import ZERO
from warpgarden_shared.zones.player_zones import home_of, planet_of

from ..session.session import Session
from ..settings.settings import Preferences

WALKING_SECONDS = 1.0

HINTS = {
    "walk": "Walk with {walk}. {run} runs, and {jump} jumps.",
    "portals": "Aim at the ground or a wall, and fire two portals: {first_portal} and {second_portal}.",
    "through": "Now go through one of your portals.",
    "home": "You have a home of your own. Press {chat}, and type /home.",
    "place": "Furnish it: press {build}, choose something, and click the floor.",
    "save": "Keep what you built: while you build, press {layouts}, and give it a name.",
    "planet": "You have a whole planet, too. Press {planet} to go there, and to choose how it looks.",
    "ground": "Raise a hill or dig a pond: on your planet, press {ground}, and hold the mouse button on the ground.",
    "garden": "Grow crops for coins. On a planet, press {build}, plant one from “garden”, and water it with {use}.",
}


class Hints:
    def __init__(self, session: Session, preferences: Preferences) -> None:
        self._session, self._preferences = session, preferences
        self._walked = 0.0
        self._zone, self._warps = session.replica.zone, session.warps

    def text(self, seconds: float, *, has_sculpted: bool = False) -> str:
        """Record what the player has done since the last frame, and return the first hint that remains."""
        if not (left := [name for name in HINTS if name not in self._preferences.settings.hints_done]):
            return ""
        progress = self._progress(seconds) | {"ground": has_sculpted}
        if done := [name for name, is_done in progress.items() if is_done and name in left]:
            self._preferences.change(hints_done=(*self._preferences.settings.hints_done, *done))
        return f"{list(HINTS).index(left[0]) + 1}/{len(HINTS)}  {self._preferences.keys.format_keys(HINTS[left[0]])}"

    def _progress(self, seconds: float) -> dict[str, bool]:
        me, was, warps = self._session, self._zone, self._warps
        self._zone, self._warps = zone, _ = me.replica.zone, me.warps
        self._walked += seconds * (me.grounded and me.body.velocity != ZERO)
        has_pair = sum(it.owner == me.name and it.slot is not None for it in me.portals.values()) == 2
        new = zone.items.keys() - was.items.keys() if zone.name == was.name and zone.items is not was.items else ()
        return {
            "walk": self._walked > WALKING_SECONDS,
            "portals": has_pair,
            "through": has_pair and me.warps > warps,
            "home": zone.name == home_of(me.name),
            "planet": zone.name == planet_of(me.name),
            "place": any(zone.items[id].owner == me.name for id in new),
            "save": me.layouts_saved > 0,
            "garden": me.crops_tended > 0,
        }
