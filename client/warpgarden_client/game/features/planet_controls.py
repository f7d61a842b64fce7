"""The ways into the brushes and the Planet panel from the game screen, and the choice of a first theme."""

import math
from collections.abc import Callable
from functools import partial

from warpgarden_shared.building.ground import may_set_planet
from warpgarden_shared.gameplay.courses import is_copy
from warpgarden_shared.zones.player_zones import owner_of, planet_of
from warpgarden_shared.zones.shape import Planet
from warpgarden_shared.zones.zone import Zone

from ...modes.camera.camera_control import CameraControl
from ...modes.ground.mode import GroundMode
from ...modes.mode import Mode, Submit
from ...modes.panel import Panel
from ...modes.planet.chooser import ThemeChooser
from ...modes.planet.panel import FarPlanetPanel, PlanetPanel
from ...modes.planet.themes import ThemeTiles
from ...render.thumbnails import Thumbnails
from ...session.session import Session
from ...settings.settings import Preferences

CHOOSER_DELAY_SECONDS = 0.8  # so that the planet is seen first
FAR = "You have a planet of your own. Go there to choose its theme, its size and its water."


class PlanetControls:
    def __init__(
        self,
        session: Session,
        submit: Submit,
        thumbnails: Thumbnails,
        camera: CameraControl,
        preferences: Preferences,
        walk: Mode,
        switch: Callable[[Mode], None],
        start_building: Callable[[], None],
    ) -> None:
        self.ground = GroundMode(session, submit, camera, preferences, self._leave_ground)
        self._session, self._submit, self._preferences = session, submit, preferences
        self._walk, self._switch, self._start_building = walk, switch, start_building
        self._tiles = ThemeTiles(thumbnails)
        self._before_ground = walk
        self._hint = f"theme:{session.world_id}"  # goes into `hints_done` if the choice is put off in this world
        self._chooser_at, self._has_offered = math.inf, False
        self._wants_panel = False  # once the player has arrived on their planet

    def act(self, action: str, mode: Mode) -> bool:
        """Handle an action in some mode, and return whether it was one for planets."""
        if action in ("ground", "menu") and mode is self.ground:
            self._switch(self._before_ground)
        elif action == "ground" and not is_copy(self._session.zone):
            self._shape_ground(mode)
        elif action == "planet":
            self.open_panel(mode)
        elif action == "build" and isinstance(mode, ThemeChooser):  # it came unasked, so it must not cost a key
            self._start_building()
        else:
            return False
        return True

    def update(self, now: float, *, is_busy: bool) -> None:
        """Offer the themes once, on the player's own planet, when they are doing nothing else."""
        session, shape = self._session, self._session.replica.zone.shape
        is_there = session.zone == planet_of(session.name)
        is_asked = self._has_offered or self._hint in self._preferences.settings.hints_done
        is_wanted = is_there and isinstance(shape, Planet) and shape.theme is None and not is_asked
        if is_there and self._wants_panel:
            self._wants_panel = False
            if not is_wanted:  # a first visit is met by the chooser instead
                self.open_panel(self._walk)
        if is_busy or not is_wanted:
            self._chooser_at = math.inf
        elif now < self._chooser_at:
            self._chooser_at = min(self._chooser_at, now + CHOOSER_DELAY_SECONDS)
        else:
            self._has_offered = True
            self._switch(ThemeChooser(session, self._submit, self._preferences, self._tiles, self._walk, self._decline))

    def open_panel(self, mode: Mode) -> None:
        """That of the player's own planet or, while they build on another that they may change, of that one."""
        session, back = self._session, self._walk if isinstance(mode, Panel) else mode
        here, own = session.replica.zone, session.replica.atlas.get(planet_of(session.name))
        may_change = isinstance(here.shape, Planet) and may_set_planet(here, session.builder) and not is_copy(here.name)
        if own and owner_of(here.name) == session.name:
            self._show_panel(own, back)
        elif may_change and back.context == "building":
            self._show_panel(here, back)
        else:
            choices: dict[str, Callable[[], object]] = {"Go to my planet": lambda: self._go_from(panel)}
            if may_change:
                choices[f"Change {session.titles.label(here.name)} instead"] = partial(self._show_panel, here, back)
            self._switch(panel := FarPlanetPanel(FAR, choices, back))

    def _show_panel(self, zone: Zone, back: Mode) -> None:
        session, has_dry_pit = self._session, back is self.ground and self.ground.has_dry_pit
        shape_ground = partial(self._go_and_shape, zone.name, back)
        panel = PlanetPanel(session, self._submit, self._preferences, self._tiles, zone, back, shape_ground)
        if has_dry_pit:
            panel.add_water()
        self._has_offered |= zone.name == planet_of(session.name)
        self._switch(panel)

    def _go_from(self, panel: FarPlanetPanel) -> None:
        def arrive(reply: object) -> None:
            self._wants_panel, panel.next_mode = True, self._walk

        self._visit(panel.show_refusal, arrive)

    def _go_and_shape(self, zone: str, mode: Mode) -> None:
        if zone != self._session.zone:
            self._visit()
        self._shape_ground(mode)

    def _shape_ground(self, mode: Mode) -> None:
        if mode is not self.ground:
            self._before_ground = self._walk if isinstance(mode, Panel) else mode
        self._switch(self.ground)

    def _leave_ground(self, to: str) -> None:
        if to == "items":
            self._start_building()
        elif to == "planet":
            self.open_panel(self.ground)
        else:
            self._visit()

    def _visit(
        self, on_error: Callable[[str], None] | None = None, on_result: Callable[[object], None] | None = None
    ) -> None:
        self._submit(self._session.command(f"/visit {planet_of(self._session.name)}"), on_error, on_result)

    def _decline(self) -> None:
        self._preferences.mark_hint_done(self._hint)
