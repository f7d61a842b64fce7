"""Places and friends on the game screen: its panel, and friends' planets in the sky."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from pyglm import glm

from warpgarden_shared.gameplay.places import Person
from warpgarden_shared.geometry import FORWARD
from warpgarden_shared.zones.player_zones import owner_of, planet_of

from ...modes.mode import Mode, Submit
from ...modes.places.page import PlaceServices
from ...modes.places.panel import PlacesPanel
from ...modes.places.pictures import PlacePictures
from ...modes.polled import Polled
from ...modes.walking.walk import WalkMode
from ...render.meshes.sky_meshes import SKY_PLANETS, planet_directions, shown_horizon
from ...render.scene import Scene, SkyPlanet
from ...render.thumbnails import Thumbnails
from ...session.session import Session
from ...settings.settings import Preferences
from ...ui.gui import Gui

FRIENDS_SECONDS = 60.0  # between requests for the list of friends
SKY_SECONDS = 0.25  # between updates of the planets in the sky
AIM_DEGREES = 2.5  # how far the crosshair may miss a planet in the sky
MAX_CLOUD = 0.6  # with more cloud than this, the planets cannot be made out


class PlaceControls:
    def __init__(
        self,
        session: Session,
        submit: Submit,
        thumbnails: Thumbnails,
        preferences: Preferences,
        walk: WalkMode,
        switch: Callable[[Mode], None],
        on_open: Callable[[], None],
    ) -> None:
        self._session, self._submit, self._preferences = session, submit, preferences
        self._walk, self._switch, self._on_open = walk, switch, on_open
        self._people: Polled[tuple[Person, ...]] = Polled(submit, partial(session.call, "people"), FRIENDS_SECONDS)
        self._pictures = PlacePictures(session, submit, thumbnails)
        self._services = PlaceServices(
            session, submit, preferences, walk.mail, self._pictures, walk, self._people.expire
        )
        self._sky: tuple[SkyPlanet | None, ...] = ()
        self._sky_due = -math.inf
        self._looked_at: str | None = None  # the zone of the planet under the crosshair

    def open_panel(self) -> None:
        self._pictures.expire(self._session.zone)
        self._people.expire()
        self._on_open()
        self._switch(PlacesPanel(self._services, self._walk))

    def act(self, action: str, mode: Mode) -> bool:
        if mode is not self._walk:
            return False
        if action == "people" or (action == "give_up" and self._preferences.on_pad and not self._session.course):
            self.open_panel()
        elif action == "use" and self._looked_at and not self._walk.has_use:
            self._submit(self._session.command(f"/visit {self._looked_at}"))
        else:
            return False
        return True

    def update_scene(self, scene: Scene, now: float, mode: Mode) -> Scene:
        self._pictures.begin_frame()
        if now > self._sky_due:
            self._sky_due = now + SKY_SECONDS
            zones = sky_zones(self._people.get() or (), self._session.name, self._session.zone)
            sky = tuple(SkyPlanet(it, look) if (look := self._pictures.look(it)) else None for it in zones)
            self._sky = self._sky if sky == self._sky else sky
        is_free = self._sky and mode is self._walk and not self._session.course
        self._looked_at = self._under_crosshair(scene) if is_free else None
        return replace(scene, sky_planets=self._sky) if self._sky else scene

    def declare(self, gui: Gui) -> None:
        if self._looked_at:
            owner, key = owner_of(self._looked_at), self._preferences.shown_keys.label("use")
            name = "Your planet" if owner == self._session.name else f"{owner}'s planet"
            words = name if self._walk.has_use else f"{name} · {key}  Visit"
            gui.caption(words, gui.size[0] / 2, gui.size[1] / 2 + 70, anchor_x=0.5)

    def _under_crosshair(self, scene: Scene) -> str | None:
        camera = scene.camera
        zone, sky = scene.atlas[camera.zone], scene.skies.get(camera.zone)
        if scene.map_camera or zone.cone or not zone.shape.curvature or (sky and sky.cloud > MAX_CLOUD):
            return None
        ahead = glm.conjugate(camera.frame) * camera.rotation * FORWARD
        ways = planet_directions(shown_horizon(zone.shape.curvature))
        for planet, way, slot in zip(self._sky, ways, SKY_PLANETS, strict=False):
            if planet and glm.dot(ahead, way) > math.cos(math.radians(slot.size + AIM_DEGREES)):
                line = scene.pick(scene.atlas, 1, 1, (2, 2))
                return planet.zone if line.hit is None and line.zone.name == zone.name else None
        return None


def sky_zones(people: Sequence[Person], me: str, here: str) -> list[str]:
    """Friends who play come first, and those chosen hang by name, so that each keeps its place from day to day.

    From a friend's planet, one's own is seen in its place.
    """
    chosen = sorted([it.name for it in people if it.is_friend and it.is_open][: len(SKY_PLANETS)])
    return [planet_of(me if name == owner_of(here) else name) for name in chosen]
