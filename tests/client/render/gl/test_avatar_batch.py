from dataclasses import replace
from unittest.mock import patch

from tests.client.maps import LAB
from tests.client.pictures import differing, looking
from warpgarden_client.render.avatars.avatar_mesh import avatar_mesh
from warpgarden_client.render.scene import Scene, SceneAvatar
from warpgarden_client.session.world.interpolation import Motion
from warpgarden_shared.gameplay.appearance import Appearance, look_of
from warpgarden_shared.gameplay.outfits import WARDROBE, gardener, outfit_of
from warpgarden_shared.geometry import NO_TURN, ZERO, Pose, Vec

PLAIN = gardener(look_of("ada")).changed(hat="none")


def dressed(name, outfit):
    motion = Motion("lab", Pose(Vec(0, 0.9, 0), NO_TURN), ZERO, True)
    return SceneAvatar(name, motion, appearance=Appearance(outfit.look, outfit=outfit.packed))


def test_every_piece_has_a_shape_of_its_own_and_takes_its_colour():
    def mesh(**changes):
        return avatar_mesh(PLAIN.changed(**changes), fine=False).vertices.tobytes()

    assert sum(map(len, WARDROBE.values())) >= 40
    for slot, pieces in WARDROBE.items():
        assert len({mesh(**{slot: it}) for it in pieces}) == len(pieces)
        for piece in set(pieces) - {"none"}:
            assert mesh(**{slot: piece}) != mesh(**{slot: piece, f"{slot}_colour": "#123456"})


def test_a_mouth_opens_with_its_own_voice(draw):
    scene = Scene({"lab": LAB}, looking("lab", (0, 1.3, -1.2), (0, 1.3, 0)), (dressed("ada", PLAIN),))
    silent, other, soft, loud = (
        int((draw(replace(scene, voices=it)).sum(axis=2) < 200).sum())
        for it in ({}, {"bob": 1.0}, {"ada": 0.5}, {"ada": 1.0})
    )
    assert silent == other < soft < loud


def test_an_avatar_is_drawn_as_before_after_a_crowd_has_outgrown_the_buffer(draw):
    scene = Scene({"lab": LAB}, looking("lab", (0, 1.2, -3), (0, 1, 0)), (dressed("ada", PLAIN),))
    before = draw(scene)
    assert differing(before, draw(replace(scene, avatars=(dressed("ada", PLAIN.changed(hat="wizard")),))))
    draw(replace(scene, avatars=tuple(dressed(f"p{it}", outfit_of(f"p{it}")) for it in range(30))))
    assert not differing(before, draw(scene))


def test_a_crowd_that_takes_most_of_the_rows_is_not_built_again_in_each_frame(draw):
    crowd = tuple(dressed(f"p{it}", PLAIN) for it in range(150))
    draw(scene := Scene({"lab": LAB}, looking("lab", (9, 1.2, 9), (0, 1, 0)), crowd))
    with patch("warpgarden_client.render.gl.avatar_batch.avatar_mesh", wraps=avatar_mesh) as build:
        draw(scene)
    assert build.call_count == 0
