"""Walking about: firing portals, using things and gesturing."""

from dataclasses import replace

from warpgarden_shared.gameplay.appearance import GESTURE_SECONDS

from ...input.wheel import Scroll
from ...render.scene import Scene
from ...session.session import Session, clock
from ...session.world.viewpoint import Viewpoint
from ...settings.settings import Preferences
from ...ui.gui import Gui
from ...ui.hud.crosshair import declare_crosshair
from ...ui.theme import ALARM, MARGIN, SHADE, Colour
from ..camera.camera_control import CameraControl
from ..courses.course_list import CourseList
from ..mail.panels import MailPanels
from ..mode import Mode, Pointer, Submit
from ..wording import reworded
from .ground_shot import aim_at_ground
from .use_key import Use, UseKey

WARNING_SECONDS = 2.5
AIMING_SECONDS = 0.5  # how long the avatar faces the way it has fired


class WalkMode(Mode):
    def __init__(
        self, session: Session, submit: Submit, camera: CameraControl, courses: CourseList, preferences: Preferences
    ) -> None:
        self._session, self._submit, self._camera, self._preferences = (session, submit, camera, preferences)
        self._aiming_until = 0.0
        self._pointer = Pointer()
        self.mail = MailPanels(session, submit, preferences)
        self._courses, self._use_key = courses, UseKey(session, camera, courses, self.mail)
        self._use: Use | None = None
        self._warning = ("", 0.0)  # the text by the crosshair, and the time at which it disappears
        self._warning_colour = ALARM

    @property
    def awaits_click(self) -> bool:
        """Whether the player cannot look around until they click."""
        has_other_way = self._preferences.on_pad or self._preferences.settings.drag_to_look or self._camera.in_map
        return not (self.captures_mouse or has_other_way)

    @property
    def has_use(self) -> bool:
        """Whether the use key has something to do here."""
        return self._use is not None

    @property
    def key_hints(self) -> str:
        if self._session.carrying:
            hands = "{first_portal} throw · {use} drop"
        else:
            hands = "{first_portal}, {second_portal} portals"
        if self._session.replica.appearance.seat:
            return "{use} stand up · {chat} chat · {people} places · {help} keys"
        if self._camera.in_map:
            hands += ", with {fine} on the floor" * (not self._session.carrying)
            return "Mouse aim · " + hands + " · {map} 3D · {help} keys"
        on_pad = self._preferences.on_pad
        if self._preferences.settings.drag_to_look and not on_pad:
            hands = f"Drag to look · {hands}"
        elif self.awaits_click:
            hands = "Click to look around"
        return " · ".join([hands, *self._likeliest_keys(), "{menu} menu" if on_pad else "{help} keys"])

    def _likeliest_keys(self) -> list[str]:
        """Few, so that the line stays short. Its last key leads to the others."""
        if self._session.course:
            return ["{courses} courses"]
        if not self._session.players:
            return ["{build} build", "{people} places"]
        speaking = ["{talk} talk"] * (not self._session.voice.problem) + ["{chat} chat"] * (
            not self._preferences.on_pad
        )
        return [*speaking, "{gestures} gestures", "{people} places"]

    def act(self, action: str) -> bool:
        session = self._session
        if action in ("first_portal", "second_portal"):
            self._shoot(int(action == "second_portal"))
        elif action == "clear_portals":
            self._submit(session.clear_portals())
        elif action in GESTURE_SECONDS:
            self._submit(session.emote(action))
        elif action != "use":
            return False
        elif self._use and self._use.panel:
            self.next_mode = self._use.panel(self)
        elif self._use and self._use.call:
            self._warning = ("", 0.0)
            self._submit(self._use.call(), self._warn)
        elif self._use:
            self._warn(reworded(session, self._use.words))
        return True

    def scroll(self, scroll: Scroll) -> None:
        self._camera.zoom(scroll.amount)

    def update_scene(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        self._pointer = pointer
        self.aims = bool(self._session.carrying) or clock() < self._aiming_until
        self._use = use = self._use_key.find(scene, me, pointer)
        return replace(scene, hovered=use.item) if use and use.item else scene

    def declare(self, gui: Gui) -> None:
        x, y = self._pointer[:2] if self._camera.in_map else (gui.size[0] / 2, gui.size[1] / 2)
        assert self._session.welcome.colours
        declare_crosshair(gui, x, y, self._session.welcome.colours, frozenset(self._own_portals))
        (prompt, until), background, use = self._warning, self._warning_colour, self._use
        if clock() > until:
            key = f"{self._preferences.shown_keys.label('use')}  " if use and use.is_possible else ""
            prompt, background = key + self._words_for(use) if use and use.words else "", SHADE
        gui.text(
            prompt, x, y + 30, anchor_x=0.5, width=gui.size[0] - 2 * MARGIN, background=background, keep_on_screen=True
        )

    def _words_for(self, use: Use) -> str:
        return use.words if use.is_possible else reworded(self._session, use.words)

    def _shoot(self, slot: int) -> None:
        session, me, self._warning = self._session, self._camera.viewpoint(clock(), 0), ("", 0.0)
        self._aiming_until = clock() + AIMING_SECONDS
        if slot == 0 and session.carrying:
            self._submit(session.throw(aim=self._camera.aim(me)))
            return
        old = self._own_portals.get(slot)
        if aim := self._camera.shot_aim(me, old, at_ground=self._pointer.control) or aim_at_ground(me, old):
            self._submit(session.fire_portal(slot, aim=aim), self._warn)
        else:
            self._warn("Aim at the ground or a wall.", SHADE)

    @property
    def _own_portals(self) -> dict[int, int]:
        """The ids of the local player's portals, by slot."""
        portals, name = self._session.portals.values(), self._session.name
        return {it.slot: it.id for it in portals if it.owner == name and it.slot is not None}

    def _warn(self, message: str, colour: Colour = ALARM) -> None:
        self._warning_colour = colour
        self._warning = (message, clock() + WARNING_SECONDS)
