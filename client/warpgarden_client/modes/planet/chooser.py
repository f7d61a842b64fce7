"""The strip that asks a new owner for their planet's theme. The world behind it shows the one that is tried."""

from collections.abc import Callable
from dataclasses import replace

from warpgarden_shared.building.ground import PlanetSettings, planet_in
from warpgarden_shared.zones.player_zones import THEMES, theme_name

from ...render.scene import Scene
from ...session.session import Session
from ...session.world.viewpoint import Viewpoint
from ...settings.settings import Preferences
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.theme import ALARM, BACKDROP, GOLD, MARGIN, MUTED
from ..background import Background
from ..mode import Mode, Pointer, Submit
from ..panel import Panel
from .preview import Plan, preview_of
from .themes import ThemeTiles

WIDTH, HEIGHT = 640, 186


class ThemeChooser(Panel):
    def __init__(
        self,
        session: Session,
        submit: Submit,
        preferences: Preferences,
        tiles: ThemeTiles,
        back: Mode,
        on_declined: Callable[[], None],
    ) -> None:
        super().__init__(back)
        self._session, self._submit, self._preferences, self._tiles = session, submit, preferences, tiles
        self._on_declined, self._previews = on_declined, Background(submit, preview_of)
        self._zone = session.zone
        self._theme = self._present = theme_name(session.zone)
        self._error, self._is_settled = "", False

    @property
    def key_hints(self) -> str:
        return (
            "Pad ← → try a theme · Pad ↓, A keep it · B later"
            if self._preferences.on_pad
            else "Click a theme · {menu} later"
        )

    @property
    def bottom_margin(self) -> int:
        return MARGIN + HEIGHT

    def end(self) -> None:
        if not self._is_settled:
            self._on_declined()

    def update_scene(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        session, zone = self._session, me.atlas[me.body.zone]
        if zone.name != self._zone or planet_in(zone).theme:  # perhaps a command has settled it
            self._settle()
        elif self._theme != self._present and not scene.map_camera:
            plan = Plan(zone, session.builder, session.coins, PlanetSettings(self._theme))
            if preview := self._previews.latest(plan):
                # The portals must be today's, and the minimap would have the renderer go back to the real zone.
                shown = preview.zone.with_portals(it.portal for it in zone.openings)
                return replace(scene, atlas={**scene.atlas, zone.name: shown}, cone=None)
        return scene

    def declare(self, gui: Gui) -> None:
        width = min(WIDTH, gui.size[0] - MARGIN)
        gui.begin_modal()
        gui.card(box := Area((gui.size[0] - width) // 2, MARGIN, width, HEIGHT), BACKDROP, under=True)
        gui.raise_layer()
        title = Area(box.x + 4, box.top - 38, width - 8, 34)
        gui.line("This planet is yours. How should it look?", title, size=14, ink=GOLD)
        tiles = Area(box.x + MARGIN, box.y + 46, width - 2 * MARGIN, HEIGHT - 86)
        self._tiles.declare(gui, tiles, len(THEMES), self._session.replica.zone, self._theme, self._try)
        keep = gui.button(f"Keep {self._theme}", Area(tiles.right - 140, box.y + 10, 140, 28), self._keep)
        later = gui.chip("Later", keep.x - 6, box.y + 12, self.leave, anchor_x=1)
        note = self._preferences.keys.format_keys("{planet} changes it at any time, for free.")
        gui.line(note, Area(box.x + 4, box.y + 10, later.x - box.x - 4, 28), size=10, ink=MUTED)
        gui.text(self._error, box.middle[0], box.top + 6, anchor_x=0.5, width=width, background=ALARM)

    def _try(self, theme: str) -> None:
        self._theme, self._error = theme, ""

    def _keep(self) -> None:
        self._submit(self._session.set_planet(theme=self._theme), self._show_error, lambda _: self._settle())

    def _settle(self) -> None:
        self._is_settled = True
        self.leave()

    def _show_error(self, why: str) -> None:
        self._error = why
