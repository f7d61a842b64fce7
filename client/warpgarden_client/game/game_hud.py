"""Lays out all that the game screen shows over its scene: the HUD, notices, the chat and the mode's widgets."""

from functools import partial

from ..modes.camera.build_view import PAD_VIEW_HINTS, VIEW_HINTS
from ..modes.camera.camera_control import CameraControl
from ..render.scene import Scene
from ..session.session import Session
from ..settings.settings import Preferences
from ..ui.gui import Gui
from ..ui.hud.chat import ChatBox
from ..ui.hud.hud import declare_banner, declare_hud, round_status_text
from ..ui.theme import BACKDROP, MARGIN
from .draw import over_minimap
from .earnings import Earnings
from .features.chat_controls import KEY_HINTS
from .features.features import Features
from .features.voice_controls import VoiceControls
from .hints.hints import Hints
from .hints.key_line import KeyLine
from .mode_switcher import ModeSwitcher
from .round_outcome import RoundOutcome

TWO_CARDS_WIDTH = 800  # the least width at which the card of news fits beside a hint


class GameHud:
    def __init__(
        self,
        session: Session,
        gui: Gui,
        *,
        modes: ModeSwitcher,
        features: Features,
        chat: ChatBox,
        camera: CameraControl,
        hints: Hints,
        voice: VoiceControls,
        preferences: Preferences,
    ) -> None:
        self._session, self._gui, self._modes, self._features = session, gui, modes, features
        self._chat, self._camera, self._hints, self._voice = chat, camera, hints, voice
        self._preferences = preferences
        self._key_line, self._earnings, self._outcome = KeyLine(preferences), Earnings(session), RoundOutcome()

    def update(self, now: float) -> None:
        """Call it in every frame, even in one that shows no HUD."""
        self._outcome.update(self._session.replica, now)

    def declare(self, scene: Scene, now: float, seconds: float, frame_stats: str) -> None:
        gui, session, modes, mode = self._gui, self._session, self._modes, self._modes.current
        line, opacity = self._shown_key_line(seconds)
        place, status = session.titles.label(session.zone), round_status_text(session.replica.round, session.name)
        top = under_keys = declare_hud(gui, place, line, status, frame_stats, opacity)
        if not modes.in_panel:
            top = self._declare_notices(scene, top, seconds, in_round=bool(status))
        declare_chat = partial(self._chat.declare, gui, mode.bottom_margin + MARGIN, top - MARGIN, seconds)
        is_chat_on_top = self._chat.draft.is_open and modes.in_panel  # or the panel would hide what is typed
        if not is_chat_on_top:
            declare_chat()
        corner = over_minimap(gui, mode.bottom_margin, is_shown=self._preferences.settings.minimap)
        if corner and self._camera.has_build_camera and not modes.in_panel:
            self._camera.build_view.declare(gui, self._preferences.shown_keys, *corner)
        gui.raise_layer()
        mode.declare(gui)
        self._features.places.declare(gui)
        if is_roaming := modes.is_walking and not session.course:
            self._features.mail.declare(gui, under_keys if gui.size[0] >= TWO_CARDS_WIDTH else top - MARGIN, seconds)
        self._earnings.declare(gui, now, is_shown=is_roaming)
        gui.raise_layer()
        if is_chat_on_top:
            declare_chat()
            gui.raise_layer()
        self._declare_banner(now)

    def _declare_notices(self, scene: Scene, top: float, seconds: float, *, in_round: bool) -> float:
        """Stack them at the left, under `top`, and return the y of their lower edge. A hint yields to the others."""
        gui, modes, courses, party = self._gui, self._modes, self._features.courses, self._features.party
        if not (in_round or courses.has_something_to_show or party.has_something_to_show):
            top = self._hints.declare(gui, scene, top, seconds, is_building=modes.current.context == "building")
        top = courses.declare(gui, self._preferences.shown_keys, top, is_building=modes.in_build_mode)
        top = party.declare(gui, top, is_building=modes.in_build_mode)
        return self._voice.declare_hint(gui, scene, top, seconds)

    def _declare_banner(self, now: float) -> None:
        if why := self._session.ended or self._session.interrupted:
            way_out = "{menu} leaves." if self._session.ended else "Reconnecting… {menu} opens the menu."
            declare_banner(self._gui, f"{why}\n{self._preferences.shown_keys.format_keys(way_out)}")
        elif outcome := self._outcome.text_at(now):
            declare_banner(self._gui, outcome, BACKDROP)

    def _shown_key_line(self, seconds: float) -> tuple[str, float]:
        """The line of keys at the top right, and its opacity."""
        modes, mode, on_pad = self._modes, self._modes.current, self._preferences.on_pad
        if on_pad and (self._chat.draft.is_open or mode.text_input):  # the on-screen keyboard names its own buttons
            return "", 1.0
        if self._chat.draft.is_open:
            return KEY_HINTS, 1.0
        hints = mode.key_hints
        if self._camera.has_build_camera and not (mode.text_input or modes.in_panel):
            hints += f" · {PAD_VIEW_HINTS if on_pad else VIEW_HINTS}"
        line = self._preferences.shown_keys.format_keys(hints)
        may_fade = modes.is_walking and not modes.walk.awaits_click
        return self._key_line.shown(line, seconds) if may_fade else (line, 1.0)
