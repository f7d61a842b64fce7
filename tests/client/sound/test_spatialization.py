from warpgarden_client.render.cameras.camera import Camera
from warpgarden_client.sound.spatialization import spatialize
from warpgarden_shared.geometry import NO_TURN, Vec

LISTENER = Camera("lab", Vec(15, 1.6, 0), NO_TURN, NO_TURN, Vec(15, 1.6, 0))  # facing -Z, so +X is on the right


async def test_a_sound_comes_from_its_side_fades_and_comes_through_a_portal(ada):
    atlas = ada.replica.atlas
    near, far = (spatialize(atlas, LISTENER, "lab", Vec(x, 1.6, 0)) for x in (10, -15))
    assert near.left > 2 * near.right and 0 < far.left < near.left / 4
    through, beyond = (
        spatialize(atlas, LISTENER, "moon", Vec(0, 21, -3)),
        spatialize(atlas, LISTENER, "moon", Vec(0, -21, 0)),
    )
    assert through.right > 2 * through.left > 0 and sum(beyond) < sum(through) / 20
    await ada.clear_portals()
    assert sum(spatialize(ada.replica.atlas, LISTENER, "moon", Vec(0, 21, -3))) == 0
