"""The game screen: passes input to the chat or the current mode, and draws each frame from the session."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from warpgarden_shared.gameplay.courses import is_copy
from warpgarden_shared.gameplay.outfits import Outfit
from warpgarden_shared.models.fitting import ModelSlot

from ..input.move_look import MoveLook, Stick
from ..modes.building.build import BuildMode
from ..modes.camera.build_view import PAD_VIEW_HINTS, VIEW_HINTS
from ..modes.camera.camera_control import CameraControl
from ..modes.courses.course_list import CourseList
from ..modes.layouts.panel import LayoutPanel
from ..modes.layouts.saver import LayoutSaver
from ..modes.mode import Ask, Mode, Pointer
from ..modes.models.services import ModelServices
from ..modes.panel import Panel
from ..modes.party.photo import PhotoMode
from ..modes.walking.gesture_wheel import GestureWheel
from ..modes.walking.walk import WalkMode
from ..modes.wording import reworded
from ..render.renderer import Renderer
from ..render.scene import Scene
from ..session.session import clock
from ..session.thread import SessionThread
from ..settings.settings import Preferences
from ..sound.soundscape import Soundscape
from ..sound.speakers import Speakers
from ..ui.gui import Gui
from ..ui.hud.chat import ChatBox
from ..ui.hud.hud import declare_banner, declare_hud, round_status_text
from ..ui.text_input import TextInput
from ..ui.theme import BACKDROP, MARGIN
from .carried_prop import CarriedProp
from .draw import draw_minimap, draw_scene, minimap_area, over_minimap
from .earnings import Earnings
from .features.chat_controls import KEY_HINTS, ChatControls
from .features.command_controls import CommandControls
from .features.course_controls import NO_BUILDING, CourseControls
from .features.mail_controls import MailControls
from .features.model_controls import ModelControls
from .features.party_controls import PartyControls
from .features.place_controls import PlaceControls
from .features.planet_controls import PlanetControls
from .features.voice_controls import VoiceControls
from .game_music import GameMusic
from .hints.hints import Hints
from .hints.key_line import KeyLine
from .input_routers import MouseRouter, PadRouter
from .pending_calls import PendingCalls
from .place_autosave import PlaceAutosave
from .round_outcome import RoundOutcome
from .scoreboards import Scoreboards

ARROWS = ("UP", "DOWN", "LEFT", "RIGHT")
TWO_CARDS_WIDTH = 800  # from which the news fits beside a hint


class Game:
    def __init__(
        self,
        thread: SessionThread,
        gui: Gui,
        renderer: Renderer,
        speakers: Speakers,
        preferences: Preferences,
        pause: Callable[[], None],
        ask: Ask,
    ) -> None:
        self.session = session = thread.opened.result()
        self.chat, self.move_look = ChatBox(session.name), MoveLook(session.controls, preferences)
        self.cursor = (gui.size[0] / 2, gui.size[1] / 2)
        self._gui, self._renderer, self._speakers = gui, renderer, speakers
        self._preferences, self._pause = preferences, pause
        self.calls, self._camera = PendingCalls(thread, self.chat), CameraControl(session, preferences)
        self._carried_prop, self._soundscape = CarriedProp(), Soundscape()
        self._music = GameMusic(session, self.calls.submit, speakers)
        self.hints = Hints(session, preferences, self._soundscape.cue)
        self.courses = CourseList(session, self.calls.submit)
        self.chat.reword = partial(reworded, session)
        self._walk = WalkMode(session, self.calls.submit, self._camera, self.courses, preferences)
        self.course_controls = CourseControls(
            session, self.calls.submit, ask, renderer.thumbnails, self.courses, self._walk, self._switch
        )
        self.planets = PlanetControls(
            session,
            self.calls.submit,
            renderer.thumbnails,
            self._camera,
            preferences,
            self._walk,
            self._switch,
            self._start_building,
        )
        self.mail = MailControls(self._walk.mail, preferences, self._walk, self._switch)
        self.party = PartyControls(session, self.calls.submit, self._camera, preferences, self._walk, self._switch)
        self.places = PlaceControls(
            session, self.calls.submit, renderer.thumbnails, preferences, self._walk, self._switch
        )
        self.places.on_open = lambda: None if session.builder.admin else self.hints.complete("friends")
        services = ModelServices(session, self.calls.submit, renderer.thumbnails, preferences, self._take_model)
        self.models = ModelControls(services, self._under_panels, self._switch)
        self._saver = LayoutSaver(session, self.calls.submit, ask)
        self.chat_controls = ChatControls(
            session, self.calls.submit, self.chat, self._saver, preferences, self._show_help, self._preview_layout
        )
        self.autosave = PlaceAutosave(thread, self.calls.submit, renderer.thumbnails, self._walk, self._switch)
        self.commands = CommandControls(
            session,
            self.calls.submit,
            ask,
            self.chat,
            self.courses,
            self.chat_controls.run_command,
            self._walk,
            self._switch,
        )
        self.voice = VoiceControls(session, speakers, preferences, ask)
        self._scoreboards = Scoreboards(session, self.calls.submit)
        self._earnings = Earnings(session)
        self._key_line = KeyLine(preferences)
        self._build: BuildMode | None = None
        self._mode: Mode = self._walk
        self._outcome = RoundOutcome()
        self.mouse, self.pad = MouseRouter(self, gui, self._camera, preferences), PadRouter(self, gui, self._camera)
        self.chat.add(f"Welcome to {session.welcome.world}, {session.name}.")

    @property
    def mode(self) -> Mode:
        return self._mode

    @property
    def text_input(self) -> TextInput | None:
        """The text input that has the keyboard, if any."""
        return self.chat.draft if self.chat.draft.is_open else self._mode.text_input

    @property
    def captures_mouse(self) -> bool:
        is_free = (
            self.text_input or self.session.ended or self._camera.in_map or self._preferences.settings.drag_to_look
        )
        return self._mode.captures_mouse and not is_free

    @property
    def has_build_camera(self) -> bool:
        return self._camera.has_build_camera

    def draw(
        self, seconds: float, walking: Stick, looking: Stick, frame_stats: str, *, paused: bool, hidden: bool = False
    ) -> None:
        """Advance by `seconds` and draw a frame. `walking` and `looking` are the gamepad's sticks.

        While a menu has `hidden` the world, the game goes on, but nothing is drawn.
        """
        self._preferences.on_pad |= any(looking)
        now, gui, session = clock(), self._gui, self.session
        self.calls.poll()
        if untitled := session.titles.take_due(now):
            self.calls.submit(session.titles.fetch(untitled), lambda why: None)
        self.sync_mode()
        if paused:  # a menu takes the release of a button that is down
            self._mode.interrupt()
        if isinstance(self._mode, GestureWheel) and not paused:
            self._mode.tilt(walking, looking)
            walking = looking = (0.0, 0.0)
        if not (paused or self.text_input):
            self.move_look.update(seconds, walking, looking)
        if not self._camera.orbit.first_person:
            self.move_look.level_after_portal(now, seconds)
        scene, said = self._build_scene(now, seconds), self.chat_controls.receive()
        self._outcome.update(session.replica, now)
        self.course_controls.update(now, said, is_busy=paused or self.chat.draft.is_open)
        self.planets.update(now, is_busy=paused or self.chat.draft.is_open or self._mode is not self._walk)
        self.autosave.update(now, is_busy=paused or self.chat.draft.is_open or self._mode is not self._walk)
        self.party.update(now, said)
        scene = self.voice.update_scene(self._scoreboards.update_scene(scene, now), now)
        self._speakers.play(*self._soundscape.update(scene, session.warps, said, seconds), self._soundscape.gains_now)
        self._music.update(scene, now)
        scene = self.places.update_scene(self.mail.update_scene(scene), now, self._mode)
        self.hints.update(seconds)
        if hidden:
            return
        if isinstance(self._mode, PhotoMode) and not (session.ended or session.interrupted):
            self._renderer.draw(scene, gui.pixels, seconds)
            self._mode.declare(gui)
            return
        minimap = minimap_area(gui, self._mode.bottom_margin) if self._preferences.settings.minimap else None
        lit = draw_scene(self._renderer, gui, scene, self.chat.speech, seconds, minimap, session.titles.label)
        self.voice.declare_talkers(gui, scene, lit)
        if paused:
            return
        if self._preferences.settings.minimap:
            draw_minimap(self._renderer, gui, scene, self._mode.bottom_margin, redraw=self._camera.minimap_is_due)
        self._declare_interface(now, seconds, scene, frame_stats)

    def press(self, key: str) -> None:
        """Handle a key, given by its name."""
        if self.chat.draft.is_open:
            self.chat_controls.press(key)
        elif self._mode.text_input:
            if key in ("ENTER", "ESCAPE"):
                self._mode.end_text_input(confirmed=key == "ENTER")
        elif isinstance(self._mode, Panel) and (key in ARROWS or (key == "ENTER" and self._gui.navigate(key))):
            pass  # the arrows come to `navigate` too
        elif action := self._preferences.keys.action(key, self._mode.context):
            self.act(key, action)
        self.sync_mode()

    def act(self, key: str, action: str) -> None:
        """Perform the action that a key or a gamepad's button is bound to."""
        self.refresh_pointer()
        if self.session.ended and action == "menu":
            self._pause()
        elif (
            self.places.act(action, self._mode)
            or self._mode.act(action)
            or self.course_controls.act(action)
            or self.party.act(action)
            or self.hints.act(action)
            or self.planets.act(action, self._mode)
            or (self.has_build_camera and self._camera.build_view.act(action))
        ):
            pass
        elif action in ("chat", "command"):
            self.chat_controls.open("/" * (action == "command"))
        elif action == "gestures" and self._mode is self._walk:
            self._switch(
                GestureWheel(self.session, self.calls.submit, self._renderer.thumbnails, self._gui, self._walk)
            )
        elif action == "add_model":
            self.models.choose_file()
        elif action == "camera":
            self._camera.toggle_camera()
        elif action == "map":
            self._camera.toggle_map()
        elif action in ("build", "menu") and self._mode is not self._walk:
            self._switch(self._walk)
        elif action in ("build", "ground") and is_copy(self.session.zone):
            self.chat.warn(self._preferences.shown_keys.format_keys(NO_BUILDING))
        elif action == "build":
            self._start_building()
        elif action == "menu":
            self._pause()
        else:
            self.move_look.press(key, action)

    def navigate(self, motion: str) -> None:
        """Handle an arrow or a page key. Unlike other keys, these repeat while held."""
        if self.chat.draft.is_open:
            self.chat_controls.navigate(motion)
        elif isinstance(self._mode, Panel) and not self.text_input:
            self._gui.navigate(motion)
            self._mode.dialog.turn_page((motion == "PAGEDOWN") - (motion == "PAGEUP"))

    def lose_focus(self) -> None:
        """Release the keys and the mouse, since the window has lost the keyboard's focus."""
        self.move_look.release_all()
        self._mode.interrupt()
        self.mouse.lose_focus()
        self._walk.captures_mouse = False

    def refresh_pointer(self) -> None:
        """Make the next input apply to what is under the cursor now, since it may have moved since the last frame."""
        self._build_scene(clock(), 0)

    def sync_mode(self) -> None:
        """Switch modes if the current one asks to, and release the movement keys while the player types."""
        if next_mode := self._mode.next_mode:
            self._mode.next_mode = None
            self._switch(next_mode)
        self._camera.is_building = self._mode.context == "building"
        self.move_look.steered = self._camera.build_view if self.has_build_camera else None
        if self.text_input:
            self.move_look.release_all()

    def show_layouts(self) -> LayoutPanel:
        build = self._build_mode()
        self._switch(panel := build.layout_panel(build if self._mode is build else self._walk, selected=[]))
        return panel

    def show_planet_panel(self) -> None:
        self.planets.open_panel(self._walk)

    def wear(self, outfit: Outfit) -> None:
        """Put it on, here and in every world from now on."""
        self._preferences.wear(outfit)
        self.calls.submit(self.session.dress(**outfit._asdict()))

    def wear_model(self, slot: ModelSlot, model: str) -> None:
        """Put it on, here and in every world that has it."""
        self._preferences.change(**{f"{slot}_model": model})
        self.calls.submit(self.session.wear(slot, model))

    @property
    def _key_hints(self) -> str:
        if not self.has_build_camera or self.text_input or isinstance(self._mode, Panel):
            return self._mode.key_hints
        return f"{self._mode.key_hints} · {PAD_VIEW_HINTS if self._preferences.on_pad else VIEW_HINTS}"

    def _declare_interface(self, now: float, seconds: float, scene: Scene, frame_stats: str) -> None:
        gui, session, keys = self._gui, self.session, self._preferences.shown_keys
        line, opacity = self._shown_key_line(seconds)
        place, status = session.titles.label(session.zone), round_status_text(session.replica.round, session.name)
        top = under_keys = declare_hud(gui, place, line, status, frame_stats, opacity)
        if not isinstance(self._mode, Panel):
            if not (status or self.course_controls.has_something_to_show or self.party.has_something_to_show):
                top = self.hints.declare(gui, scene, top, seconds, is_building=self._mode.context == "building")
            top = self.course_controls.declare(gui, keys, top, is_building=self._mode is self._build)
            top = self.party.declare(gui, top, is_building=self._mode is self._build)
            top = self.voice.declare_hint(gui, scene, top, seconds)
        declare_chat = partial(self.chat.declare, gui, self._mode.bottom_margin + MARGIN, top - MARGIN, seconds)
        is_chat_on_top = self.chat.draft.is_open and isinstance(self._mode, Panel)  # or one would type unseen
        if not is_chat_on_top:
            declare_chat()
        corner = over_minimap(gui, self._mode.bottom_margin, is_shown=self._preferences.settings.minimap)
        if corner and self.has_build_camera and not isinstance(self._mode, Panel):
            self._camera.build_view.declare(gui, keys, *corner)
        gui.raise_layer()
        self._mode.declare(gui)
        self.places.declare(gui)
        if self._mode is self._walk and not session.course:
            self.mail.declare(gui, under_keys if gui.size[0] >= TWO_CARDS_WIDTH else top - MARGIN, seconds)
        self._earnings.declare(gui, now, is_shown=self._mode is self._walk and not session.course)
        gui.raise_layer()
        if is_chat_on_top:
            declare_chat()
            gui.raise_layer()
        if why := session.ended or session.interrupted:
            way_out = "{menu} leaves." if session.ended else "Reconnecting… {menu} opens the menu."
            declare_banner(gui, f"{why}\n{keys.format_keys(way_out)}")
        elif outcome := self._outcome.text_at(now):
            declare_banner(gui, outcome, BACKDROP)

    def _shown_key_line(self, seconds: float) -> tuple[str, float]:
        if self.text_input and self._preferences.on_pad:  # the keyboard on the screen names its own buttons
            return "", 1.0
        if self.chat.draft.is_open:
            return KEY_HINTS, 1.0
        line = self._preferences.shown_keys.format_keys(self._key_hints)
        may_fade = self._mode is self._walk and not self._walk.awaits_click
        return self._key_line.shown(line, seconds) if may_fade else (line, 1.0)

    def _build_scene(self, now: float, seconds: float) -> Scene:
        """Return the scene at this instant. The mode also learns from it what is under the cursor."""
        session, gui, me = self.session, self._gui, self._camera.viewpoint(now, seconds)
        is_held = self.move_look.is_held
        if self._preferences.on_pad and not self._camera.in_map:
            pointer = Pointer(gui.size[0] / 2, gui.size[1] / 2, gui.size)
        else:
            pointer = Pointer(*self.cursor, gui.size, is_held("run"), is_held("fine"), gui.covers(*self.cursor))
        scene = self._carried_prop.update_scene(self._camera.scene(me, pointer, seconds), me, session.carrying, seconds)
        scene = self._mode.update_scene(scene, me, pointer)
        session.controls.aiming = self._mode.aims or self._camera.in_map or bool(me.centre.zone.cone)
        return scene

    def _switch(self, mode: Mode) -> None:
        if mode is not self._mode:
            self._mode.end()
            is_focused = isinstance(mode, Panel) and (mode.starts_focused or self._preferences.on_pad)
            self._mode, self._gui.focus = mode, 0 if is_focused and not mode.text_input else None

    def _start_building(self) -> None:
        self._switch(build := self._build_mode())
        build.begin()

    def _under_panels(self) -> Mode:
        return self._build if self._build and self._mode is self._build else self._walk

    def _take_model(self, name: str) -> Mode:
        if is_copy(self.session.zone):
            self.chat.warn(self._preferences.shown_keys.format_keys(NO_BUILDING))
            return self._walk
        (build := self._build_mode()).begin(name)
        return build

    def _build_mode(self) -> BuildMode:
        if self._build is None:
            submit, thumbnails = self.calls.submit, self._renderer.thumbnails
            self._build = BuildMode(
                self.session,
                submit,
                thumbnails,
                self._saver,
                self._camera,
                self.courses,
                self._preferences,
                partial(self.act, ""),
                self.models.open_panel,
            )
        return self._build

    def _show_help(self) -> None:
        self.commands.show_list(self._walk if isinstance(self._mode, Panel) else self._mode)

    def _preview_layout(self, path: Path) -> None:
        self.show_layouts().choose(path)
