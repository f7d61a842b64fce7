"""The Planet panel: a theme, a radius and the water, with the planet turning beside them as they would leave it."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from warpgarden_shared.building import ground
from warpgarden_shared.building.ground import FREE_RADIUS, PlanetSettings
from warpgarden_shared.core.terrain import RELIEF
from warpgarden_shared.text import counted
from warpgarden_shared.zones import terrain
from warpgarden_shared.zones.player_zones import THEMES, owner_of, theme_name
from warpgarden_shared.zones.shape import Planet
from warpgarden_shared.zones.zone import Zone

from ...render.scene import Globe, Scene
from ...session.session import Session, clock
from ...session.world.viewpoint import Viewpoint
from ...settings.settings import Preferences
from ...ui.canvas import Area
from ...ui.gui import Callback, Gui
from ...ui.slider import declare_slider
from ...ui.theme import ALARM, BACKDROP, GOLD, MARGIN, MUTED, ROW_HEIGHT
from ..background import Background
from ..mode import Mode, Pointer, Submit, replied
from ..panel import Panel
from ..wording import reworded
from . import stops
from .preview import Plan, Preview, preview_of
from .themes import ThemeTiles

WIDTH, HEIGHT, LOW_HEIGHT = 400, 456, 348
FIRST_WATER = -0.4  # metres: under level ground, so that it fills only the hollows
TURN_DEGREES_PER_SECOND, DEGREES_PER_PIXEL = 14.0, 0.4
CHANGED = "The planet has changed. While you build, {undo} takes that back."


class PlanetPanel(Panel):
    def __init__(
        self,
        session: Session,
        submit: Submit,
        preferences: Preferences,
        tiles: ThemeTiles,
        zone: Zone,
        back: Mode,
        shape_ground: Callback,
    ) -> None:
        super().__init__(back)
        self._session, self._submit, self._preferences, self._tiles = session, submit, preferences, tiles
        self._zone, self._here, self._shape_ground = zone, session.zone, shape_ground
        self._settings, self._error, self._is_sending = PlanetSettings(), "", False
        self._previews, self._preview = Background(submit, preview_of), Preview(zone)
        self._yaw, self._pitch, self._turned_at = _yaw_of_lowest(self._planet), -32.0, clock()
        self._pointer, self._is_turning = Pointer(), False

    @property
    def key_hints(self) -> str:
        return (
            "Pad ↑ ↓ choose · Pad ← → change · B back" if self._preferences.on_pad else "Drag to turn it · {menu} back"
        )

    def act(self, action: str) -> bool:
        return super().act("menu" if action == "planet" else action)

    def click(self) -> None:
        self._is_turning = True

    def release(self) -> None:
        self._is_turning = False

    interrupt = release

    def add_water(self) -> None:
        self._change(water=FIRST_WATER)

    def update_scene(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        session = self._session
        if session.zone != self._here:
            self.leave()
        self._zone = me.atlas.get(self._zone.name, self._zone)
        plan = Plan(self._zone, session.builder, session.coins, self._settings)
        self._preview = self._previews.latest(plan) or self._preview
        self._turn(pointer)
        share = 1 - _box(pointer.size).width / pointer.size[0]
        return replace(scene, globe=Globe(self._preview.zone, self._yaw, self._pitch, share))

    def declare(self, gui: Gui) -> None:
        zone, box = self._zone, _box(gui.size)
        is_low, is_mine = box.height < HEIGHT, owner_of(zone.name) == self._session.name
        gui.begin_modal()
        gui.card(box, BACKDROP, under=True)
        gui.raise_layer()
        gui.line(
            "Your planet" if is_mine else self._session.titles.label(zone.name),
            Area(box.x + 4, box.top - 42, box.width - 90, 36),
            size=14,
            ink=GOLD,
        )
        gui.chip("Close", box.right - MARGIN, box.top - 36, self.leave, anchor_x=1, last=True)
        height = 68 if is_low else 196
        row = Area(box.x + MARGIN, box.top - 44 - height, box.width - 2 * MARGIN, height)
        theme = self._settings.theme or theme_name(zone.name, zone.shape)
        self._tiles.declare(gui, row, len(THEMES) if is_low else 4, zone, theme, self._choose_theme)
        row = row._replace(y=row.y - ROW_HEIGHT - 8, height=ROW_HEIGHT)
        self._declare_radius(gui, row)
        self._declare_water(gui, row := row._replace(y=row.y - ROW_HEIGHT - 26))
        if why := self._error or reworded(self._session, self._preview.refusal):
            gui.text(why, row.x, row.y - 6, anchor_y=1, size=10, width=row.width, background=ALARM)
        else:
            note = "Nothing changes until you apply it." if self._has_changes else ""
            gui.text(note, row.x, row.y - 6, anchor_y=1, size=10, width=row.width, ink=MUTED)
        half = Area(row.x, box.y + MARGIN, row.width / 2 - 3, ROW_HEIGHT)
        gui.button(
            "Applying…" if self._is_sending else "Apply", half._replace(x=half.right + 6), self._apply, icon="tick"
        )
        gui.button("Shape the ground", half, self._shape_ground)

    @property
    def _planet(self) -> Planet:
        return ground.planet_in(self._zone)

    @property
    def _radius(self) -> float:
        return self._settings.radius or self._planet.radius

    @property
    def _water(self) -> float | None:
        """Unless it has been chosen, it grows with the planet."""
        planet, water = self._planet, self._settings.water
        if water is None:
            return None if planet.water is None else planet.water * self._radius / planet.radius
        return None if water == "off" else water

    @property
    def _has_changes(self) -> bool:
        planet, theme = self._planet, self._settings.theme
        return (theme or planet.theme, self._radius, self._water) != (planet.theme, planet.radius, planet.water)

    def _declare_radius(self, gui: Gui, row: Area) -> None:
        radius, under = self._radius, Area(row.x, row.y - 24, row.width, 24)
        if owner_of(self._zone.name) is None:
            gui.line(f"Its radius, {radius:g} m, is set in world.toml.", row, size=10, ink=MUTED)
            return
        radii = stops.radius_stops(self._planet.radius)
        cost = ground.resizing_cost(self._zone, self._session.builder, radius)
        declare_slider(
            gui,
            row,
            "Radius",
            f"{radius:g} m",
            stops.nearest(radii, radius),
            len(radii),
            lambda place: self._resize(radii[place]),
        )
        price = f"{'Costs' if cost > 0 else 'Pays back'} {counted(abs(cost), 'coin')}"
        free = f"Free up to {FREE_RADIUS} m" if self._session.builder.pays and radius <= FREE_RADIUS else ""
        gui.line(price if cost else free, under, size=10, ink=GOLD if cost else MUTED)
        if self._session.builder.pays:
            gui.line(f"You have {counted(self._session.coins, 'coin')}", under, anchor_x=1, size=10, ink=MUTED)

    def _declare_water(self, gui: Gui, row: Area) -> None:
        """The track's first place is no water."""
        water, levels = self._water, stops.water_stops(self._radius)
        place = 0 if water is None else 1 + stops.nearest(levels, water)

        def move(to: int) -> None:
            # One step up from none is the usual level: the lowest would show nothing.
            self._change(water="off" if to == 0 else FIRST_WATER if (place, to) == (0, 1) else levels[to - 1])

        value = "Off" if water is None else f"{water:z.1f} m".replace("-", "−")
        declare_slider(gui, row._replace(width=row.width - 52), "Water", value, place, len(levels) + 1, move)
        switch = Area(row.right - 48, row.y, 48, row.height)
        gui.button("Fill" if water is None else "Drain", switch, partial(move, int(water is None)), size=9)

    def _choose_theme(self, theme: str) -> None:
        self._change(theme=theme)

    def _resize(self, radius: float) -> None:
        water = self._settings.water
        if isinstance(water, float):  # so that the shore stays where it was
            water = min(max(water * radius / self._radius, -radius * RELIEF), radius * RELIEF)
        self._change(radius=radius, water=water)

    def _change(self, **changes: object) -> None:
        self._settings, self._error = self._settings._replace(**changes), ""  # type: ignore[arg-type]

    def _turn(self, pointer: Pointer) -> None:
        was, seconds = self._pointer, clock() - self._turned_at
        self._pointer, self._turned_at = pointer, self._turned_at + seconds
        if self._is_turning:
            self._yaw -= (pointer.x - was.x) * DEGREES_PER_PIXEL
            self._pitch = min(max(self._pitch + (pointer.y - was.y) * DEGREES_PER_PIXEL, -89), 89)
        elif not self._preferences.settings.reduced_motion:
            self._yaw -= TURN_DEGREES_PER_SECOND * seconds

    def _apply(self) -> None:
        if not self._has_changes:
            self.leave()
        elif not self._is_sending:
            self._is_sending = True
            self._submit(self._session.set_planet(**self._settings._asdict()), self._show_error, self._finish)

    def _show_error(self, why: str) -> None:
        self._is_sending, self._error = False, self._preview.refusal or why

    def _finish(self, result: None) -> None:
        self._submit(replied(self._preferences.shown_keys.format_keys(CHANGED)))
        self.leave()


