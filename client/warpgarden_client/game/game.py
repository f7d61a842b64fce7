"""The game screen: passes input to the chat or the current mode, and draws each frame from the session."""

import asyncio
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from warpgarden_shared.gameplay.courses import is_copy
from warpgarden_shared.gameplay.outfits import Outfit
from warpgarden_shared.models.fitting import ModelSlot
from warpgarden_shared.protocol.notifications import Chat
from warpgarden_shared.protocol.results import RoomSummary
from warpgarden_shared.text import counted, split_slash

from ..input.move_look import MoveLook, Stick
from ..input.wheel import Scroll
from ..modes.build import BuildMode
from ..modes.build_view import PAD_VIEW_HINTS, VIEW_HINTS
from ..modes.camera_control import CameraControl
from ..modes.course_list import CourseList
from ..modes.gesture_wheel import GestureWheel
from ..modes.layout_saver import LayoutSaver
from ..modes.mode import Ask, Mode, Pointer
from ..modes.models.services import Services
from ..modes.panel import Panel
from ..modes.photo import PhotoMode
from ..modes.sharing.panel import LayoutPanel
from ..modes.walk import WalkMode
from ..modes.wording import reworded
from ..render.renderer import Renderer
from ..render.scene import Scene
from ..session import layout_files
from ..session.session import clock
from ..session.thread import SessionThread
from ..settings.pad_bindings import MENU_KEYS, PAD_ACTIONS, PAD_VIEW_ACTIONS
from ..settings.settings import Preferences
from ..sound.soundscape import Soundscape
from ..sound.speakers import Speakers
from ..ui.chat import ChatBox
from ..ui.completion import Vocabulary
from ..ui.gui import Gui
from ..ui.hud import declare_banner, declare_hud, round_status_text
from ..ui.text_input import TextInput
from ..ui.theme import BACKDROP, MARGIN
from .carried_prop import CarriedProp
from .command_controls import CommandControls
from .course_controls import CourseControls
from .draw import draw_minimap, draw_scene, minimap_area, over_minimap
from .earnings import Earnings
from .hints import Hints
from .key_line import KeyLine
from .luggage_keeper import LuggageKeeper
from .mail_controls import MailControls
from .model_controls import ModelControls
from .party_controls import PartyControls
from .pending_calls import PendingCalls
from .place_controls import PlaceControls
from .planet_controls import PlanetControls
from .scoreboards import Scoreboards

