"""The mode in which the cursor is a brush on a planet's ground."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pyglm import glm

from warpgarden_shared.building import ground
from warpgarden_shared.building.brushes import Dab
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.core.terrain import RELIEF
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import Vec
from warpgarden_shared.zones.player_zones import theme_of
from warpgarden_shared.zones.shape import SLACK, Planet
from warpgarden_shared.zones.terrain import SURFACES
from warpgarden_shared.zones.zone import Zone

from ...input.wheel import Scroll
from ...render.scene import BrushMark, Scene
from ...session.session import Session, clock
from ...session.world.viewpoint import Viewpoint
from ...settings.pad_bindings import PAD_BRUSH_ACTIONS
from ...settings.settings import Preferences
from ...ui.building.brush_bar import BrushBar, declare_notice
from ...ui.gui import Gui
from ...ui.hud.crosshair import declare_dot
from ...ui.theme import ALARM, MARGIN, SHADE
from ..background import Background
from ..camera.camera_control import CameraControl
from ..mode import Mode, Pointer, Submit, Tooltip
from ..wording import reworded
from .aim import GroundAim
from .brush import RISES, TOOLS, Brush, Tool
from .stroke import FIRST_SECONDS, Stroke

PREVIEW_SECONDS = 1.0  # the ring shows what holding the brush for this long would do
CHECK_SECONDS = 0.1  # between two tries of a dab on the client's own copy of the zone
REFUSAL_SECONDS = 2.0
PIT_METRES = 0.5  # under the radius
HINTS = "Hold or drag to {verb} · Wheel size · {{run}}-wheel strength · {view} · {{build}} done"
PAD_HINTS = (
    "{click} {verb} · {previous_kind}, {next_kind} brush · {smaller}, {larger} size · {weaker}, {stronger} strength · "
    "{build} done"
)
_SIZES, _STRENGTHS = {"smaller": -1, "larger": 1}, {"weaker": -1, "stronger": 1}


class _Refusal(NamedTuple):
    words: str
    dab: Dab
    until: float

    def applies(self, tool: Tool, point: Vec) -> bool:
        """For a while, and near the dab, since a drag moves on while the answer is on its way."""
        is_near = glm.distance(point, glm.normalize(self.dab.point) * glm.length(point)) < 2 * self.dab.radius
        return is_near and tool == self.dab.tool and clock() < self.until


class GroundMode(Mode):
    context = "building"
    pad_actions = PAD_BRUSH_ACTIONS

    def __init__(
        self,
        session: Session,
        submit: Submit,
        camera: CameraControl,
        preferences: Preferences,
        leave: Callable[[str], object],
    ) -> None:
        """`leave` is told what for: the "items", the "planet" panel, or to go to "my_planet"."""
        self.brush = Brush()
        self._session, self._submit, self._camera, self._preferences = session, submit, camera, preferences
        self._leave, self._bar = leave, BrushBar(self._choose, self._resize, self._strengthen)
        self._aim, self._pointer, self._tooltip = GroundAim(), Pointer(), Tooltip()
        self._checks = Background(submit, _refusal_of, CHECK_SECONDS)
        self._stroke: Stroke | None = None
        self._refusal: _Refusal | None = None  # of the latest dab that the server has answered
        self._dug_in = ""  # the zone in which a pit has just been dug

    @property
    def key_hints(self) -> str:
        if self._why_not:
            return "{build} done"
        verb = "paint" if self.brush.tool in SURFACES else self.brush.tool
        if self._preferences.on_pad:
            return PAD_HINTS.replace("{verb}", verb)
        return HINTS.format(verb=verb, view="{fine}-wheel zoom" if self._camera.in_map else "Right-drag look")

    @property
    def bottom_margin(self) -> int:
        return 0 if self._why_not else self._bar.top

    def act(self, action: str) -> bool:
        if action.startswith("kind_"):
            self._choose(TOOLS[int(action[-1]) - 1])
        elif action in ("next_kind", "previous_kind"):
            self.brush = self.brush.with_next_tool(1 if action == "next_kind" else -1)
        elif action in _SIZES:
            self._resize(_SIZES[action])
        elif action in _STRENGTHS:
            self._strengthen(_STRENGTHS[action])
        elif action == "ground" and self._preferences.on_pad:
            self._leave("items")
        elif action == "click" and self._why_not:  # a gamepad cannot point at the button
            self._leave("my_planet")
        elif action == "click":
            self.click()
        elif action in ("undo", "redo"):
            self.interrupt()
            self._submit(self._session.redo() if action == "redo" or self._pointer.shift else self._session.undo())
        else:
            return False
        return True

    def click(self) -> None:
        if (planet := self._planet) and self._aim.point is not None:
            self._stroke = Stroke(self._session, self._submit, planet, self._aim.point, self._note_answer)
            self._stroke.advance(planet, self.brush, None, clock())
            self._refusal = None

    def release(self) -> None:
        if self._stroke:
            self._stroke.is_held = False

    def interrupt(self) -> None:
        self._stroke = None

    def end(self) -> None:
        self._stroke, self._aim, self._dug_in = None, GroundAim(), ""

    def scroll(self, scroll: Scroll) -> None:
        if self._pointer.control or self._why_not:
            self._camera.zoom(scroll.amount)
        elif self._pointer.shift:
            self._strengthen(scroll.notches)
        else:
            self._resize(scroll.notches)

    def update_scene(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        self._pointer, self._tooltip, zone = pointer, Tooltip(), me.atlas[me.body.zone]
        if self._stroke and (self._stroke.is_over or self._stroke.zone != zone.name):
            self._stroke = None
        if self._why_not or not isinstance(planet := zone.shape, Planet):
            return scene
        self.brush, stroke = self.brush.resized(0, planet), self._stroke
        self._aim.update(scene, zone, me.body.position, pointer, is_stroking=bool(stroke and stroke.is_held))
        point = None if pointer.is_covered else self._aim.point
        if stroke:
            if stroke.is_held and point is not None:
                stroke.follow(planet, point, self.brush.radius)
            stroke.advance(planet, self.brush, point, clock())
        if point is None:
            self._tooltip = Tooltip("" if pointer.is_covered else "Point at the ground.")
            return scene
        refusal = self._refusal.words if self._refusal and self._refusal.applies(self.brush.tool, point) else ""
        if not (refusal or stroke):  # during a stroke, the server's answers tell
            trial = self.brush.dab(planet, point, FIRST_SECONDS)
            refusal = self._checks.latest((zone, self._session.builder, trial)) or ""
        dab = self.brush.dab(planet, point, PREVIEW_SECONDS, stroke.altitude if stroke else None)
        self._tooltip = Tooltip(refusal, is_error=True) if refusal else Tooltip(_remark(planet, dab, bool(stroke)))
        return replace(scene, brush=BrushMark(zone.name, dab, allowed=not refusal))

    def declare(self, gui: Gui) -> None:
        keys, zone, leave = self._preferences.shown_keys, self._session.replica.zone, self._leave
        if why := self._why_not:
            button = keys.format_keys("{click}  " * keys.on_pad + "Go to my planet")
            declare_notice(gui, gui.size[1] * 0.6, reworded(self._session, why), button, partial(leave, "my_planet"))
            return
        back = f"{keys.label('ground')}  Items" if keys.on_pad else "‹ Items"
        buttons = {back: partial(leave, "items"), f"{keys.label('planet')}  Planet": partial(leave, "planet")}
        edits = {f"{keys.label(it)}  {it.capitalize()}": partial(self.act, it) for it in ("undo", "redo")}
        tool, radius, strength = self.brush
        theme = theme_of(zone.name, zone.shape)
        self._bar.declare(gui, keys, theme, TOOLS, tool, radius, (strength, len(RISES)), {**buttons, **edits})
        if self.has_dry_pit:
            words, button = "A pond? This planet has no water yet.", f"{keys.label('planet')}  Add water"
            declare_notice(gui, self._bar.top + MARGIN, words, button, partial(leave, "planet"))
        if keys.on_pad:
            declare_dot(gui, *self._pointer[:2])
        (x, y), (text, is_error) = self._pointer[:2], self._tooltip
        gui.raise_layer()
        background, width = ALARM if is_error else SHADE, min(gui.size[0], 460)
        gui.text(reworded(self._session, text), x + 18, y + 14, width=width, background=background, keep_on_screen=True)

    @property
    def has_dry_pit(self) -> bool:
        """Whether the player has just dug where there could be a pond, and may turn the water on."""
        planet, zone = self._planet, self._session.replica.zone
        is_dry = planet is not None and planet.water is None and planet.relief[0] < -PIT_METRES
        return is_dry and self._dug_in == zone.name and ground.may_set_planet(zone, self._session.builder)

    @property
    def _planet(self) -> Planet | None:
        shape = self._session.replica.zone.shape
        return shape if isinstance(shape, Planet) and not self._why_not else None

    @property
    def _why_not(self) -> str:
        """What keeps the player from shaping any of this zone."""
        zone = self._session.replica.zone
        try:
            ground.planet_in(zone)
            self._session.builder.check_may_build(zone)
        except Refused as refusal:
            return refusal.message
        return ""

    def _choose(self, tool: Tool) -> None:
        self.brush = self.brush._replace(tool=tool)

    def _resize(self, steps: int) -> None:
        if planet := self._planet:
            self.brush = self.brush.resized(steps, planet)

    def _strengthen(self, steps: int) -> None:
        self.brush = self.brush.strengthened(steps)

    def _note_answer(self, dab: Dab, refusal: str) -> None:
        self._refusal = _Refusal(refusal, dab, clock() + REFUSAL_SECONDS) if refusal else None
        if dab.tool == "lower" and self._session.ground_height(dab.point) < -PIT_METRES:
            self._dug_in = self._session.zone


def _refusal_of(trial: tuple[Zone, Builder, Dab]) -> str:
    try:
        ground.sculpt(*trial)
    except Refused as refusal:
        return refusal.message
    return ""


def _remark(planet: Planet, dab: Dab, is_stroking: bool) -> str:
    altitude, most = planet.ground_altitude(dab.point), planet.radius * RELIEF - SLACK
    if dab.tool == "flatten":
        return f"Level at {_metres(altitude if dab.altitude is None else dab.altitude)}"
    if (dab.tool == "raise" and altitude > most) or (dab.tool == "lower" and altitude < -most):
        return f"As {'high' if altitude > 0 else 'deep'} as this planet goes"
    return _metres(altitude) if is_stroking and dab.tool in ("raise", "lower") else ""


def _metres(altitude: float) -> str:
    return f"{altitude:+z.1f} m".replace("-", "−")
