"""Makes the controls of every feature, and passes them the game's frames and actions."""

from collections.abc import Sequence

from warpgarden_shared.protocol.notifications import Chat

from ...modes.camera.camera_control import CameraControl
from ...modes.courses.course_list import CourseList
from ...modes.layouts.saver import LayoutSaver
from ...modes.mode import Ask, Submit
from ...modes.models.services import ModelServices
from ...render.thumbnails import Thumbnails
from ...session.session import Session
from ...settings.settings import Preferences
from ...ui.hud.chat import ChatBox
from ..hints.hints import Hints
from ..mode_switcher import ModeSwitcher
from .chat_controls import ChatControls
from .command_controls import CommandControls
from .course_controls import CourseControls
from .mail_controls import MailControls
from .model_controls import ModelControls
from .party_controls import PartyControls
from .place_controls import PlaceControls
from .planet_controls import PlanetControls


class Features:
    def __init__(
        self,
        session: Session,
        submit: Submit,
        ask: Ask,
        *,
        modes: ModeSwitcher,
        chat: ChatBox,
        camera: CameraControl,
        courses: CourseList,
        saver: LayoutSaver,
        hints: Hints,
        thumbnails: Thumbnails,
        preferences: Preferences,
    ) -> None:
        self._session, self._modes, self._hints = session, modes, hints
        walk, switch = modes.walk, modes.switch
        self.courses = CourseControls(session, submit, ask, thumbnails, courses, walk, switch)
        self.planets = PlanetControls(
            session, submit, thumbnails, camera, preferences, walk, switch, modes.start_building
        )
        self.mail = MailControls(walk.mail, preferences, walk, switch)
        self.party = PartyControls(session, submit, camera, preferences, walk, switch)
        self.places = PlaceControls(session, submit, thumbnails, preferences, walk, switch, self._on_places_opened)
        services = ModelServices(session, submit, thumbnails, preferences, modes.holding)
        self.models = ModelControls(services, modes.return_mode, switch)
        self.chat = ChatControls(session, submit, chat, saver, modes, self._show_help)
        self.commands = CommandControls(session, submit, ask, chat, courses, self.chat.run_command, walk, switch)

    def update(self, now: float, said: Sequence[Chat], *, is_busy: bool) -> None:
        """`said` is this frame's new chat. While the player `is_busy`, in a menu or the chat, nothing opens unasked."""
        self.courses.update(now, said, is_busy=is_busy)
        self.planets.update(now, is_busy=is_busy or not self._modes.is_walking)
        self.party.update(now, said)

    def act(self, action: str) -> bool:
        """Offer an action to the features and the current mode, and return whether one of them used it."""
        mode = self._modes.current
        return (
            self.places.act(action, mode)  # first, since walk mode always takes the use key
            or mode.act(action)
            or self.courses.act(action)
            or self.party.act(action)
            or self._hints.act(action)
            or self.planets.act(action, mode)
        )

    def _on_places_opened(self) -> None:
        if not self._session.builder.admin:  # an admin's hint is about inviting friends instead
            self._hints.complete("friends")

    def _show_help(self) -> None:
        self.commands.show_list(self._modes.walk if self._modes.in_panel else self._modes.current)
