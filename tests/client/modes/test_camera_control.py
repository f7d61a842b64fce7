from tests.worlds import WORLD_TOML, running
from warpgarden_client.session.session import clock
from warpgarden_client.settings.settings import Preferences, Settings

FRAME = 1 / 100  # seconds


def camera_control_of(session):
    """A session's camera control, and a function that gives its scene after that many seconds."""
    from warpgarden_client.modes.camera.camera_control import CameraControl
    from warpgarden_client.modes.mode import Pointer

    camera_control = CameraControl(session, Preferences(Settings()))
    return camera_control, lambda seconds=FRAME: camera_control.scene(session.viewpoint(clock()), Pointer(), seconds)


async def test_the_minimap_is_due_every_few_frames_and_at_once_after_the_map(context, world):
    camera_control, scene = camera_control_of(ada := await world.join("ada"))

    def is_due(yaw):
        ada.controls.aim(yaw, 0)
        return scene() and camera_control.minimap_is_due

    assert scene(0) and camera_control.minimap_is_due  # for a key, which draws nothing
    assert [is_due(yaw) for yaw in range(9)] == [True, False, False, False] * 2 + [True]
    assert sum(is_due(8) for _ in range(round(0.5 / FRAME))) == 1  # while all is still
    camera_control.toggle_map()
    assert all(scene().map_camera for _ in range(5))
    camera_control.toggle_map()
    assert not scene().map_camera and camera_control.minimap_is_due


async def test_the_torch_of_a_dark_zone_is_not_kept_after_leaving_it(context, folder):
    (folder / "world.toml").write_text(f'{WORLD_TOML}\n[zones.maze]\nkind = "room"\nsight = "cone"')
    async with running(folder) as world:
        ada = await world.join("ada")
        _, scene = camera_control_of(ada)
        for zone in ("maze", "lab"):
            await ada.command(f"/visit {zone}")
            assert scene().cone.fans[0].region.zone.name == zone
