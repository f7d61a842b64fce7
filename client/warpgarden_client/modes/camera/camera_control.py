"""Chooses the camera: third person, first person, the builder's, or the map, in which the mouse aims."""

import math
from dataclasses import replace

from pyglm import glm

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay import portal_gun
from warpgarden_shared.gameplay.head_turns import head_turn
from warpgarden_shared.geometry import NO_TURN, Vec, aim_along, turn_between, wrapped
from warpgarden_shared.visibility.line_of_sight import LineOfSight, SightRegion
from warpgarden_shared.visibility.projection import angle_of
from warpgarden_shared.visibility.view_cone import fans_of

from ...input.move_look import START_PITCH_DEGREES
from ...render.avatars.costumes import in_costume
from ...render.cameras.camera import Camera
from ...render.cameras.cutaway import NO_CUTAWAY, Cutaway
from ...render.cameras.map_camera import MapCamera
from ...render.cameras.orbit_camera import OrbitCamera
from ...render.cameras.transition import CameraTransition
from ...render.scene import Scene, SceneAvatar, ViewCone
from ...session.session import Session
from ...session.world.viewpoint import Viewpoint
from ...settings.settings import Preferences
from ..cutaway.cutter import Cutter
from ..mode import Pointer
from .build_view import BuildView
from .minimap_timer import MinimapTimer
from .seated import SeatedPoses

MIN_SPAN_METRES, MAX_SPAN_METRES = 8.0, 140.0  # from the bottom of the map to its top
AIM_DEAD_ZONE_METRES = 0.4  # a cursor this close to the player does not change the aim
MAP_ALIGN_SECONDS = 0.25  # time constant for turning the map square to a room's walls
MINIMAP_RAY_DEGREES = 3  # between the rays of the minimap's view cone
AT_ONCE_SECONDS = 60.0  # with reduced motion, the build camera eases as if each frame took this long
WALL_AIM_METRES = 15.0  # how far a shot in the map looks for a wall to aim at


