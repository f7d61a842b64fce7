"""Scenes of one planet under a given sky."""

from tests.scenes import planet
from warpgarden_client.render.scene import Scene, SceneAvatar
from warpgarden_client.session.world.interpolation import Motion
from warpgarden_shared.geometry import ZERO, Pose, Quat, Vec
from warpgarden_shared.zones.climate import Sky

MOON = planet()
NIGHT, RAIN, SNOW = Sky(0, 1), Sky(0.5, 0, 1, "rain", 1), Sky(0.5, 0, 1, "snow", 0, 1)


def under(sky, camera, zone=MOON, **things):
    return Scene({zone.name: zone}, camera, skies={zone.name: sky}, **things)


def avatar(velocity=ZERO, grounded=True, **options):
    return SceneAvatar("bob", Motion("moon", Pose(Vec(0, 20.9, 0), Quat()), velocity, grounded), **options)
