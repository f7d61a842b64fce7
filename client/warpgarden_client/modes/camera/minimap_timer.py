"""When the minimap is redrawn. It and its view cone would otherwise be a good part of a software renderer's frame."""

from ...render.scene import Scene

INTERVAL_SECONDS = 1 / 30
STILL_SECONDS = 0.3  # between redraws while nothing moves, for whatever else may change, such as a door that slides


class MinimapTimer:
    def __init__(self) -> None:
        self._age, self._seconds = INTERVAL_SECONDS, 0.0  # since a redraw; `_age` caps each frame
        self._shown: object = None

    def is_due(self, scene: Scene, yaw: float, seconds: float, *, is_drawn: bool) -> bool:
        """Advance by `seconds`. With `is_drawn`, the caller draws the minimap if it is due."""
        self._age += min(seconds, INTERVAL_SECONDS / 2.5)  # so slow frames draw it every third time
        self._seconds += seconds
        if self._age < INTERVAL_SECONDS:
            return False
        shown = _shown(scene, yaw)
        if shown == self._shown and self._seconds < STILL_SECONDS:
            return False
        if is_drawn:
            self._age, self._seconds, self._shown = 0.0, 0.0, shown
        return True


def _shown(scene: Scene, yaw: float) -> object:
    """What it would show, to less than one of its pixels."""
    motions = (*(it.motion for it in scene.avatars), *(it.motion for it in scene.props.values()))
    places = [round(it * 10) for motion in motions for it in motion.pose.position.to_tuple()]
    zones = [(it.shape, it.items, it.openings, it.flipped) for it in scene.atlas.values()]
    return places, round(yaw * 2), scene.camera.zone, zones