class FarPlanetPanel(Panel):
    """What the Planet panel is when the player's planet is out of sight."""

    starts_focused = True

    def __init__(self, words: str, choices: dict[str, Callable[[], object]], back: Mode) -> None:
        super().__init__(back)
        self._words, self._choices = words, choices

    @property
    def key_hints(self) -> str:
        return "{menu} back"

    def act(self, action: str) -> bool:
        return super().act("menu" if action == "planet" else action)

    def show_refusal(self, why: str) -> None:
        self._words = why

    def declare(self, gui: Gui) -> None:
        inside = self.dialog.frame(gui, "Your planet", 420, 130 + 38 * len(self._choices), self.leave, icon="planet")
        gui.text(self._words, inside.x, inside.top, anchor_y=1, width=inside.width)
        for number, (label, on_click) in enumerate(self._choices.items(), start=1):
            y = inside.y + 38 * (len(self._choices) - number)
            gui.button(label, Area(inside.x, y, inside.width, ROW_HEIGHT), on_click)


def _yaw_of_lowest(planet: Planet) -> float:
    """Just short of its deepest hollow, where water shows first."""
    corners = planet.corners
    patch, row, column = np.unravel_index(corners.argmin(), corners.shape)
    x, _, z = terrain.directions(planet.across, np.array([patch]))[0, row, column]
    return math.degrees(math.atan2(x, z)) + 30


def _box(size: tuple[int, int]) -> Area:
    width, height = min(WIDTH, size[0] * 0.72), HEIGHT if size[1] >= HEIGHT + 4 * MARGIN + 12 else LOW_HEIGHT
    return Area(size[0] - width - MARGIN, max((size[1] - 40 - height) // 2, 6), width, height)
