"""The planet that turns behind the menus. It is built locally, with no server."""

import warpgarden_assets
from warpgarden_shared.building import layout_file, layout_import
from warpgarden_shared.building.permissions import THE_WORLD
from warpgarden_shared.geometry import Vec, aimed
from warpgarden_shared.zones.catalogue import Catalogue
from warpgarden_shared.zones.climate import Sky
from warpgarden_shared.zones.shape import Planet
from warpgarden_shared.zones.zone import Edit, Zone

from ...render.cameras.camera import Camera
from ...render.scene import Scene

DEGREES_PER_SECOND = 2.5
ZONE_NAME = "commons"


class Backdrop:
    def __init__(self) -> None:
        zone = Zone(ZONE_NAME, Planet(), Catalogue.from_toml(warpgarden_assets.catalogue_entries()))
        commons = layout_file.parse((warpgarden_assets.STARTER_LAYOUTS / "commons.json").read_bytes())
        items = layout_import.load(zone, THE_WORLD, commons).edit.added
        numbered = tuple(item._replace(id=id) for id, item in enumerate(items, start=1) if item.kind != "wall")
        self._atlas, self._angle = {ZONE_NAME: zone.edited(Edit(added=numbered))}, 0.0

    def scene(self, seconds: float) -> Scene:
        self._angle += DEGREES_PER_SECOND * seconds
        frame = aimed(0, 38 - self._angle)
        eye = frame * Vec(0, 33, 0)
        return Scene(
            self._atlas,
            Camera(ZONE_NAME, eye, frame * aimed(0, -50) * aimed(12, 0), frame, eye),
            skies={ZONE_NAME: Sky(hour=0.42)},
        )
