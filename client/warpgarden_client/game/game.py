"""The game screen: passes input to the chat or the current mode, and draws each frame from the session."""

from collections.abc import Callable
from functools import partial

from warpgarden_shared.gameplay.outfits import Outfit
from warpgarden_shared.models.fitting import ModelSlot

from ..input.move_look import MoveLook, Stick
from ..modes.building.build import BuildMode
from ..modes.camera.camera_control import CameraControl
from ..modes.courses.course_list import CourseList
from ..modes.layouts.saver import LayoutSaver
from ..modes.mode import Ask, Mode, Pointer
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
from ..ui.text_input import TextInput
from .carried_prop import CarriedProp
from .draw import draw_minimap, draw_scene, minimap_area
from .features.features import Features
from .features.voice_controls import VoiceControls
from .game_hud import GameHud
from .game_music import GameMusic
from .hints.hints import Hints
from .input_routers import MouseRouter, PadRouter
from .mode_switcher import ModeSwitcher
from .pending_calls import PendingCalls
from .place_autosave import PlaceAutosave
from .scoreboards import Scoreboards

ARROWS = ("UP", "DOWN", "LEFT", "RIGHT")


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
        self.chat.reword = partial(reworded, session)
        submit, chat, camera, thumbnails = self.calls.submit, self.chat, self._camera, renderer.thumbnails
        self._carried_prop, self._scoreboards = CarriedProp(), Scoreboards(session, submit)
        self._soundscape, self._music = Soundscape(), GameMusic(session, submit, speakers)
        self._courses, self._saver = CourseList(session, submit), LayoutSaver(session, submit, ask)
        self.hints = Hints(session, preferences, self._soundscape.cue)
        self.voice = VoiceControls(session, speakers, preferences, ask)
        walk = WalkMode(session, submit, camera, self._courses, preferences)
        self.modes = ModeSwitcher(session, gui, chat, preferences, walk, self._make_build_mode)
        self.autosave = PlaceAutosave(thread, submit, thumbnails, walk, self.modes.switch)
        self.features = Features(
            session,
            submit,
            ask,
            modes=self.modes,
            chat=chat,
            camera=camera,
            courses=self._courses,
            saver=self._saver,
            hints=self.hints,
            thumbnails=thumbnails,
            preferences=preferences,
        )
        self._hud = GameHud(
            session,
            gui,
            modes=self.modes,
            features=self.features,
            chat=chat,
            camera=camera,
            hints=self.hints,
            voice=self.voice,
            preferences=preferences,
        )
        self.mouse, self.pad = MouseRouter(self, gui, camera, preferences), PadRouter(self, gui, camera)
        self.chat.add(f"Welcome to {session.welcome.world}, {session.name}.")

    @property
    def mode(self) -> Mode:
        return self.modes.current

    @property
    def text_input(self) -> TextInput | None:
        """The text input that has the keyboard, if any."""
        return self.chat.draft if self.chat.draft.is_open else self.mode.text_input

    @property
    def captures_mouse(self) -> bool:
        is_free = (
            self.text_input or self.session.ended or self._camera.in_map or self._preferences.settings.drag_to_look
        )
        return self.mode.captures_mouse and not is_free

    @property
    def has_build_camera(self) -> bool:
        return self._camera.has_build_camera

    def draw(
        self, seconds: float, walking: Stick, looking: Stick, frame_stats: str, *, paused: bool, hidden: bool = False
    ) -> None:
        """Advance by `seconds` and draw a frame. `walking` and `looking` are the gamepad's sticks.

        While a menu has `hidden` the world, the game goes on, but nothing is drawn.
        """
        now, gui, session = clock(), self._gui, self.session
        self.calls.poll()
        if untitled := session.titles.take_due(now):
            self.calls.submit(session.titles.fetch(untitled), lambda why: None)
        self.sync_mode()
        self._apply_held_input(now, seconds, walking, looking, paused=paused)
        scene = self._advance(now, seconds, paused=paused)
        if hidden:
            return
        if isinstance(self.mode, PhotoMode) and not (session.ended or session.interrupted):
            self._renderer.draw(scene, gui.pixels, seconds)
            self.mode.declare(gui)
            return
        minimap = minimap_area(gui, self.mode.bottom_margin) if self._preferences.settings.minimap else None
        lit = draw_scene(self._renderer, gui, scene, self.chat.speech, seconds, minimap, session.titles.label)
        self.voice.declare_talkers(gui, scene, lit)
        if paused:
            return
        if self._preferences.settings.minimap:
            draw_minimap(self._renderer, gui, scene, self.mode.bottom_margin, redraw=self._camera.minimap_is_due)
        self._hud.declare(scene, now, seconds, frame_stats)

    def press(self, key: str) -> None:
        """Handle a key, given by its name."""
        if self.chat.draft.is_open:
            self.features.chat.press(key)
        elif self.mode.text_input:
            if key in ("ENTER", "ESCAPE"):
                self.mode.end_text_input(confirmed=key == "ENTER")
        elif isinstance(self.mode, Panel) and (key in ARROWS or (key == "ENTER" and self._gui.navigate(key))):
            pass  # the arrows come to `navigate` too
        elif action := self._preferences.keys.action(key, self.mode.context):
            self.act(key, action)
        self.sync_mode()

    def act(self, key: str, action: str) -> None:
        """Perform the action that a key or a gamepad's button is bound to."""
        self.refresh_pointer()
        if self.session.ended and action == "menu":
            self._pause()
        elif self.features.act(action) or (self.has_build_camera and self._camera.build_view.act(action)):
            pass
        elif action in ("chat", "command"):
            self.features.chat.open("/" * (action == "command"))
        elif action == "gestures" and self.modes.is_walking:
            thumbnails, walk = self._renderer.thumbnails, self.modes.walk
            self.modes.switch(GestureWheel(self.session, self.calls.submit, thumbnails, self._gui, walk))
        elif action == "add_model":
            self.features.models.choose_file()
        elif action == "camera":
            self._camera.toggle_camera()
        elif action == "map":
            self._camera.toggle_map()
        elif action in ("build", "menu") and not self.modes.is_walking:
            self.modes.switch(self.modes.walk)
        elif action in ("build", "ground"):  # the planet's controls have taken "ground", unless this is a course
            if self.modes.check_may_build():
                self.modes.start_building()
        elif action == "menu":
            self._pause()
        else:
            self.move_look.press(key, action)

    def navigate(self, motion: str) -> None:
        """Handle an arrow or a page key. Unlike other keys, these repeat while held."""
        if self.chat.draft.is_open:
            self.features.chat.navigate(motion)
        elif isinstance(self.mode, Panel) and not self.text_input:
            self._gui.navigate(motion)
            self.mode.dialog.turn_page_by_key(motion)

    def lose_focus(self) -> None:
        """Release the keys and the mouse, since the window has lost the keyboard's focus."""
        self.move_look.release_all()
        self.mode.interrupt()
        self.mouse.lose_focus()
        self.modes.walk.captures_mouse = False

    def refresh_pointer(self) -> None:
        """Make the next input apply to what is under the cursor now, since it may have moved since the last frame."""
        self._build_scene(clock(), 0)

    def sync_mode(self) -> None:
        """Switch modes if the current one asks to, and release the movement keys while the player types."""
        self.modes.switch_if_asked()
        self._camera.is_building = self.mode.context == "building"
        self.move_look.steered = self._camera.build_view if self.has_build_camera else None
        if self.text_input:
            self.move_look.release_all()

    def wear(self, outfit: Outfit) -> None:
        """Put it on, here and in every world from now on."""
        self._preferences.wear(outfit)
        self.calls.submit(self.session.dress(**outfit._asdict()))

    def wear_model(self, slot: ModelSlot, model: str) -> None:
        """Put it on, here and in every world that has it."""
        self._preferences.change(**{f"{slot}_model": model})
        self.calls.submit(self.session.wear(slot, model))

    def _apply_held_input(self, now: float, seconds: float, walking: Stick, looking: Stick, *, paused: bool) -> None:
        """Apply one frame of the sticks and of the keys that are down."""
        self._preferences.on_pad |= any(looking)
        if paused:  # the menu would get the release of a button that is down
            self.mode.interrupt()
        elif isinstance(self.mode, GestureWheel):
            self.mode.tilt(walking, looking)
            walking = looking = (0.0, 0.0)
        if not (paused or self.text_input):
            self.move_look.update(seconds, walking, looking)
        if not self._camera.orbit.first_person:
            self.move_look.level_after_portal(now, seconds)

    def _advance(self, now: float, seconds: float, *, paused: bool) -> Scene:
        """Update the features and the sound, and return this frame's scene with all that they add to it."""
        features, soundscape, is_busy = self.features, self._soundscape, paused or self.chat.draft.is_open
        scene, said = self._build_scene(now, seconds), features.chat.receive()
        self._hud.update(now)
        features.update(now, said, is_busy=is_busy)
        self.autosave.update(now, is_busy=is_busy or not self.modes.is_walking)
        scene = self.voice.update_scene(self._scoreboards.update_scene(scene, now), now)
        self._speakers.play(*soundscape.update(scene, self.session.warps, said, seconds), soundscape.gains_now)
        self._music.update(scene, now)
        scene = features.places.update_scene(features.mail.update_scene(scene), now, self.mode)
        self.hints.update(seconds)
        return scene

    def _build_scene(self, now: float, seconds: float) -> Scene:
        """Return the scene at this instant. The mode also learns from it what is under the cursor."""
        session, gui, me = self.session, self._gui, self._camera.viewpoint(now, seconds)
        is_held = self.move_look.is_held
        if self._preferences.on_pad and not self._camera.in_map:
            pointer = Pointer(gui.size[0] / 2, gui.size[1] / 2, gui.size)
        else:
            pointer = Pointer(*self.cursor, gui.size, is_held("run"), is_held("fine"), gui.covers(*self.cursor))
        scene = self._carried_prop.update_scene(self._camera.scene(me, pointer, seconds), me, session.carrying, seconds)
        scene = self.mode.update_scene(scene, me, pointer)
        session.controls.aiming = self.mode.aims or self._camera.in_map or bool(me.centre.zone.cone)
        return scene

    def _make_build_mode(self) -> BuildMode:
        return BuildMode(
            self.session,
            self.calls.submit,
            self._renderer.thumbnails,
            self._saver,
            self._camera,
            self._courses,
            self._preferences,
            partial(self.act, ""),
            self.features.models.open_panel,
        )