class CameraControl:
    def __init__(self, session: Session, preferences: Preferences) -> None:
        self.orbit = OrbitCamera()
        self._cutter, self._transition = Cutter(), CameraTransition()
        self.build_view = BuildView(self._cutter)
        self.is_building = False  # whether the mode is one for building
        self._builds_on_foot = False  # whether the player would rather build with the walking camera
        self._shown: Camera | None = None  # the latest camera, unless that was the walking one
        self._had_build_camera = False
        self._session, self._preferences = session, preferences
        self._seated_poses = SeatedPoses()
        self._line_of_sight = LineOfSight()
        self._regions: tuple[object, list[SightRegion]] = (None, [])  # a cache, with its inputs
        self._span = 24.0
        self._me: Viewpoint | None = None  # the latest viewpoint
        self._cone: ViewCone | None = None
        self._cone_from: object = None  # the inputs of `_cone`, or None in the map
        self.minimap_is_due, self._minimap_timer = False, MinimapTimer()
        self._last_map = ("", 0.0)  # its zone and bearing, so that a room's map reopens the same way up
        self._cursor_point: Vec | None = None  # the point under the cursor in the map

    @property
    def in_map(self) -> bool:
        return self._session.controls.bearing is not None

    @property
    def has_build_camera(self) -> bool:
        """A dark zone has none, since its dim light would give away the plan of a maze."""
        return self.is_building and not (self._builds_on_foot or self.in_map or self._session.replica.zone.cone)

    def toggle_camera(self) -> None:
        if self.is_building and not self._session.replica.zone.cone:
            self._builds_on_foot = not self._builds_on_foot
        else:
            self.orbit.first_person = not self.orbit.first_person

    def toggle_map(self) -> None:
        controls = self._session.controls
        if self.in_map:
            self._last_map, controls.bearing = (self._session.zone, controls.bearing or 0.0), None
            controls.aim(controls.yaw, START_PITCH_DEGREES * (not self.orbit.first_person))
        else:
            zone, bearing = self._last_map
            is_same_room = zone == self._session.zone and self._session.replica.zone.shape.axes is not None
            controls.bearing = self._aligned_bearing(bearing if is_same_room else controls.yaw)

    def zoom(self, notches: float) -> None:
        if self.in_map:
            self._span = min(max(self._span * 0.88**notches, MIN_SPAN_METRES), MAX_SPAN_METRES)
        elif self.has_build_camera:
            self.build_view.camera.zoom(notches)
        else:
            self.orbit.zoom(notches)

    def viewpoint(self, now: float, seconds: float) -> Viewpoint:
        """Return the local player's viewpoint, adjusted for reduced motion and for sitting.

        While nothing about it changes it is the same object, so that what follows from it can be kept.
        """
        session = self._session
        me = session.viewpoint(now)
        if self._preferences.settings.reduced_motion:  # upright at once, whatever a portal did
            me = replace(me, roll=0.0, shown=replace(me.shown, lean=NO_TURN))
        me = self._seated_poses.viewpoint(me, session.name, session.replica.appearance.seat, seconds)
        if not (self._me and self._me.is_like(me)):
            self._me = me
        return self._me

    def scene(self, me: Viewpoint, pointer: Pointer, seconds: float) -> Scene:
        """Advance the camera by `seconds`, and return the scene that it sees."""
        session, settings = self._session, self._preferences.settings
        camera, cutaway = self._camera_and_cutaway(me, seconds)
        scene = Scene.from_session(session, me.atlas, replace(camera, field_of_view=settings.field_of_view))
        head = head_turn(me.yaw - me.shown.facing, me.pitch)
        own = SceneAvatar(session.name, me.motion, True, bool(session.carrying), session.replica.appearance, head=head)
        avatars = (*[self._seated_poses.avatar(it, seconds) for it in scene.avatars], own)
        is_wanted = settings.minimap or any(zone.cone for zone in me.atlas.values())
        scene = replace(scene, avatars=avatars, cutaway=cutaway, cone=self._cone if is_wanted else None)
        scene = in_costume(scene, session)
        is_drawn = bool(seconds) and not self.in_map
        self.minimap_is_due = self._minimap_timer.is_due(scene, me.yaw, seconds, is_drawn=is_drawn)
        # The view cone also lights a dark zone. If that is only seen through a portal, the minimap's rate will do.
        was_dark = self._cone and self._cone.fans[0].region.zone.cone
        if self.in_map or me.centre.zone.cone or was_dark or (is_wanted and self.minimap_is_due):
            return self._with_cone(scene, me, pointer, seconds)
        return scene

    def aim(self, me: Viewpoint) -> tuple[float, float] | None:
        """The yaw and pitch of a throw or a grab."""
        return (me.yaw, 0.0) if self.in_map else self.orbit.aim(me, self._cutter.cutaway)

    def shot_aim(self, me: Viewpoint, replacing: int | None, *, at_ground: bool) -> tuple[float, float] | None:
        """The yaw and pitch of a portal shot. In the map it goes to the first wall that way, or else to the cursor."""
        if not self.in_map:
            return self.orbit.aim(me, self._cutter.cutaway)
        body = me.body

        def toward(point: Vec) -> tuple[float, float]:
            return aim_along(glm.conjugate(body.frame) * (point - body.eye), me.yaw)

        own, *_ = self._line_of_sight.regions(me.atlas, me.atlas[body.zone], body.eye, body.frame, WALL_AIM_METRES)
        (ray,) = fans_of([own], me.yaw, 0, rays=1)
        wall = own.projection.point(angle_of(me.yaw), max(float(ray.far[0]), 0.1), own.level)
        level = toward(wall + own.zone.shape.up(wall) * own.zone.shape.ground_altitude(wall))
        if self._cursor_point is None or not at_ground:
            try:
                portal_gun.shoot(me.atlas, body, *level, replacing=replacing)
                return level
            except Refused:
                if self._cursor_point is None or own.projection.polar_of(self._cursor_point)[1] >= ray.far[0]:
                    return level  # the server will refuse it, and say why
        return toward(self._cursor_point)

    def _camera_and_cutaway(self, me: Viewpoint, seconds: float) -> tuple[Camera, Cutaway]:
        view, zone, is_still = self.build_view, me.atlas[me.body.zone], self._preferences.settings.reduced_motion
        walking = self.orbit.follow(me, seconds, aside=bool(self._session.carrying))
        is_free, was_free = self.has_build_camera, self._had_build_camera
        view.wants_centring |= is_free and not was_free
        if is_free != was_free or (is_free and view.wants_centring):
            self._transition.begin(None if is_still else self._shown or self.orbit.unwarped(me))
        self._had_build_camera = is_free
        if is_free:
            easing = AT_ONCE_SECONDS if is_still else seconds
            self._shown = self._transition.toward(view.follow(me, self._session.name, easing), zone.shape, seconds)
            return self._shown, self._cutter.for_building(zone, self._shown, view.cut_storey, easing)
        if self._transition.is_under_way:
            self._shown = self._transition.toward(self.orbit.unwarped(me), zone.shape, seconds)
            # What was cut stays so until the camera has landed, since the way back may be long.
            return self._shown, self._cutter.cutaway if self._cutter.cutaway.zone == zone.name else NO_CUTAWAY
        self._shown = None
        return walking, self._cutter.for_playing(walking, self.orbit.seen(me), seconds)

    def _with_cone(self, scene: Scene, me: Viewpoint, pointer: Pointer, seconds: float) -> Scene:
        """Add the view cone to a scene. In the map, also add the map's camera and aim at the cursor."""
        eye, controls, own_cone = me.centre, self._session.controls, self._preferences.settings.cone
        is_held = self._session.replica.round.holds(self._session.name)
        was_from, self._cone_from = self._cone_from, None if self.in_map else (me, own_cone, is_held)
        if self._cone_from and self._cone_from == was_from:
            return replace(scene, cone=self._cone)
        cone, rays, yaw, map_camera = eye.zone.cone or own_cone, own_cone.rays, me.yaw, None
        seen_from = me.atlas, eye.zone, eye.warp.point(me.shown.eye), eye.frame(me.shown.frame, me.atlas), cone.distance
        if seen_from != self._regions[0]:
            self._regions = seen_from, self._line_of_sight.regions(*seen_from)
        regions = self._regions[1]
        if (bearing := controls.bearing) is not None:
            bearing += wrapped(self._aligned_bearing(bearing) - bearing) * (1 - math.exp(-seconds / MAP_ALIGN_SECONDS))
            controls.bearing, map_camera = bearing, MapCamera(regions[0], bearing, self._span)
            angle, metres = map_camera.polar(pointer.x, pointer.y, pointer.size)
            yaw = math.degrees(angle) - 90 if metres > AIM_DEAD_ZONE_METRES else yaw
            controls.aim(yaw, 0)
            line = map_camera.pick(me.atlas, pointer.x, pointer.y, pointer.size)
            self._cursor_point = line.point if line.hit else None
        else:
            rays = int(cone.angle / MINIMAP_RAY_DEGREES) + 2
        fans = fans_of(regions, yaw, cone.angle, rays)
        if is_held:
            fans = [fans[0]._replace(far=fans[0].near, walled=fans[0].walled & False)]
        self._cone = ViewCone(fans, yaw, cone.angle)
        return replace(scene, cone=self._cone, map_camera=map_camera)

    def _aligned_bearing(self, bearing: float) -> float:
        """The nearest bearing at which a room's walls are square to the screen. On a planet any will do."""
        axes = self._session.replica.zone.shape.axes
        if axes is None:
            return bearing
        start = turn_between(self._session.body.frame, axes)
        return wrapped(start + round(wrapped(bearing - start) / 90) * 90)
