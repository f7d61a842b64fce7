"""Scenes for the map, drawn at ten pixels to the metre."""

from tests.client.pictures import looking
from tests.scenes import atlas_of, room, with_item
from warpgarden_client.render.cameras.map_camera import MapCamera
from warpgarden_client.render.scene import Scene, SceneAvatar, ViewCone
from warpgarden_client.session.world.interpolation import Motion
from warpgarden_shared.geometry import ZERO, Pose, Quat, Vec
from warpgarden_shared.visibility.line_of_sight import LineOfSight
from warpgarden_shared.visibility.view_cone import fans_of

SIZE, SPAN = (240, 240), 24
LAB = with_item(room((22, 6, 22)), "wall", (-3, 0, -4))


def scene_of(zones, body, avatars=(), yaw=0, bearing=0):
    atlas = atlas_of(zones)
    regions = LineOfSight().regions(atlas, atlas[body.zone], body.eye, body.frame, 10)
    cone, camera = ViewCone(fans_of(regions, yaw, 90), yaw, 90), looking(body.zone, (0, 5.5, -2.9), (0, 0, -3))
    return Scene(atlas, camera, avatars, cone=cone, map_camera=MapCamera(regions[0], bearing, SPAN))


def avatar(name, zone, *centre):
    return SceneAvatar(name, Motion(zone, Pose(Vec(*centre), Quat()), ZERO, True))


def at_metres(picture, right, ahead):
    return picture[round(120 - ahead * 10), round(120 + right * 10)]
