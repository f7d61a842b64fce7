"""A party on the game screen: its panel, an invitation to gather or to link, and the scores of hide-and-seek."""

import math
from collections.abc import Callable, Iterable
from functools import partial

from warpgarden_shared.gameplay.courses import is_copy
from warpgarden_shared.gameplay.party import Gathering
from warpgarden_shared.protocol.notifications import Chat
from warpgarden_shared.protocol.results import Presence
from warpgarden_shared.zones.player_zones import owner_of

from ...modes.camera.camera_control import CameraControl
from ...modes.mode import Mode, Submit
from ...modes.party.panel import PartyPanel
from ...modes.party.photo import PhotoMode
from ...session.session import Session
from ...settings.settings import Preferences
from ...ui.gui import Gui
from ...ui.hud.course_hud import declare_notice
from ...ui.hud.hud import declare_scores
from ...ui.theme import GOLD, LILAC, PAPER
from ..link_requests import LinkRequests

INVITATION_SECONDS, FOLLOWING_SECONDS, SCORES_SECONDS = 60.0, 120.0, 60.0
POLL_SECONDS = 1.5  # between requests for the zone of the player who is being followed


class PartyControls:
    def __init__(
        self,
        session: Session,
        submit: Submit,
        camera: CameraControl,
        preferences: Preferences,
        walk: Mode,
        switch: Callable[[Mode], None],
    ) -> None:
        self._session, self._submit, self._camera, self._preferences = session, submit, camera, preferences
        self._walk, self._switch = walk, switch
        self._now = self._frame_seconds = 0.0
        self._links = LinkRequests(session, submit)
        self._gathering: Gathering | None = None
        self._invited_until = self._following_until = self._scores_until = self._polled_at = -math.inf

    @property
    def has_something_to_show(self) -> bool:
        return (
            self._now < max(self._invited_until, self._following_until)
            or self._links.asker is not None
            or self._offers_round
            or self._lacks_seek_sign
        )

    def open_panel(self, take_picture: Callable[[], object]) -> None:
        self._switch(PartyPanel(self._session, self._submit, partial(self._photo_mode, take_picture), self._walk))

    def take_photos(self, take_picture: Callable[[], object]) -> None:
        self._switch(self._photo_mode(take_picture))

    def _photo_mode(self, take_picture: Callable[[], object]) -> Mode:
        return PhotoMode(self._session, self._camera, self._preferences, take_picture)

    def update(self, now: float, said: Iterable[Chat]) -> None:
        self._frame_seconds = min(now - self._now, 0.5)
        self._links.update(said)
        replica, self._now = self._session.replica, now
        if replica.gathering != self._gathering:
            self._gathering = replica.gathering
            self._invited_until, self._following_until = now + INVITATION_SECONDS, -math.inf
        if replica.round.seeker:
            self._scores_until = now + SCORES_SECONDS
        if self._polled_at + POLL_SECONDS < now < self._following_until:
            self._polled_at = math.inf
            self._submit(self._session.call("who"), lambda why: self._follow(()), self._follow)

    def act(self, action: str) -> bool:
        """Handle an action, and return whether it answered a notice."""
        if action != "join" or not self.has_something_to_show:
            return False
        if self._now < self._invited_until:
            self._invited_until, self._following_until = -math.inf, self._now + FOLLOWING_SECONDS
        elif self._links.asker:
            self._links.agree()
        elif self._now < self._following_until:
            self._following_until = -math.inf
        else:
            self._next_round()
        return True

    def declare(self, gui: Gui, top: float, *, is_building: bool) -> float:
        """Declare the notices under `top`, and return the y of their lower edge."""
        keys, round, answer = self._preferences.shown_keys, self._session.replica.round, partial(self.act, "join")
        if not (round.seeker or self.has_something_to_show):
            return top
        key = keys.format_keys("{build}, then {join}  " if is_building and keys.on_pad else "{join}  ")
        if self._gathering and self._now < self._invited_until:
            words = f"{self._gathering.name} asks you to join them.\n{key}Go with {self._gathering.name}"
            top, key = declare_notice(gui, top, words, LILAC, answer), ""
        elif asker := self._links.asker:
            cost = " If you have no spare gate, you buy one." * self._session.builder.pays
            words = f"{asker} would like to link planets.{cost}\n{key}Link with {asker}"
            top, key = declare_notice(gui, top, words, LILAC, answer), ""
            self._links.note_shown(self._frame_seconds)
        elif self._gathering and self._now < self._following_until:
            words = f"You go where {self._gathering.name} goes next.\n{key}Stay"
            top, key = declare_notice(gui, top, words, PAPER, answer), ""
        if round.seeker or self._offers_round:
            top = declare_scores(gui, top, round, self._session.name)
        if self._offers_round:
            who = "you seek" if round.next_seeker == self._session.name else f"{round.next_seeker} seeks"
            top = declare_notice(gui, top, f"{key}Next round: {who}", GOLD, self._next_round)
        elif self._lacks_seek_sign:
            top = declare_notice(gui, top, f"{key}Play hide-and-seek", GOLD, self._next_round)
        return top

    @property
    def _lacks_seek_sign(self) -> bool:
        """Whether this is a dark zone with no sign that starts a round, such as an older world's maze."""
        zone = self._session.replica.zone
        if not zone.cone or self._session.replica.round.seeker or owner_of(zone.name) or is_copy(zone.name):
            return False
        return all(zone.catalogue[it.kind].behaviour != "seek_sign" for it in zone.mechanisms.items.values())

    @property
    def _offers_round(self) -> bool:
        return self._now < self._scores_until and self._session.replica.round.next_seeker is not None

    def _next_round(self) -> None:
        self._submit(self._session.command("/seek next"))

    def _follow(self, people: tuple[Presence, ...]) -> None:
        """Go to whoever sent the invitation, as soon as they are in another zone."""
        self._polled_at = self._now
        leader = next((it for it in people if self._gathering and it.name == self._gathering.name), None)
        if self._now < self._following_until and not (leader and leader.zone == self._session.zone):
            self._following_until = -math.inf
            if self._gathering:
                self._submit(self._session.command(f"/meet {self._gathering.name}"))
