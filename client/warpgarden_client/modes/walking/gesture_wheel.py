"""The wheel of gestures. The mouse or a stick points at one, and a click makes it."""

import math
from functools import lru_cache, partial

from warpgarden_shared.gameplay.appearance import GESTURE_SECONDS, Gesture

from ...render.scene import Scene
from ...render.thumbnails import Thumbnails
from ...session.session import Session
from ...session.world.viewpoint import Viewpoint
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.theme import BACKDROP, CARD, GOLD, PAPER
from ..mode import Mode, Pointer, Submit
from ..panel import Panel

GESTURES = tuple(GESTURE_SECONDS)  # clockwise from the top
RADIUS, MIDDLE_RADIUS = 165, 30  # a pointer in the middle chooses nothing
MIN_TILT = 0.5  # of a stick


def gesture_toward(right: float, up: float) -> int:
    return round(math.atan2(right, up) / math.tau * len(GESTURES)) % len(GESTURES)


class GestureWheel(Panel):
    """What is pointed at has the interface's focus, so the arrows, Enter and a gamepad's A work as in any panel."""

    def __init__(self, session: Session, submit: Submit, thumbnails: Thumbnails, gui: Gui, back: Mode) -> None:
        super().__init__(back)
        self._session, self._submit, self._gui = session, submit, gui
        self._image = lru_cache(len(GESTURES))(partial(thumbnails.gesture_image, session.replica.outfit))
        self._cursor: tuple[float, float] | None = None

    @property
    def key_hints(self) -> str:
        return "Point at a gesture and choose it · {menu} back"

    def act(self, action: str) -> bool:
        if action in GESTURE_SECONDS:
            self._make(action)
        elif action in ("gestures", "menu"):
            self.leave()
        else:
            return False
        return True

    def tilt(self, *sticks: tuple[float, float]) -> None:
        for stick in sticks:
            if math.hypot(*stick) > MIN_TILT:
                self._gui.focus = gesture_toward(*stick)

    def click(self) -> None:
        if (number := self._under_cursor()) is None:
            self.leave()
        else:
            self._make(GESTURES[number])

    def update_scene(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        before, self._cursor = self._cursor, (pointer.x - pointer.size[0] / 2, pointer.y - pointer.size[1] / 2)
        if before not in (None, self._cursor):
            self._gui.focus = self._under_cursor()
        return scene

    def declare(self, gui: Gui) -> None:
        gui.begin_modal()
        radius = min(RADIUS, min(gui.size) * 0.35)
        side = round(radius * 0.66)
        for number, gesture in enumerate(GESTURES):
            angle, is_chosen = math.tau * number / len(GESTURES), gui.focus == number
            x, y = gui.size[0] / 2 + radius * math.sin(angle), gui.size[1] / 2 + radius * math.cos(angle)
            gui.card(
                area := Area(x - side / 2, y - side / 2, side, side),
                CARD if is_chosen else BACKDROP,
                partial(self._make, gesture),
            )
            gui.picture(partial(self._image, gesture), area._replace(y=area.y + 20, height=side - 22))
            label = area._replace(height=22)
            gui.line(gesture.capitalize(), label, anchor_x=0.5, size=10, ink=GOLD if is_chosen else PAPER)

    def _under_cursor(self) -> int | None:
        return gesture_toward(*self._cursor) if self._cursor and math.hypot(*self._cursor) > MIDDLE_RADIUS else None

    def _make(self, gesture: Gesture) -> None:
        self._submit(self._session.emote(gesture))
        self.leave()
