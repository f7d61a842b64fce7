"""How a builder sees: the build camera and the storey that is cut open, with their actions and their buttons."""

from functools import partial

from pyglm import glm

from warpgarden_shared.geometry import ZERO
from warpgarden_shared.movement.raycast import Trace
from warpgarden_shared.zones.zone import Zone

from ...input.move_look import Stick
from ...render.cameras.boom import underfoot_item
from ...render.cameras.build_camera import BuildCamera
from ...render.cameras.camera import Camera
from ...session.world.viewpoint import Viewpoint
from ...settings.bindings import Bindings
from ...ui.gui import Gui
from ..cutaway.cutter import Cutter
from ..cutaway.item_table import STOREY_METRES

PAN_PER_SECOND, RUNNING_PAN_PER_SECOND = 0.9, 2.2  # shares of the camera's distance
ZOOM_NOTCHES_PER_SECOND, ZOOM_NOTCHES_PER_PRESS = 7.0, 1.5
TELEPORT_METRES = 5.0  # an avatar that moves farther in one frame takes the camera along
ROW_STEP, GAP = 28, 4
VIEW_HINTS = "{walk} pan"  # zooming and the storeys have buttons
PAD_VIEW_HINTS = "Hold {jump}: LB, RB zoom, Pad ↑ ↓ storey, Pad ← roofs"


class BuildView:
    def __init__(self, cutter: Cutter) -> None:
        self.camera = BuildCamera()
        self.is_cutting, self.storey = True, 1
        self.wants_centring = False
        self._cutter = cutter
        self._zone: Zone | None = None  # as it was in the last frame
        self._position = ZERO  # the avatar's, likewise

    @property
    def cut_storey(self) -> int | None:
        """The storey that is open, if any."""
        return self.storey if self.is_cutting else None

    def act(self, action: str) -> bool:
        """Handle an action, and return whether it was one of the view's."""
        if action in ("storey_up", "storey_down"):
            self._climb(1 if action == "storey_up" else -1)
        elif action == "cut_away":
            self.is_cutting = not self.is_cutting
        elif action == "back_to_me":
            self.wants_centring = True
        else:
            return False
        return True

    def steer(self, pan: Stick, zoom: float, seconds: float, *, is_fast: bool) -> None:
        """Apply one frame of the keys and the stick that are held."""
        speed = (RUNNING_PAN_PER_SECOND if is_fast else PAN_PER_SECOND) * seconds
        self.camera.pan(pan[0] * speed, pan[1] * speed)
        self.camera.zoom(zoom * ZOOM_NOTCHES_PER_SECOND * seconds)

    def tilt(self, degrees: float) -> None:
        self.camera.tilt(degrees)

    def follow(self, me: Viewpoint, name: str, seconds: float) -> Camera:
        """Advance by `seconds` and return this frame's camera. `name` is the player's."""
        was, zone, position = self._zone, me.atlas[me.body.zone], me.body.position
        has_jumped = glm.distance(position, self._position) > TELEPORT_METRES
        self._zone, self._position = zone, position
        if self.wants_centring or was is None or was.name != zone.name or has_jumped:
            self._centre_on(me, zone)
        elif zone.items is not was.items:
            self._show_new_items(was, zone, name)
        return self.camera.follow(me, seconds)

    def declare(self, gui: Gui, keys: Bindings, right: float, bottom: float) -> None:
        """Declare two rows of buttons, by their bottom right corner."""
        x = right
        for label, on_click in (
            (f"Back to me ({keys.label('back_to_me')})", partial(self.act, "back_to_me")),
            ("+", partial(self.camera.zoom, ZOOM_NOTCHES_PER_PRESS)),
            ("−", partial(self.camera.zoom, -ZOOM_NOTCHES_PER_PRESS)),
        ):
            x = gui.chip(label, x, bottom, on_click, anchor_x=1).x - GAP
        x, label = right, f"Storey {self.storey} open" if self.is_cutting else "Roofs on"
        for text, action in (("↑", "storey_up"), (label, "cut_away"), ("↓", "storey_down")):
            is_chosen = action == "cut_away" and self.is_cutting
            x = gui.chip(text, x, bottom + ROW_STEP, partial(self.act, action), anchor_x=1, chosen=is_chosen).x - GAP

    def _centre_on(self, me: Viewpoint, zone: Zone) -> None:
        self.wants_centring = False
        self.camera.centre_on(me)
        body = me.body
        ceiling = zone.ray(body.eye, body.up, 2 * STOREY_METRES)
        # In a room, what is high up is more likely a course than a roof, so all of it shows.
        shows_all = not zone.shape.curvature and not (ceiling and ceiling.item)
        own = self._cutter.item_table(zone).lowest_storey({underfoot_item(Trace(zone, body.eye)) or 0})
        self.storey = self._top_storey if shows_all else own

    def _climb(self, storeys: int) -> None:
        """With the roofs on, the first step opens the storey that was last open."""
        self.storey = min(max(self.storey + storeys * self.is_cutting, 1), self._top_storey)
        self.is_cutting, self.camera.lift = True, (self.storey - 1) * STOREY_METRES

    def _show_new_items(self, was: Zone, zone: Zone, name: str) -> None:
        """Go up to what the player has just put down, if all of it would be cut away."""
        new = {
            id
            for id, it in zone.items.items()
            if it.owner == name and (id not in was.items or was.items[id].position != it.position)
        }
        if (storey := self._cutter.item_table(zone).lowest_storey(new)) > self.storey:
            self.storey, self.camera.lift = storey, (storey - 1) * STOREY_METRES

    @property
    def _top_storey(self) -> int:
        return int(self._cutter.item_table(self._zone).storeys.max(initial=1)) if self._zone else 1
