"""Photo mode: no interface, and the builder's camera wherever that would show nothing that is secret."""

from collections.abc import Callable

from warpgarden_shared.gameplay.courses import is_copy

from ...input.wheel import Scroll
from ...render.scene import Scene
from ...session.session import Session, clock
from ...session.world.viewpoint import Viewpoint
from ...settings.settings import Preferences
from ...ui.gui import Gui
from ...ui.theme import MARGIN
from ..camera.camera_control import CameraControl
from ..mode import Mode, Pointer

HELP_SECONDS = 5.0
_IGNORED = ("chat", "command", "map", "ground", "planet", "play", "join", "courses", "restart", "give_up")


class PhotoMode(Mode):
    captures_mouse = True

    def __init__(
        self, session: Session, camera: CameraControl, preferences: Preferences, take_picture: Callable[[], object]
    ) -> None:
        self._session, self._camera, self._preferences, self._take_picture = session, camera, preferences, take_picture
        self._help_until = clock() + HELP_SECONDS
        view = camera.build_view
        self._was_cutting, view.is_cutting = view.is_cutting, not session.replica.zone.shape.curvature
        if camera.in_map:
            camera.toggle_map()
        self._follow_zone()

    @property
    def key_hints(self) -> str:
        on_pad = self._preferences.on_pad
        if not self._camera.has_build_camera:
            moving = "The camera stays with you here"
        else:
            moving = "{walk} move · " + ("{zoom_in}, {zoom_out} zoom" if on_pad else "Mouse turn · Wheel zoom")
        return "{first_portal} take a picture · " + moving + " · {menu} back"

    def act(self, action: str) -> bool:
        if action in ("click", "first_portal"):
            self.click()
            return True
        return action in _IGNORED  # each would open something that could not be seen

    def click(self) -> None:
        self._help_until = 0.0
        self._take_picture()

    def scroll(self, scroll: Scroll) -> None:
        self._camera.zoom(scroll.amount)

    def end(self) -> None:
        self._camera.build_view.is_cutting = self._was_cutting

    def update_scene(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        self._follow_zone()
        return scene

    def declare(self, gui: Gui) -> None:
        if clock() < self._help_until:
            words = self._preferences.shown_keys.format_keys(self.key_hints)
            gui.caption(words, gui.size[0] / 2, MARGIN, anchor_x=0.5, width=gui.size[0] - 2 * MARGIN)

    def _follow_zone(self) -> None:
        """A free camera would give away a course, or a dark zone, which any zone is during a round."""
        zone = self._session.replica.zone
        self.context = "walking" if zone.cone or is_copy(zone.name) else "building"
