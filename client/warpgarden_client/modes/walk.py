"""Walking about: the mouse turns the camera and fires the portals, and E carries props."""

import math

from pyglet.window import key, mouse
from pyglm import glm

from warpgarden_shared.geometry import FORWARD
from warpgarden_shared.props import within_reach
from warpgarden_shared.tracing import gaze

from ..cameras import Cameras
from ..render.scene import Scene
from ..session.session import Session, clock
from ..session.viewpoint import Viewpoint
from ..ui.crosshair import Crosshair
from .mode import Mode, Pointer, Submit

GRAB_COSINE = math.cos(math.radians(40))  # how far off the aim a prop may be
ALARM_SECONDS = 2.5
AIMING_SECONDS = 0.5  # that the avatar faces a shot


class WalkMode(Mode):
    def __init__(self, session: Session, submit: Submit, cameras: Cameras) -> None:
        assert session.colours
        self._session, self._submit, self._cameras = session, submit, cameras
        self._crosshair = Crosshair(session.colours)
        self._aiming_until = 0.0
        self._pointer = Pointer()
        self._in_reach: int | None = None
        self._alarm = ("", 0.0)  # and until when

    @property
    def keys(self) -> str:
        if self._cameras.in_plan:
            hands = (
                "Click throw · E drop"
                if self._session.carrying
                else "Left and right click portals, with Ctrl on the floor"
            )
            return f"WASD walk · Mouse aim · Wheel zoom · M 3D · B build · Enter chat · {hands}"
        if not self.captures_mouse:
            hands = "Click to look around"
        elif self._session.carrying:
            hands = "Click throw · E drop · Esc frees the mouse"
        else:
            hands = "Left and right click portals · R clears them · Esc frees the mouse"
        return f"WASD walk · Shift run · Space jump · B build · M map · F5 camera · Enter chat · {hands}"

    def press(self, symbol: int) -> bool:
        session = self._session
        if symbol == key.ESCAPE:
            self.captures_mouse = False
        elif symbol == key.R:
            self._submit(session.clear_portals())
        elif symbol == key.E and session.carrying:
            self._submit(session.drop())
        elif symbol == key.E and self._in_reach:
            self._submit(session.grab(self._in_reach), self._warn)
        else:
            return False
        return True

    def click(self, button: int) -> None:
        session = self._session
        if not (self.captures_mouse or self._cameras.in_plan):
            self.captures_mouse = button == mouse.LEFT  # the right button drags the view
        elif button in (mouse.LEFT, mouse.RIGHT):
            me, slot, self._alarm = session.viewpoint(clock()), int(button == mouse.RIGHT), ("", 0.0)
            self._aiming_until = clock() + AIMING_SECONDS
            if button == mouse.LEFT and session.carrying:
                self._submit(session.throw(aim=self._cameras.aim(me)))
            elif (aim := self._cameras.shot(me, self._placed.get(slot), at_ground=self._pointer.control)) is None:
                # The eye is lower than the camera, so its shot might land where the crosshair is not.
                self._warn("There is nothing under the crosshair.")
            else:
                self._submit(session.fire_portal(slot, aim=aim), self._warn)

    def scroll(self, notches: float) -> None:
        self._cameras.zoom(notches)

    def dress(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        self._pointer = pointer
        places = {id: (prop.motion.zone, prop.motion.pose.position) for id, prop in scene.props.items()}
        self.aims = bool(self._session.carrying) or clock() < self._aiming_until
        offsets = {} if self._session.carrying else within_reach(me.atlas, me.body, places)
        ahead = gaze(me.body, *((offsets and self._cameras.aim(me)) or (me.yaw, me.pitch))) * FORWARD
        cosines = {id: glm.dot(ahead, offset) / max(glm.length(offset), 1e-9) for id, offset in offsets.items()}
        self._in_reach = max((id for id in cosines if cosines[id] > GRAB_COSINE), key=cosines.__getitem__, default=None)
        return scene

    def draw(self, size: tuple[int, int]) -> None:
        middle = self._pointer[:2] if self._cameras.in_plan else (size[0] / 2, size[1] / 2)
        alarm, until = self._alarm
        if clock() < until:
            self._crosshair.draw(middle, size, set(self._placed), alarm, alarm=True)
        else:
            prop = self._session.props.get(self._in_reach or 0)
            self._crosshair.draw(middle, size, set(self._placed), f"E picks up the {prop.kind}" if prop else "")

    @property
    def _placed(self) -> dict[int, int]:
        """The ids of my portals, by slot."""
        portals, name = self._session.portals.values(), self._session.name
        return {it.slot: it.id for it in portals if it.owner == name and it.slot is not None}

    def _warn(self, message: str) -> None:
        self._alarm = (message, clock() + ALARM_SECONDS)
