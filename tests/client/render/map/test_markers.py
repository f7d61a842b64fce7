from dataclasses import replace

from pytest import approx

from tests.client.maps import LAB, at_metres, avatar, scene_of
from tests.scenes import at, end, linked, planet, with_item
from warpgarden_client.render.map.markers import visible_markers
from warpgarden_shared.geometry import UP


def test_only_those_in_the_cone_are_shown_also_beyond_a_portal(from_above):
    moon = with_item(planet(), "wall", (0, 20, 0))
    pair = end(LAB, (0, 2, -11), (0, 0, 1), UP), end(moon, (0, 22, 0.2), (0, 0, 1), UP, host=1)
    crowd = [
        ("near", "lab", 1, 0.9, -10),
        ("behind", "lab", 0, 0.9, -6),
        ("beyond", "moon", 0, 20.8, 2.3),
        ("aside", "moon", 5, 20.3, 1),
    ]
    scene = scene_of(linked({"lab": LAB, "moon": moon}, *pair), at(LAB, 0, 0, -8), tuple(avatar(*it) for it in crowd))
    assert {it.name: it.metres for it in visible_markers(scene, scene.cone)} == approx(
        {"near": 5**0.5, "beyond": 5}, abs=0.05
    )
    picture, bare = from_above(scene), from_above(replace(scene, avatars=()))
    red, green, _ = at_metres(bare, 0, 5)
    assert green > red + 30  # the far planet's grass
    assert abs(at_metres(picture - bare, 0, 5)).max() > 40 and not at_metres(picture - bare, 0, -2).any()
