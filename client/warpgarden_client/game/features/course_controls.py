"""Courses on the game screen: their keys, the clock and the notices, and the card that follows a finish."""

import math
from collections.abc import Callable, Iterable
from functools import partial

from warpgarden_shared.gameplay.courses import Attempt, is_built_in, is_copy, is_course, may_test, start_of
from warpgarden_shared.protocol.notifications import Chat
from warpgarden_shared.zones.player_zones import owner_of

from ...modes.courses.course_invitations import CourseInvitations
from ...modes.courses.course_list import CourseList
from ...modes.courses.course_pictures import CoursePictures
from ...modes.courses.courses import CoursesPanel
from ...modes.courses.finish import FinishCard, PublishCard
from ...modes.mode import Ask, Mode, Submit
from ...render.thumbnails import Thumbnails
from ...session.session import Session
from ...settings.bindings import Bindings
from ...ui.gui import Callback, Gui
from ...ui.hud.course_hud import declare_clock, declare_notice
from ...ui.theme import GOLD, LILAC, PAPER

CARD_DELAY_SECONDS = 0.8  # so that the last clicks and jumps of a run do not land on the card's buttons


class CourseControls:
    def __init__(
        self,
        session: Session,
        submit: Submit,
        ask: Ask,
        thumbnails: Thumbnails,
        courses: CourseList,
        walk: Mode,
        switch: Callable[[Mode], None],
    ) -> None:
        self._session, self._submit, self._ask, self._thumbnails = session, submit, ask, thumbnails
        self._courses, self._walk, self._switch = courses, walk, switch
        self._invitations = CourseInvitations(session, submit)
        self._zone, self._coins_at_start = session.zone, session.coins
        self._card: Mode | None = None  # of this attempt, once it has been shown
        self._card_at = math.inf

    @property
    def has_something_to_show(self) -> bool:
        return bool(self._session.course or self._invitations.notice or self._offer())

    def update(self, now: float, said: Iterable[Chat], *, is_busy: bool) -> None:
        """While the player `is_busy`, in a menu or the chat, the card waits."""
        session = self._session
        self._invitations.update(said)
        if (zone := session.zone) != self._zone:
            if is_copy(zone) or is_copy(self._zone):  # an attempt has begun or ended, perhaps by a friend's doing
                self._switch(self._walk)
            self._zone, self._coins_at_start, self._card, self._card_at = zone, session.coins, None, math.inf
        attempt = session.course
        self._card_at = min(self._card_at, now + CARD_DELAY_SECONDS) if attempt and attempt.finished else math.inf
        if attempt and now >= self._card_at and self._card is None and not is_busy:
            self._show_card(attempt)

    def act(self, action: str) -> bool:
        """Handle an action, and return whether it was one for courses."""
        session, attempt = self._session, self._session.course
        if action == "courses":
            self.list_courses()
        elif action == "join" and (party := self._invitations.notice):
            self._invitations.forget(party)
            self._courses.play(party.zone, [party.name])
        elif action == "play" and attempt and attempt.finished:
            self._show_card(attempt)
        elif action in ("play", "restart") and attempt:
            self._submit(session.command("/restart"))
        elif action == "give_up" and attempt:
            self._submit(session.command("/giveup"))
        elif action == "play":
            self._courses.play(session.zone)
        else:
            return False
        return True

    def list_courses(self) -> None:
        session, submit = self._session, self._submit
        pictures = CoursePictures(session, submit, self._thumbnails)
        self._switch(CoursesPanel(session, submit, self._ask, self._courses, self._invitations, pictures, self._walk))

    def declare(self, gui: Gui, keys: Bindings, top: float, *, is_building: bool) -> float:
        """Declare the clock and the notices under `top`, and return the y of their lower edge."""
        zone = self._session.replica.zone
        if attempt := self._session.course:
            labels = {"restart": "Restart", "give_up": "Give up"}
            if attempt.finished:
                labels = {"play": "Publish" if self._may_publish(attempt) else "Result", "give_up": "Leave"}
            buttons: dict[str, Callback] = {f"{keys.label(it)}  {labels[it]}": partial(self.act, it) for it in labels}
            top = declare_clock(gui, top, attempt, buttons)
        elif offer := self._offer():
            top = declare_notice(gui, top, f"{keys.label('play')}  {offer}", GOLD, partial(self.act, "play"))
        elif is_building and start_of(zone) and not is_course(zone) and may_test(zone, self._session.builder):
            top = declare_notice(gui, top, "Add a finish, and this is a course.", PAPER, None)
        if party := self._invitations.notice:
            key = keys.format_keys("{build}, then {join}" if is_building and keys.on_pad else "{join}")
            words = f"{party.name} asks you to play {party.title}.\n{key}  Join"
            top = declare_notice(gui, top, words, LILAC, partial(self.act, "join"))
        return top

    def _offer(self) -> str:
        """What the key that plays would do in this zone."""
        zone = self._session.replica.zone
        if is_copy(zone.name) or not is_course(zone):
            return ""
        course = self._courses.find(zone.name)
        if may_test(zone, self._session.builder):
            return f"Test or play {course.title}" if course else "Test this course"
        return f"Play {course.title}" if course else ""

    def _may_publish(self, attempt: Attempt) -> bool:
        """A copy does not say who builds in its course, but only one of them can have started a test."""
        session = self._session
        is_maker = session.builder.admin or session.name in (*attempt.party[:1], owner_of(attempt.zone or ""))
        return attempt.is_test and attempt.is_timed and is_maker

    def _show_card(self, attempt: Attempt) -> None:
        session, common = self._session, (self._session, self._submit, self._courses, attempt, self._walk)
        if self._card is None and self._may_publish(attempt):
            self._card = PublishCard(*common)
        elif self._card is None:
            coins = (session.coins - self._coins_at_start) * is_built_in(attempt.zone or "")
            self._card = FinishCard(*common, coins, self.list_courses)
        self._switch(self._card)