OUTCOME_SECONDS = 6.0  # how long the result of a hide-and-seek round is shown
DRAG_BUTTONS = ("MOUSE_LEFT", "MOUSE_RIGHT")
MAX_CLICK_PIXELS = 4  # a press that moves farther than this is a drag
ARROWS = ("UP", "DOWN", "LEFT", "RIGHT")
NO_BUILDING = "A course cannot be changed while it is played. {give_up} leaves it."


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
        self.mail = MailControls(self._walk.desk, preferences, self._walk, self._switch)
        self.party = PartyControls(session, self.calls.submit, self._camera, preferences, self._walk, self._switch)
        self.places = PlaceControls(
            session, self.calls.submit, renderer.thumbnails, preferences, self._walk, self._switch
        )
        self.places.on_open = lambda: None if session.builder.admin else self.hints.complete("friends")
        services = Services(session, self.calls.submit, renderer.thumbnails, preferences, self._take_model)
        self.models = ModelControls(services, self._under_panels, self._switch)
        self._saver = LayoutSaver(session, self.calls.submit, ask)
        self.luggage = LuggageKeeper(thread, self.calls.submit, renderer.thumbnails, self._walk, self._switch)
        self.commands = CommandControls(
            session, self.calls.submit, ask, self.chat, self.courses, self._run_command, self._walk, self._switch
        )
        self._scoreboards = Scoreboards(session, self.calls.submit)
        self._earnings = Earnings(session)
        self._key_line = KeyLine(preferences)
        self._build: BuildMode | None = None
        self._mode: Mode = self._walk
        self._chat_seen = 0  # the number of the last chat line that has been shown
        self._dragged: float | None = None  # pixels moved since a button went down, with drag_to_look
        self._is_clicking = False  # whether the left button is down, and went down on no widget
        self._is_orbiting = False  # whether the right button is down
        self._in_round = False
        self._outcome = ("", 0.0)  # the last round's result, and the time at which it disappears
        self.chat.add(f"Welcome to {session.welcome.world}, {session.name}.")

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
        now, gui, session, keys = clock(), self._gui, self.session, self._preferences.shown_keys
        self.calls.poll()
        if untitled := session.titles.take_due(now):
            self.calls.submit(session.titles.fetch(untitled), lambda why: None)
        self._sync_mode()
        if paused:  # a menu takes the release of a button that is down
            self._mode.interrupt()
        if isinstance(self._mode, GestureWheel) and not paused:
            self._mode.tilt(walking, looking)
            walking = looking = (0.0, 0.0)
        if not (paused or self.text_input):
            self.move_look.update(seconds, walking, looking)
        if not self._camera.orbit.first_person:
            self.move_look.level_after_portal(now, seconds)
        scene, said = self._build_scene(now, seconds), self._receive_chat(now)
        self.course_controls.update(now, said, is_busy=paused or self.chat.draft.is_open)
        self.planets.update(now, is_busy=paused or self.chat.draft.is_open or self._mode is not self._walk)
        self.luggage.update(now, is_busy=paused or self.chat.draft.is_open or self._mode is not self._walk)
        self.party.update(now)
        scene = self._scoreboards.update_scene(scene, now)
        self._speakers.play(*self._soundscape.update(scene, session.warps, said, seconds))
        scene = self.places.update_scene(self.mail.update_scene(scene), now, self._mode)
        self.hints.update(seconds)
        if hidden:
            return
        if isinstance(self._mode, PhotoMode) and not (session.ended or session.interrupted):
            self._renderer.draw(scene, gui.pixels, seconds)
            self._mode.declare(gui)
            return
        minimap = minimap_area(gui, self._mode.bottom_margin) if self._preferences.settings.minimap else None
        draw_scene(self._renderer, gui, scene, self.chat.speech, seconds, minimap, session.titles.label)
        if paused:
            return
        if self._preferences.settings.minimap:
            draw_minimap(self._renderer, gui, scene, self._mode.bottom_margin, redraw=self._camera.minimap_is_due)
        line, opacity = self._shown_key_line(seconds)
        place, status = session.titles.label(session.zone), round_status_text(session.replica.round, session.name)
        top = declare_hud(gui, place, line, status, frame_stats, opacity)
        if not isinstance(self._mode, Panel):
            if not (status or self.course_controls.has_something_to_show or self.party.has_something_to_show):
                top = self.hints.declare(gui, scene, top, seconds, is_building=self._mode.context == "building")
            top = self.course_controls.declare(gui, keys, top, is_building=self._mode is self._build)
            top = self.party.declare(gui, top, is_building=self._mode is self._build)
        self.chat.declare(gui, self._mode.bottom_margin + MARGIN, top - MARGIN, seconds)
        corner = over_minimap(gui, self._mode.bottom_margin, is_shown=self._preferences.settings.minimap)
        if corner and self.has_build_camera and not isinstance(self._mode, Panel):
            self._camera.build_view.declare(gui, keys, *corner)
        gui.raise_layer()
        self._mode.declare(gui)
        self.places.declare(gui)
        if self._mode is self._walk and not session.course:
            self.mail.declare(gui, top - MARGIN, seconds)
        self._earnings.declare(gui, now, is_shown=self._mode is self._walk and not session.course)
        gui.raise_layer()
        if why := session.ended or session.interrupted:
            way_out = "{menu} leaves." if session.ended else "Reconnecting… {menu} opens the menu."
            declare_banner(gui, f"{why}\n{keys.format_keys(way_out)}")
        elif now < self._outcome[1] and not self._in_round:
            declare_banner(gui, self._outcome[0], BACKDROP)

    def press(self, key: str) -> None:
        """Handle a key, given by its name."""
        if self.chat.draft.is_open:
            self._press_in_chat(key)
        elif self._mode.text_input:
            if key in ("ENTER", "ESCAPE"):
                self._mode.end_text_input(confirmed=key == "ENTER")
        elif isinstance(self._mode, Panel) and (key in ARROWS or (key == "ENTER" and self._gui.navigate(key))):
            pass  # the arrows come to `navigate` too
        elif action := self._preferences.keys.action(key, self._mode.context):
            self.act(key, action)
        self._sync_mode()

    def press_pad(self, button: str) -> None:
        """Handle a gamepad's button. In a panel it does what it would in a menu."""
        key = MENU_KEYS.get(button)
        if self.text_input and key in ("ENTER", "ESCAPE"):
            self.press(key)
        elif not isinstance(self._mode, Panel):
            is_shifted = self.has_build_camera and self.move_look.is_held("jump")
            actions = self._mode.pad_actions or PAD_ACTIONS[self._mode.context]
            if action := (PAD_VIEW_ACTIONS if is_shifted else actions).get(button):
                self.act(button, action)
        elif key == "ESCAPE":
            self.act(button, "menu")
        elif key in ("PAGEUP", "PAGEDOWN"):
            self.navigate(key)
        elif key:
            if self._mode.text_input:
                self._mode.end_text_input(confirmed=False)
            self._gui.navigate(key)
        self._sync_mode()

    def act(self, key: str, action: str) -> None:
        """Perform the action that a key or a gamepad's button is bound to."""
        self._refresh_pointer()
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
            self._open_chat("/" * (action == "command"))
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

    def press_button(self, key: str) -> None:
        """Handle a mouse button. Widgets come first, then the mode, then the button's binding."""
        is_walking, self._is_clicking = self._mode is self._walk, False
        self._is_orbiting |= key == "MOUSE_RIGHT"
        if (
            not self.captures_mouse and key == "MOUSE_LEFT" and self._gui.click(*self.cursor)
        ) or self.chat.draft.is_open:
            pass
        elif not is_walking and key == "MOUSE_LEFT":
            self._refresh_pointer()
            self._mode.click()
            self._is_clicking = True
        elif not is_walking or self.captures_mouse or self._camera.in_map or key not in DRAG_BUTTONS:
            self.press(key)
        elif self._preferences.settings.drag_to_look:
            self._dragged = 0
        else:
            self._walk.captures_mouse = key == "MOUSE_LEFT"  # the right button drags the view
        self._sync_mode()

    def release_button(self, key: str) -> None:
        """Handle the release of a mouse's or a gamepad's button."""
        self._is_orbiting &= key != "MOUSE_RIGHT"
        if key == "MOUSE_LEFT" or PAD_ACTIONS[self._mode.context].get(key) == "click":
            if self._build and self._build.is_dragged:
                self._refresh_pointer()
            self._mode.release()
        if key in DRAG_BUTTONS:
            if self._dragged is not None and self._dragged <= MAX_CLICK_PIXELS:
                self.press(key)
            self._dragged, self._is_clicking = None, self._is_clicking and key != "MOUSE_LEFT"
        self.move_look.release(key)

    def drag(self, dx: float, dy: float, *, with_right: bool) -> None:
        if self._dragged is not None:
            self._dragged += abs(dx) + abs(dy)
        if with_right or self._dragged is not None:
            self.move_look.move_mouse(dx, dy)
        elif self._is_clicking:
            self._mode.drag()
        elif isinstance(self._mode, Panel):
            self._gui.drag(self.cursor[0])

    def pan(self, right: float, up: float) -> None:
        """Handle a drag that pulls the ground along, by shares of the window's height."""
        if self.has_build_camera:
            self._camera.build_view.camera.drag(right, up, self._preferences.settings.field_of_view)

    def navigate(self, motion: str) -> None:
        """Handle an arrow or a page key. Unlike other keys, these repeat while held."""
        if self.chat.draft.is_open and motion in ("UP", "DOWN"):
            self.chat.recall(1 if motion == "UP" else -1)
        elif self.chat.draft.is_open and motion in ("PAGEUP", "PAGEDOWN"):
            self.chat.scroll(6 if motion == "PAGEUP" else -6)
        elif isinstance(self._mode, Panel) and not self.text_input:
            self._gui.navigate(motion)
            self._mode.dialog.turn_page((motion == "PAGEDOWN") - (motion == "PAGEUP"))

    def scroll(self, scroll: Scroll) -> None:
        if self.chat.draft.is_open:
            self.chat.scroll(2 * scroll.notches)
        elif self._is_orbiting and self.has_build_camera:  # the wheel alone would turn what is in hand
            self._camera.zoom(scroll.amount)
        else:
            self._refresh_pointer()
            self._mode.scroll(scroll)

    def lose_focus(self) -> None:
        """Release the keys and the mouse, since the window has lost the keyboard's focus."""
        self.move_look.release_all()
        self._mode.interrupt()
        self._walk.captures_mouse = self._is_orbiting = False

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

    def _shown_key_line(self, seconds: float) -> tuple[str, float]:
        if self.text_input and self._preferences.on_pad:  # the keyboard on the screen names its own buttons
            return "", 1.0
        if self.chat.draft.is_open:
            return "Enter send · Tab complete · ↑ earlier · Wheel scroll · Esc cancel", 1.0
        line = self._preferences.shown_keys.format_keys(self._key_hints)
        may_fade = self._mode is self._walk and not self._walk.awaits_click
        return self._key_line.shown(line, seconds) if may_fade else (line, 1.0)

    def _refresh_pointer(self) -> None:
        """Make the next input apply to what is under the cursor now, since it may have moved since the last frame."""
        self._build_scene(clock(), 0)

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

    def _receive_chat(self, now: float) -> list[Chat]:
        """Show new chat, and return it."""
        replica = self.session.replica
        was_in_round, self._in_round, lines = self._in_round, replica.round.seeker is not None, replica.chat
        new = [line for number, line in lines if number > self._chat_seen and not line.on_card]
        self._chat_seen = lines[-1][0] if lines else 0
        for line in new:
            self.chat.receive(line)
        if was_in_round and not self._in_round and replica.round.scores:  # the server's latest line has the result
            self._outcome = (next((it.text for _, it in lines[::-1] if it.name is None), ""), now + OUTCOME_SECONDS)
        return new

    def _sync_mode(self) -> None:
        """Switch modes if the current one asks to, and release the movement keys while the player types."""
        if next_mode := self._mode.next_mode:
            self._mode.next_mode = None
            self._switch(next_mode)
        self._camera.is_building = self._mode.context == "building"
        self.move_look.steered = self._camera.build_view if self.has_build_camera else None
        if self.text_input:
            self.move_look.release_all()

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
            )
        return self._build

    def _open_chat(self, text: str) -> None:
        session, chat = self.session, self.chat
        commands = [(it.usage, it.summary) for it in session.welcome.commands if session.builder.admin >= it.admin]
        layouts = [path.stem for path in (*layout_files.saved(), *layout_files.examples())]

        def add_players(people: Iterable[tuple[str, str, int]]) -> None:
            chat.vocabulary = chat.vocabulary._replace(players=[name for name, *_ in people])

        def add_rooms(rooms: Iterable[RoomSummary]) -> None:
            chat.vocabulary = chat.vocabulary._replace(rooms=[room.zone for room in rooms])

        chat.vocabulary = Vocabulary(commands, list(session.players), session.welcome.zones, layouts)
        self.calls.submit(session.call("who"), lambda why: None, add_players)
        self.calls.submit(session.call("rooms"), lambda why: None, add_rooms)
        chat.open(text)

    def _press_in_chat(self, key: str) -> None:
        if key == "TAB":
            self.chat.complete()
        elif key in ("ENTER", "ESCAPE") and (line := self.chat.close()) and key == "ENTER":
            self.chat.remember(line)
            if line.startswith("/"):
                self._run_command(line)
            else:
                self.calls.submit(self.session.say(line))

    def _run_command(self, line: str) -> None:
        """A script's /save and /load act at once. Typed here, they first show what would be lost."""
        verb, name = split_slash(line)
        if verb == "save":
            self._saver.save(
                name, None, lambda path, count: self.chat.add(f"Saved {counted(count, 'item')} to {path}.")
            )
        elif verb == "help":
            back = self._walk if isinstance(self._mode, Panel) else self._mode
            self.commands.show_list(back)
        elif verb == "load" and is_copy(self.session.zone):
            self.chat.warn(self._preferences.keys.format_keys(NO_BUILDING))
        elif verb == "load":
            self.calls.submit(asyncio.to_thread(_readable_layout, name), on_result=self._preview_layout)
        else:
            self.calls.submit(self.session.command(line))

    def _preview_layout(self, path: Path) -> None:
        self.show_layouts().choose(path)


def _readable_layout(name: str) -> Path:
    layout_files.read(path := layout_files.to_read(name))
    return path
