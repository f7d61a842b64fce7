"""What the use key would do now: with a prop, a seat, a mechanism, a crop, a course or the mail."""

import math
from collections.abc import Callable, Coroutine, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from pyglm import glm

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay import gardening, using
from warpgarden_shared.gameplay.appearance import Seat, seats_in_reach
from warpgarden_shared.gameplay.courses import is_copy, is_course, may_test, original_of
from warpgarden_shared.gameplay.mail import addressee
from warpgarden_shared.gameplay.props import within_reach
from warpgarden_shared.geometry import FORWARD, NO_TURN, NO_WARP, Box, Vec, flattened, xyz
from warpgarden_shared.movement.raycast import Trace, gaze, trace
from warpgarden_shared.text import counted
from warpgarden_shared.zones.mechanisms import Mechanisms
from warpgarden_shared.zones.terrain import Floats
from warpgarden_shared.zones.zone import Item, Zone

from ...render.scene import Scene
from ...session.session import Session
from ...session.world.viewpoint import Viewpoint
from ..camera.camera_control import CameraControl
from ..courses.course_list import CourseList
from ..mail.panels import MailPanels
from ..mode import Mode, Pointer

AHEAD_COSINE = math.cos(math.radians(40))  # how far off the aim a prop or an item may be
AIMED_COSINE = math.cos(math.radians(20))  # a prop that is this near to the aim goes before the item behind it
BOARD_REACH = 6.0  # metres; a scoreboard is read from farther off than a button is pressed


class Use(NamedTuple):
    """With no `call` and no `panel`, `words` say why nothing would happen."""

    words: str
    call: Callable[[], Coroutine[Any, Any, object]] | None = None
    item: Item | None = None
    panel: Callable[[Mode], Mode] | None = None  # makes the one to open, given the mode to go back to

    @property
    def is_possible(self) -> bool:
        return bool(self.call or self.panel)


