from dataclasses import replace

import numpy as np
from pytest import approx

from tests.client.maps import LAB, SIZE, SPAN, at_metres, avatar, scene_of
from tests.client.pictures import differing
from tests.scenes import at
from warpgarden_client.settings.settings import Settings


def test_the_minimap_shows_the_map_in_a_circle_and_keeps_it_until_it_is_redrawn(context):
    from warpgarden_client.render.gl.gpu import clear, render_to_image
    from warpgarden_client.render.renderer import Renderer

    renderer, empty = Renderer(Settings(quality="medium")), scene_of(LAB, at(LAB, 0, 0, 0))
    visited = replace(empty, avatars=(avatar("bob", "lab", 1, 0.9, -5),))

    def shown(scene, redraw, area=(0, 0, *SIZE)):
        def draw():
            clear(SIZE, (0, 0, 1, 1))
            renderer.draw_minimap(scene, SPAN, area, redraw=redraw)

        return np.asarray(render_to_image(SIZE, draw))[..., :3].astype(int)

    assert (shown(empty, redraw=False) == (0, 0, 255)).all()
    first = shown(empty, redraw=True)
    whole = np.asarray(render_to_image(SIZE, lambda: renderer.draw_map(empty, empty.map_camera, SIZE)))
    assert differing(first[45:195, 45:195], whole[45:195, 45:195, :3]) < 0.01
    assert list(first[30, 30]) == [0, 0, 255] and first[120, 3] == approx((255, 248, 234), abs=4)
    assert (shown(visited, redraw=False) == first).all()
    assert abs(at_metres(shown(visited, redraw=True) - first, 1, 5)).max() > 40

    corner = shown(empty, redraw=True, area=(120, 0, 120, 120))
    assert (corner[:120] == (0, 0, 255)).all() and (corner[:, :120] == (0, 0, 255)).all()
    assert corner[165, 185] == approx(at_metres(first, 1, 3), abs=6)
