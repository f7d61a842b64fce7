from warpgarden_client.render.cameras.camera import Camera
from warpgarden_shared.geometry import Quat, Vec

SIZE = (192, 108)


def looking(zone, eye, target):
    return Camera.looking(zone, Vec(*eye), Vec(*target), Quat())


def differing(a, b, levels=24):
    """The share of the pixels that are plainly different."""
    return (abs(a - b).max(axis=2) > levels).mean()