class UseKey:
    def __init__(self, session: Session, camera: CameraControl, courses: CourseList, mail: MailPanels) -> None:
        self._session, self._camera, self._courses = session, camera, courses
        self._mail = mail
        self._spheres: tuple[Mechanisms | None, Floats] = (None, np.zeros((0, 4)))  # bounding spheres, cached
        self._aimed: tuple[object, Trace] | None = None  # the latest ray of aim, after its inputs
        # A player who stands still keeps one viewpoint, so these are worked out once.
        self._may_reach, self._ahead = lru_cache(1)(self._may_reach_a_mechanism), lru_cache(1)(_items_ahead)
        self._seats = lru_cache(1)(_seats_in_reach)

    def find(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Use | None:
        """What is aimed at comes first. Then it is enough to stand before something, which spares a gamepad's aim."""
        session = self._session
        if session.carrying:
            return Use("", session.drop)
        if session.replica.appearance.seat:
            return Use("", partial(session.sit, None))
        prop, cosine = self._prop(scene, me)
        if cosine > AIMED_COSINE:
            return prop
        if not self._may_reach(me):
            return prop or self._seat(scene, me)
        aimed = self._aimed_item(scene, me, pointer)
        if aimed and aimed.is_possible:
            return aimed
        if found := prop or self._seat(scene, me):
            return found
        # Only as far as the first that can be used, since in a garden there are many, and each takes rays.
        for zone, item in self._ahead(me):
            if (use := self._use_of(me, zone, item, only_usable=aimed is not None)) and use.is_possible:
                return use
            aimed = aimed or use
        return aimed

    def _may_reach_a_mechanism(self, me: Viewpoint) -> bool:
        """A quick first test, which spares most frames the rays."""
        zone, eye = me.eye.zone, me.eye.point
        if self._spheres[0] is not zone.mechanisms:
            rows = [(*it.position, zone.catalogue[it.kind].reach) for it in zone.mechanisms.items.values()]
            self._spheres = zone.mechanisms, np.array(rows).reshape(-1, 4)
        spheres = self._spheres[1]
        is_near = (np.linalg.norm(spheres[:, :3] - xyz(eye), axis=1) - spheres[:, 3] < BOARD_REACH).any()
        return bool(is_near) or any(glm.distance(it.nearest(eye), eye) < BOARD_REACH for it in zone.open_portals)

    def _prop(self, scene: Scene, me: Viewpoint) -> tuple[Use | None, float]:
        """The one that is nearest to the aim, with the cosine of its angle."""
        if not scene.props:
            return None, 0.0
        places = {id: (prop.motion.zone, prop.motion.pose.position) for id, prop in scene.props.items()}
        if not (offsets := within_reach(me.atlas, me.body, places)):
            return None, 0.0
        ahead = gaze(me.body, *(self._camera.aim(me) or (me.yaw, me.pitch))) * FORWARD
        if self._camera.in_map:
            offsets = {id: flattened(offset, me.body.up) for id, offset in offsets.items()}
        cosine, id = max((_cosine(ahead, offset), id) for id, offset in offsets.items())
        if cosine <= AHEAD_COSINE:
            return None, 0.0
        return Use(f"Pick up the {scene.props[id].kind}", partial(self._session.grab, id)), cosine

    def _seat(self, scene: Scene, me: Viewpoint) -> Use | None:
        zone = me.atlas[me.body.zone]
        for seat in self._seats(me):
            if all(not avatar.appearance or avatar.appearance.seat != seat for avatar in scene.avatars):
                item = zone.items[seat.item]
                return Use(f"Sit on the {item.label}", partial(self._session.sit, item.id))
        return None

    def _aimed_item(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Use | None:
        atlas = {name: zone.as_built for name, zone in me.atlas.items()}  # so that an open door can be aimed at
        if self._camera.in_map:
            line = scene.pick(atlas, pointer.x, pointer.y, pointer.size)
            if glm.distance(line.point, me.body.eye) > BOARD_REACH:
                return None
        elif self._aimed and self._aimed[0] == (me, scene.camera, scene.cutaway):
            line = self._aimed[1]
        else:
            as_built = replace(me, atlas=atlas)
            aim = self._camera.aim(as_built) or (me.yaw, me.pitch)
            line = trace(atlas, as_built.eye, gaze(me.body, *aim) * FORWARD * BOARD_REACH)
            self._aimed = (me, scene.camera, scene.cutaway), line
        zone = me.atlas[line.zone.name]
        item = zone.mechanisms.items.get(line.hit.item or 0) if line.hit else None
        return self._use_of(me, zone, item, is_aimed_at=True) if item else None

    def _use_of(
        self, me: Viewpoint, zone: Zone, item: Item, *, is_aimed_at: bool = False, only_usable: bool = False
    ) -> Use | None:
        behaviour = zone.catalogue[item.kind].behaviour
        if behaviour == "scoreboard" or (behaviour == "start" and not is_copy(zone.name)):
            return self._course_use(zone, item) if is_aimed_at or _is_reached(me, item) else None
        if behaviour in ("mailbox", "guest_book") and not is_copy(zone.name):
            return self._mail_use(item, is_book=behaviour == "guest_book") if _is_reached(me, item) else None
        if behaviour == "seek_sign":
            return self._seek_sign_use(item) if _is_reached(me, item) else None
        if behaviour == "crop":
            use = self._crop_use(zone, item)
            return use if (use.call or not only_usable) and _is_reached(me, item) else None
        if not (using.is_usable(zone, item) and _is_reached(me, item)):
            return None
        try:
            using.check_by_hand(zone, item)
        except Refused as refusal:
            return Use(refusal.message)
        has_key = not using.is_locked(zone, item) or using.has_key(zone, item, self._session.builder)
        if has_key is False:
            return Use(f"That {item.label} is locked.")
        words = using.prompt(zone, item) if has_key else f"Try the locked {item.label}"
        return Use(words, partial(self._session.use, item.id), item)

    def _mail_use(self, item: Item, *, is_book: bool) -> Use:
        mail, owner, unread = self._mail, addressee(item), self._session.replica.unread
        if is_book:
            whose = "your" if owner == self._session.name else f"{owner}'s" if owner else "the"
            return Use(f"Open {whose} guest book", None, item, partial(mail.guest_book, item))
        if owner and owner != self._session.name:
            return Use(f"Write to {owner}", None, item, partial(mail.letter_to, owner))
        return Use(f"Read {counted(unread, 'new letter')}" if unread else "Open your mailbox", None, item, mail.letters)

    def _seek_sign_use(self, sign: Item) -> Use | None:
        if (round := self._session.replica.round).seeker:
            return None
        words = f"Next round: {round.next_seeker} seeks" if round.next_seeker else "Play hide-and-seek"
        return Use(words, partial(self._session.command, "/seek next"), sign)

    def _crop_use(self, zone: Zone, item: Item) -> Use:
        session = self._session
        crop, builder, pace = session.replica.gardens.crop(zone, item), session.builder, session.welcome.pace
        try:
            gardening.check_may_tend(zone, item, crop, builder)
        except Refused as refusal:
            return Use(refusal.message)
        words = gardening.prompt(zone, item, crop, builder, pace)
        if not gardening.wants_tending(zone, item, crop, pace):
            return Use(words)
        return Use(words, partial(session.use, item.id), item._replace(growth=crop.growth))

    def _course_use(self, zone: Zone, item: Item) -> Use | None:
        named = str(zone.settings(item).get("course", "")).strip()
        name = named or original_of(zone.name)
        if course := self._courses.find(name):
            return Use(f"Play {course.title}", partial(self._session.command, f"/play {course.zone}"), item)
        if not self._courses.is_answered(name) or (is_copy(zone.name) and not named):
            return None
        if not named and not is_course(zone):
            return Use("A course needs a start and a finish.")
        if not named and may_test(zone, self._session.builder):
            return Use("Test this course", partial(self._session.command, f"/play {name}"), item)
        return Use("That course is not published.")


def _seats_in_reach(me: Viewpoint) -> list[Seat]:
    return list(seats_in_reach(me.atlas[me.body.zone], me.body)) if me.body.grounded else []


def _items_ahead(me: Viewpoint) -> list[tuple[Zone, Item]]:
    """The mechanisms before the player or under them, at any height. The one most nearly ahead comes first."""
    return [(zone, zone.items[id]) for _, zone, id in sorted(_bearings(me), key=lambda it: -it[0])]


def _bearings(me: Viewpoint) -> Iterator[tuple[float, Zone, int]]:
    eye, up, reach = me.eye, me.body.up, using.USE_REACH
    ahead = gaze(me.body, me.yaw, 0) * FORWARD
    portals = (it for it in eye.zone.open_portals if glm.distance(it.nearest(eye.point), eye.point) < reach)
    for zone, warp in [(eye.zone, NO_WARP), *((me.atlas[it.exit.zone], it.warp) for it in portals)]:
        there, back = warp.point(eye.point), glm.conjugate(warp.rotation * eye.warp.rotation)
        for box in zone.around(Box(there, Vec(reach), NO_TURN)) if zone.mechanisms.items else ():
            if box.item in zone.mechanisms.items and glm.length(nearest := box.closest(there) - there) <= reach:
                cosine = _cosine(ahead, flattened(back * (box.centre - there), up))
                # Lamps stand everywhere, and should not prompt whoever walks past.
                least = AIMED_COSINE if zone.catalogue[zone.items[box.item].kind].behaviour == "lamp" else AHEAD_COSINE
                if cosine > least or glm.length(flattened(back * nearest, up)) < 0.1:
                    yield cosine, zone, box.item


def _is_reached(me: Viewpoint, item: Item) -> bool:
    try:
        using.reached(me.atlas, me.body, item.id)
    except Refused:
        return False
    return True


def _cosine(ahead: Vec, offset: Vec) -> float:
    return glm.dot(ahead, offset) / max(glm.length(offset), 1e-9)
