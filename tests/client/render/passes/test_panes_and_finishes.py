"""Wallpapers, glass, the sky in a room's window, and the ghost's outline, as the real renderer draws them."""

from dataclasses import replace

import pytest

from tests.client.pictures import SIZE, differing, looking
from tests.scenes import end, linked, planet, room, with_item
from warpgarden_client.render.meshes.patterns import LOOKS, pattern_image
from warpgarden_client.render.scene import Ghost, Scene
from warpgarden_shared.zones.climate import Sky
from warpgarden_shared.zones.finishes import PATTERNS, Finish

LAB = room((16, 8, 16))
NIGHT = Sky(hour=0.0, night=1.0)
MIDDLE = SIZE[1] // 2, SIZE[0] // 2


@pytest.mark.parametrize("face", PATTERNS)
def test_every_pattern_has_a_picture_of_its_own_that_takes_a_colour(face):
    assert tuple(LOOKS[face]) == PATTERNS[face]
    pictures = [pattern_image(face, Finish(it, colour), 16) for it in PATTERNS[face] for colour in (None, "#204080")]
    assert len({it.tobytes() for it in pictures}) == len(pictures)


def test_each_face_shows_its_own_finish(draw):
    looks = {"wallpaper": "plain", "wallpaper_colour": "#ff0000", "floor": "carpet", "floor_colour": "#00ff00"}
    zone = LAB.reshaped(LAB.shape.changed(**looks, ceiling_colour="#0000ff"))
    picture = draw(Scene({"lab": zone}, looking("lab", (0, 4, 7), (0, 4, -8))))
    assert [picture[row, MIDDLE[1]].argmax() for row in (MIDDLE[0], -3, 3)] == [0, 1, 2]


@pytest.mark.parametrize(("side", "sky"), [(1, Sky()), (-1, NIGHT)])
def test_what_is_behind_a_window_wall_shows_through_it(draw, side, sky):
    moon = with_item(planet(), "window_wall", (0, 20, 0))
    camera = looking("moon", (0, 21.6, side * 0.6), (0, 21.6, 0))
    empty, furnished = (
        draw(Scene({"moon": it}, camera, skies={"moon": sky}))
        for it in (moon, with_item(moon, "wardrobe", (0, 20.6, -side * 2)))
    )
    assert differing(empty, furnished) > 0.1


def test_a_rooms_window_shows_the_sky_of_its_owners_planet_even_through_a_portal(draw):
    home = with_item(replace(LAB, name="home:ada"), "wide_window", (0, 1, 7.92))
    ends = end(LAB, (0, 2, -8), (0, 0, 1), (0, 1, 0)), end(home, (0, 2, -8), (0, 0, 1), (0, 1, 0))
    atlas = linked({"lab": LAB, "home:ada": home}, *ends)
    for camera in (looking("home:ada", (0, 2, 5), (0, 2, 8)), looking("lab", (0, 2, -6), (0, 2, -8))):
        day, night = (draw(Scene(atlas, camera, skies={"planet:ada": it, "home:ada": NIGHT})) for it in (Sky(), NIGHT))
        assert day[MIDDLE][2] > 200 and night[MIDDLE].max() < 170
        assert (day[:, :10] == night[:, :10]).all() and (day[:10] == night[:10]).all()


def test_a_ghost_shows_on_white_ground(draw):
    white = LAB.reshaped(LAB.shape.changed(floor_colour="#ffffff"))
    scene = Scene({"lab": white}, looking("lab", (0, 4, 2), (0, 0, 0)))
    ghost = Ghost("lab", tuple(with_item(LAB, "rug", (0, 0, 0)).items.values()), allowed=True)
    assert differing(draw(scene), draw(replace(scene, ghost=ghost)), levels=100) > 0.004
