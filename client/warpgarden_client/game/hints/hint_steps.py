"""What each hint says and points at, which depends on how far the player has got, and when it is done."""

import math
from collections.abc import Collection
from typing import NamedTuple

from pyglm import glm

from warpgarden_shared.gameplay.gardening import wants_tending
from warpgarden_shared.geometry import ZERO, Vec
from warpgarden_shared.zones.player_zones import planet_of
from warpgarden_shared.zones.portals import Portal

from ...session.session import Session, clock
from .portal_walls import best_wall, is_on_wall

WALKING_SECONDS = 1.0
SEARCH_SECONDS = 0.5  # between searches for a wall or a crop to point at
CROP_METRES = 0.5  # over the soil, so that the mark does not hide the crop
SHOT_KEYS = ("{first_portal}", "{second_portal}")

PRAISE = {  # by hint
    "walk": "Off you go!",
    "portals": "Each portal now looks out of the other.",
    "through": "You warped!",
    "planet": "All of this is yours, and so is the cottage.",
    "garden": "Watered crops grow on while you are away. {build} plants more.",
    "dress": "Your outfit goes with you to every world.",
    "course": "That was your first course. {courses} lists the others.",
    "friends": "It is all better with company.",
}


class Step(NamedTuple):
    """In the words and the label, each {action} stands for its key."""

    words: str
    point: Vec | None = None  # to mark, in the player's zone
    label: str = ""  # of the mark


class HintSteps:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._walked, self._warps, self._tended = 0.0, session.warps, session.crops_tended
        self._was_in_course = False
        self._searched: tuple[object, float] = (None, -math.inf)  # for what, and when
        self._found: Vec | None = None

    def done(self, left: Collection[str], seconds: float) -> list[str]:
        """Those of the hints that are `left` which the player has now done. The menus report the others."""
        me, warps, was_in_course, attempt = self._session, self._warps, self._was_in_course, self._session.course
        self._warps, self._was_in_course = me.warps, attempt is not None
        self._walked += seconds * (me.grounded and me.body.velocity != ZERO)
        has_pair = len(self._own_portals) == 2
        progress = {
            "walk": self._walked > WALKING_SECONDS,
            "portals": "portals" in left and has_pair and not self._wants_wall(),
            "through": has_pair and self._warps > warps,
            "planet": me.zone == planet_of(me.name),
            "garden": me.crops_tended > self._tended,
            "course": attempt.finished if attempt else was_in_course,
        }
        return [name for name in left if progress.get(name)]

    def step(self, name: str, *, on_pad: bool, is_building: bool) -> Step:
        to_planet = "Press {menu}, and choose Your planet." if on_pad else "Press {planet} to go there."
        if name == "garden":
            return self._garden(to_planet, on_pad=on_pad, is_building=is_building)
        if name == "planet":
            return Step(f"You have a planet of your own. {to_planet}")
        if name == "dress":
            return Step("Try on a new hat: press {menu}, and choose Wardrobe.")
        if name == "friends" and self._session.builder.admin:
            return Step("Bring someone along: press {menu}, and choose Invite friends.")
        if name == "friends" and on_pad:  # its button gives up the course in which this hint often comes
            return Step("See who is here, and visit them: press {menu}, and choose Places and friends.")
        if name == "walk":
            look = "The right stick looks around." if on_pad else "Click, and then the mouse looks around."
            return Step(f"Walk with {{walk}}. {look}")
        if is_building:  # where the keys that follow do other things
            return Step("When you have done building, {build} takes you back to walking.")
        if name == "friends":
            return Step("Press {people} to see who is here, and to visit them.")
        if name == "course":
            return Step("Ready for a portal puzzle? Press {courses}, and play the first course.")
        return self._portals() if name == "portals" else self._through()

    def _portals(self) -> Step:
        """A portal shows what is in front of the other, so one on the ground would show only sky."""
        on_walls, own = self._slots_on_walls(), self._own_portals
        slot = int(0 in on_walls)
        if (wall := self._wall()) is None and self._session.replica.zone.shape.curvature:
            return Step("Aim at the ground, and fire two portals: {first_portal} and {second_portal}.")
        where = "a wall" if wall is None else "the marked wall"
        start = "Now the other end." if on_walls else "Portals are best on walls." if own else "Make a portal."
        return Step(f"{start} Aim at {where}, and fire with {SHOT_KEYS[slot]}.", wall, SHOT_KEYS[slot])

    def _through(self) -> Step:
        me, own = self._session, self._own_portals
        here = [Vec(*it.position) for it in own if it.zone == me.zone]
        if len(own) < 2 or not here:
            return Step("Fire two portals, with {first_portal} and {second_portal}, and walk into one.")
        nearest = min(here, key=lambda it: glm.distance(it, me.body.position))
        return Step("Walk into one of your portals, and come out of the other.", nearest, "Walk in")

    def _garden(self, to_planet: str, *, on_pad: bool, is_building: bool) -> Step:
        me = self._session
        if me.zone != planet_of(me.name):
            return Step(f"A garden is waiting on your planet. {to_planet}")
        if self._is_search_due(("crop", me.zone)):
            zone, pace = me.replica.zone, me.welcome.pace
            crops = ((zone.items[id], crop) for id, crop in me.replica.gardens.growing(zone).items())
            wanting = (Vec(*item.position) for item, crop in crops if wants_tending(zone, item, crop, pace))
            nearest = min(wanting, key=lambda it: glm.distance(it, me.body.position), default=None)
            self._found = None if nearest is None else nearest + zone.shape.up(nearest) * CROP_METRES
        if self._found is not None:
            start = "Press {build} to walk again. Then go" if is_building else "Crops earn coins. Walk"
            return Step(f"{start} up to the marked crop, face it, and press {{use}}.", self._found, "Your crop")
        if is_building:
            way = "{next_category} leads to “garden”" if on_pad else "Choose the category “garden”"
            return Step(f"{way}. Put a crop on the ground.")
        return Step("Crops earn coins. Press {build} to plant one.")

    @property
    def _own_portals(self) -> list[Portal]:
        me = self._session
        return [it for it in me.portals.values() if it.owner == me.name and it.slot is not None]

    def _slots_on_walls(self) -> set[int | None]:
        atlas = self._session.replica.atlas
        return {it.slot for it in self._own_portals if it.zone in atlas and is_on_wall(atlas[it.zone], it)}

    def _wants_wall(self) -> bool:
        """Whether a portal is on the ground although there is a wall for it."""
        is_room = not self._session.replica.zone.shape.curvature
        return len(self._slots_on_walls()) < 2 and (is_room or self._wall() is not None)

    def _wall(self) -> Vec | None:
        me, own = self._session, self._own_portals
        if self._is_search_due(("wall", me.zone, own)):
            view = me.viewpoint(clock())
            self._found = best_wall(view.atlas, view.body, {it.host for it in own}, self._found)
        return self._found

    def _is_search_due(self, subject: object) -> bool:
        (was, at), now = self._searched, clock()
        if is_due := subject != was or now > at + SEARCH_SECONDS:
            self._searched = subject, now
        return is_due
