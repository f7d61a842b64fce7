"""Everything that one frame shows, as an immutable value."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from warpgarden_shared.building.brushes import Dab
from warpgarden_shared.gameplay.appearance import Appearance, Look, look_of
from warpgarden_shared.gameplay.head_turns import AHEAD, HeadTurn
from warpgarden_shared.gameplay.outfits import Outfit, outfit_of, unpacked
from warpgarden_shared.gameplay.party import Firework
from warpgarden_shared.gameplay.places import PlaceLook
from warpgarden_shared.geometry import Vec
from warpgarden_shared.models.mesh import Mesh
from warpgarden_shared.movement.raycast import Trace, trace
from warpgarden_shared.protocol.results import BestTime
from warpgarden_shared.visibility.view_cone import Fan
from warpgarden_shared.zones.climate import Sky
from warpgarden_shared.zones.portals import Opening
from warpgarden_shared.zones.zone import Atlas, Item, Zone

from ..session.models.fittings import Worn
from ..session.session import Session, clock
from ..session.world.gardens import CropLooks
from ..session.world.interpolation import Motion
from .cameras.camera import Camera
from .cameras.cutaway import NO_CUTAWAY, Cutaway
from .cameras.map_camera import MapCamera
from .fireworks import FIREWORK_SECONDS

PICK_RANGE_METRES = 80.0

MeshLookup = Callable[[str], Mesh | None]  # by hash. It never blocks, and requests a mesh that it lacks


def no_meshes(hash: str) -> None:
    return None


class SceneAvatar(NamedTuple):
    name: str
    motion: Motion
    own: bool = False  # the local player's has no name tag, and fades when a camera comes close
    carrying: bool = False
    appearance: Appearance | None = None
    is_replay: bool = False  # of a course's best run: it is see-through, with no shadow and no footsteps
    head: HeadTurn = AHEAD
    worn: Worn | None = None  # the models of its costume that are shown

    @property
    def outfit(self) -> Outfit:
        return unpacked(self.appearance.look, self.appearance.outfit) if self.appearance else outfit_of(self.name)

    @property
    def look(self) -> Look:
        return self.appearance.look if self.appearance else look_of(self.name)


class SceneProp(NamedTuple):
    kind: str
    motion: Motion


class Ghost(NamedTuple):
    """The preview of items that a builder is about to place."""

    zone: str
    items: tuple[Item, ...]
    allowed: bool


class PendingWire(NamedTuple):
    """The wire that a builder is drawing, from its source to a point in the same zone."""

    zone: str
    source: Item
    end: Vec
    allowed: bool


class BrushMark(NamedTuple):
    """The preview of what a brush would do to the ground."""

    zone: str
    dab: Dab
    allowed: bool


class Globe(NamedTuple):
    """A whole planet, seen from afar at a yaw and a pitch."""

    zone: Zone
    yaw: float
    pitch: float
    share: float = 1.0  # of the window's width, from its left


class SkyPlanet(NamedTuple):
    """A friend's planet, which hangs in the sky."""

    zone: str
    look: PlaceLook


class Scores(NamedTuple):
    """What a scoreboard shows."""

    title: str
    times: tuple[BestTime, ...] = ()
    note: str = "No times yet"  # in place of times


class ViewCone(NamedTuple):
    """What the local player can see. It lights the map and, in a dark zone, the 3D view."""

    fans: list[Fan]  # one for the viewer's own zone, then one for each region seen through a portal
    yaw: float
    angle: float

    def fan_through(self, path: tuple[Opening, ...]) -> Fan | None:
        return next((fan for fan in self.fans if fan.region.path == path), None)


@dataclass(frozen=True)
class Scene:
    atlas: Atlas
    camera: Camera
    avatars: tuple[SceneAvatar, ...] = ()
    props: Mapping[int, SceneProp] = field(default_factory=dict)
    skies: Mapping[str, Sky] = field(default_factory=dict)  # by zone; a clear noon where there is none
    cone: ViewCone | None = None
    map_camera: MapCamera | None = None  # if set, the map is drawn instead of the 3D view
    globe: Globe | None = None  # if set, it is drawn instead of either
    ghost: Ghost | None = None
    brush: BrushMark | None = None
    hovered: Item | None = None
    selected: tuple[Item, ...] = ()
    show_wires: bool = False  # as arcs from each source to its targets, for a builder
    pending_wire: PendingWire | None = None
    scores: Mapping[str, Scores] = field(default_factory=dict)  # by course, as scoreboards name it
    gardens: Mapping[str, CropLooks] = field(default_factory=dict)  # by zone; a crop that is not here shows ripe
    time: float | None = None  # on the server's clock, by which wildlife moves; with none, there is no wildlife
    cutaway: Cutaway = NO_CUTAWAY
    fireworks: tuple[tuple[Firework, float], ...] = ()  # each with its age in seconds
    sky_planets: tuple[SkyPlanet | None, ...] = ()  # a slot that has none shows a planet that is nobody's
    voices: Mapping[str, float] = field(default_factory=dict)  # who talks, and how loudly now, from 0 to 1
    meshes: MeshLookup = no_meshes  # only the meshes of models that are in sight are looked up

    def pick(self, atlas: Atlas, x: float, y: float, size: tuple[int, int]) -> Trace:
        """Trace to what a pixel shows. `atlas` may differ from the scene's, to leave some items out."""
        if self.map_camera:
            return self.map_camera.pick(atlas, x, y, size)
        atlas, camera = self.cutaway.applied(atlas), self.camera
        line = trace(atlas, Trace(atlas[camera.zone], camera.eye), camera.ray(x, y, size) * PICK_RANGE_METRES)
        # From outside a room, a ray may miss it altogether.
        misses = line.hit and line.hit.item is None and not line.zone.shape.contains(line.point)
        return line._replace(hit=None) if misses and not line.zone.shape.curvature else line

    def pixel_of(self, point: Vec, size: tuple[int, int]) -> tuple[float, float] | None:
        """The pixel that shows a point of the camera's zone, unless it is behind the camera."""
        if self.map_camera:
            return self.map_camera.pixel(*self.map_camera.region.projection.polar_of(point), size)
        return self.camera.project(point, size)

    @classmethod
    def from_session(cls, session: Session, atlas: Atlas, camera: Camera) -> "Scene":
        """The other players, props and skies that a session knows of. The caller adds the local avatar."""
        heads, now = session.replica.others.heads, clock()
        avatars = tuple(
            SceneAvatar(name, it.track.at(now), False, it.track.carrying, it.appearance, False, heads.get(name, AHEAD))
            for name, it in session.players.items()
        )
        attempt, run = session.course, session.replica.ghost
        if attempt and not attempt.finished and run and run.zone in atlas and (motion := run.at(attempt.seconds)):
            outfit = session.replica.outfit if run.name == session.name else outfit_of(run.name)
            look = Appearance(outfit.look, outfit=outfit.packed)
            avatars += (SceneAvatar(f"{run.name} (best run)", motion, appearance=look, is_replay=True),)
        props = {id: SceneProp(prop.kind, prop.motion) for id, prop in session.props.items()}
        skies, gardens = session.replica.skies, session.replica.gardens.looks(atlas)
        lit = tuple((it, age) for then, it in session.replica.fireworks if (age := now - then) < FIREWORK_SECONDS)
        skies_now = {it: skies[it] for it in atlas}
        meshes, time = session.meshes.get, skies.now()
        return cls(atlas, camera, avatars, props, skies_now, gardens=gardens, time=time, fireworks=lit, meshes=meshes)
