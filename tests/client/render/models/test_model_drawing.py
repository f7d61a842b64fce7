"""Models as the real renderer draws them."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from pytest import approx

from tests.client import maps
from tests.client.pictures import SIZE, differing, looking
from tests.models import box_mesh
from tests.scenes import CATALOGUE, at, end, linked, planet, room
from warpgarden_client.render.budget import Budget
from warpgarden_client.render.cameras.cutaway import Cutaway
from warpgarden_client.render.meshes.prepared import prepared
from warpgarden_client.render.scene import Ghost, Globe, Scene
from warpgarden_client.settings.settings import Settings
from warpgarden_shared.models.mesh import hash_of, pack
from warpgarden_shared.zones.catalogue import Catalogue, Kind, Light, MeshUse, Part, Solid
from warpgarden_shared.zones.climate import Sky
from warpgarden_shared.zones.zone import Edit, Item

RED, GREEN, BLUE, WHITE = (200, 40, 40, 255), (40, 200, 40, 255), (40, 40, 200, 255), (255, 255, 255, 255)
HOLE = (255, 255, 255, 0)
QUARTERS = box_mesh(texture=[[RED, GREEN], [BLUE, WHITE]])
FRONT = looking("lab", (0, 1, 3), (0, 1, 0))
LAB, MESHES = room((16, 8, 16)), {}


def kind_for(mesh, scale=2.0, turn=0, name="model", **fields):
    """Its boxes are much smaller than its mesh, and grey."""
    MESHES[hash := hash_of(pack(mesh))] = mesh
    box, use = {"at": (0, 0.1, 0), "size": (0.2, 0.2, 0.2)}, MeshUse(hash=hash, scale=scale, turn=turn)
    return Kind(name=name, solids=[Solid(**box)], parts=[Part(**box, colour="#808080")], mesh=use, **fields)


def holding(kind, places=((0, 0, 0),), zone=LAB, tint=None):
    items = (Item(id, kind.name, zone.name, it, (0, 0, 0, 1), tint=tint) for id, it in enumerate(places, 1))
    return replace(zone, catalogue=Catalogue([*CATALOGUE, kind])).edited(Edit(added=tuple(items)))


def scene_of(zone, camera=FRONT, meshes=MESHES.get, **fields):
    return Scene({zone.name: zone}, camera, meshes=meshes, **fields)


def changed(mesh, **fields):
    vertices = mesh.vertices.copy()
    for name, value in fields.items():
        vertices[name] = value
    return replace(mesh, vertices=vertices)


def quarters(picture):
    return [picture[y, x] for y in (40, 68) for x in (82, 110)]


def share_of(picture, channel):
    """Of the pixels that are plainly red, green or blue."""
    return (picture[..., channel] > 2.5 * np.delete(picture[..., :3], channel, -1).max(axis=-1)).mean()


@pytest.fixture(scope="module")
def renderer(context):
    from warpgarden_client.render.renderer import Renderer

    return Renderer(Settings(quality="low"))


@pytest.fixture
def draw(renderer):
    from warpgarden_client.render.gl.gpu import render_to_image

    def draw(scene, how=renderer.draw, size=SIZE):
        return np.asarray(render_to_image(size, lambda: how(scene, size)))[..., :3].astype(int)

    return draw


def test_texels_and_vertex_colours_are_lit_as_parts_of_those_colours_are(draw):
    def as_part(colour):
        part = Part(at=(0, 1, 0), size=(2, 2, 2), colour=colour)
        return quarters(draw(scene_of(holding(kind_for(QUARTERS).model_copy(update={"mesh": None, "parts": (part,)})))))

    shown = quarters(draw(scene_of(holding(kind_for(QUARTERS)))))
    for corner, colour in enumerate((RED, GREEN, BLUE, WHITE)):
        assert shown[corner] == approx(as_part("#" + bytes(colour[:3]).hex())[corner], abs=4)
    halved = draw(scene_of(holding(kind_for(changed(QUARTERS, colour=(128, 128, 128, 255))))))
    assert quarters(halved)[0] == approx(as_part("#641414")[0], abs=4)


def test_boxes_stand_in_until_the_mesh_has_come_and_only_what_is_in_sight_is_asked_for(draw):
    kind, asked = kind_for(box_mesh(colour=(201, 40, 40, 255))), []
    boxes = draw(scene_of(holding(kind.model_copy(update={"mesh": None}))))
    draw(scene_of(holding(kind, [(0, 0, 7)]), meshes=asked.append))
    assert not asked
    assert differing(draw(scene_of(holding(kind), meshes=asked.append)), boxes, 2) == 0
    assert set(asked) == {kind.mesh.hash}
    assert share_of(draw(scene_of(holding(kind))), 0) > 0.1


def test_a_model_shows_while_its_boxes_are_out_of_sight_and_is_turned(draw):
    plank, high = box_mesh((1, 1, 0.02), RED), looking("lab", (0, 5, 4), (0, 6.5, 0))
    facing, edge_on = (share_of(draw(scene_of(holding(kind_for(plank, 6, it)), high)), 0) for it in (0, 90))
    assert facing > 0.2 and edge_on < 0.1


def test_holes_show_what_is_behind_and_blended_faces_mix_with_it(draw):
    bare = quarters(draw(scene_of(LAB)))
    mesh = box_mesh(texture=[[RED, HOLE], [(*BLUE[:3], 128), BLUE]])
    solid, cut = (quarters(draw(scene_of(holding(kind_for(changed(mesh, cutoff=it)))))) for it in (0, 100))
    blended = quarters(draw(scene_of(holding(kind_for(replace(mesh, opaque=mesh.blended, blended=mesh.opaque))))))
    assert abs(solid[1] - bare[1]).max() > 12
    assert cut[1] == approx(bare[1], abs=2) and blended[1] == approx(bare[1], abs=2)
    assert cut[2] == approx(solid[2]) and blended[0] == approx(solid[0], abs=1)
    assert blended[2][2] == approx((solid[2][2] + bare[2][2]) / 2, abs=14)


def test_a_model_casts_a_shadow_and_keeps_off_snow_but_not_where_it_has_holes(draw):
    camera = looking("moon", (0, 22, 4), (0, 20, 0))
    for sky in (Sky(), Sky(0.5, 0, 1, "snow", 0, 1)):
        pictures = []
        for texel in (None, HOLE, WHITE):
            kind = kind_for(changed(box_mesh((1, 0.01, 1), texture=[[texel or HOLE]]), cutoff=128), 12)
            zone = holding(kind, [(0, 23, 0)] if texel else [], planet())
            draw(scene := scene_of(zone, camera, skies={"moon": sky}))
            pictures.append(draw(scene)[50:])
        assert differing(pictures[0], pictures[1]) < 0.03 and differing(pictures[0], pictures[2]) > 0.3


def test_paint_replaces_the_main_colour_and_keeps_its_shading_and_the_trimmings(draw):
    kind = kind_for(box_mesh(texture=[[RED, (140, 25, 25, 255)], [RED, BLUE]]))
    plain, painted = (quarters(draw(scene_of(holding(kind, tint=it)))) for it in (None, "#28c828"))
    assert painted[0] == approx(quarters(draw(scene_of(holding(kind_for(box_mesh(colour=GREEN))))))[0], abs=6)
    assert painted[1].argmax() == 1 and painted[1][1] < 0.8 * painted[0][1]
    assert painted[3] == approx(plain[3])


@pytest.mark.parametrize("emission", [0, (255, 255, 255)])
def test_a_lamp_glows_only_while_it_is_on(draw, emission):
    mesh = changed(box_mesh(colour=(30, 30, 30, 255), texture=[[WHITE, GREEN]]), emission=emission, emission_layer=0)
    zone = holding(kind_for(mesh, behaviour="lamp", lights=[Light(at=(0, 1.2, 0.9), reach=0.01)]))
    on, off = (quarters(draw(scene_of(zone.with_flipped(frozenset(it))))) for it in ((), [1]))
    assert off[0].max() < 40 and on[0].min() > 90
    assert not emission or on[1][1] > 3 * on[1][0]


def test_emission_is_read_at_its_own_place(draw):
    mesh = box_mesh(colour=(0, 0, 0, 255), texture=[[RED, GREEN]])
    mesh = changed(mesh, emission=255, emission_layer=0, emission_shift=(0.5, 0))
    assert [it.argmax() for it in quarters(draw(scene_of(holding(kind_for(mesh)))))[:2]] == [1, 0]


def test_a_world_that_has_models_compiles_their_shaders_before_one_comes_into_sight(context):
    from warpgarden_client.render.gl.gpu import render_to_image
    from warpgarden_client.render.renderer import Renderer

    renderer, kind = Renderer(Settings(quality="low")), kind_for(QUARTERS)
    render_to_image(SIZE, lambda: renderer.draw(scene_of(holding(kind, [])), SIZE))
    with patch("warpgarden_client.render.models.model_drawing.Program", side_effect=AssertionError):
        picture = render_to_image(SIZE, lambda: renderer.draw(scene_of(holding(kind)), SIZE))
    assert share_of(np.asarray(picture), 0) > 0.02


def test_a_door_swings_out_of_the_way(draw):
    zone = holding(kind_for(box_mesh((1, 1, 0.02), RED), behaviour="door"))
    shut, opened = (share_of(draw(scene_of(zone.with_flipped(frozenset(it)))), 0) for it in ((), [1]))
    assert shut > 3 * opened


def test_it_shows_through_a_portal_on_the_map_on_the_globe_and_as_a_ghost(draw, renderer):
    kind = kind_for(box_mesh(colour=RED))
    zone, moon = holding(kind, [(0, 0, 5)]), holding(kind, [(0, 20, 0)], planet())
    atlas = linked(zone, end(zone, (0, 2, -8), (0, 0, 1), (0, 1, 0)), end(zone, (0, 2, 8), (0, 0, -1), (0, 1, 0)))
    through = Scene(atlas, looking("lab", (0, 1.5, -6), (0, 1.5, -9)), meshes=MESHES.get)
    assert share_of(draw(through), 0) > 0.03
    plan = replace(maps.scene_of(zone, at(zone, 0, 0, 7.5)), meshes=MESHES.get)
    picture = draw(plan, lambda it, size: renderer.draw_map(it, it.map_camera, size), maps.SIZE)
    assert share_of(maps.at_metres(picture, 0.8, 3.2), 0) and not share_of(maps.at_metres(picture, 1.3, 3.2), 0)
    assert share_of(draw(scene_of(moon, globe=Globe(moon, 0, -60)), how=renderer.draw_globe), 0) > 0
    empty, ghost = holding(kind, []), Ghost("lab", tuple(holding(kind).items.values()), False)
    assert quarters(draw(scene_of(empty, ghost=ghost)))[0].argmax() == 0
    assert differing(draw(scene_of(empty, ghost=ghost)), draw(scene_of(empty))) > 0.1


def test_a_model_fades_as_it_is_cut_away(draw):
    zone = holding(kind_for(box_mesh(colour=RED)))
    whole, half, gone = (quarters(draw(scene_of(zone, cutaway=Cutaway("lab", it))))[0] for it in ({}, {1: 0.5}, {1: 0}))
    assert whole[1] < 70 and gone[1] > 140
    assert half == approx((whole + gone) / 2, abs=6)


def test_a_thumbnail_is_drawn_again_when_its_mesh_has_come(draw, renderer):
    kind = kind_for(box_mesh(colour=(202, 40, 40, 255)))
    draw(scene_of(LAB, meshes={}.get))
    first = renderer.thumbnails.kind_image(kind, 32)
    assert share_of(np.asarray(first.info["newer"]()), 0) == 0
    draw(scene_of(LAB))
    later = first.info["newer"]()
    assert share_of(np.asarray(later), 0) > 0.4 and later.getpixel((0, 0))[3] == 0
    assert first.info["newer"]() is later


def test_500_copies_are_one_draw_call_for_the_view_and_one_for_its_shadows(draw):
    from pyglet import gl

    zone = holding(kind_for(QUARTERS, 0.1), [(x / 10 - 1, y / 10, -2) for x in range(20) for y in range(25)])
    draw(scene_of(zone))
    with patch.object(gl, "glDrawElementsInstanced", wraps=gl.glDrawElementsInstanced) as calls:
        draw(scene_of(zone))
    assert [it.args[-1] for it in calls.call_args_list if it.args[1] == QUARTERS.opaque.size] == [500, 500]


def test_a_zone_follows_its_catalogue_and_is_not_rebuilt_for_a_kind_that_it_lacks(draw, renderer):
    red, green = (kind_for(box_mesh(colour=it)) for it in (RED, GREEN))
    draw(scene_of(zone := holding(red)))
    states = renderer._batches._batches["lab"].states
    draw(scene_of(replace(zone, catalogue=Catalogue([*zone.catalogue, kind_for(QUARTERS, name="other")]))))
    assert renderer._batches._batches["lab"].states is states
    assert share_of(draw(scene_of(replace(zone, catalogue=Catalogue([green])))), 1) > 0.1
    assert share_of(draw(scene_of(replace(zone, catalogue=CATALOGUE))), 1) == 0


def test_a_far_palette_keeps_its_colour_and_fine_detail_is_averaged_as_light(draw):
    swatches = np.full((64, 64, 4), BLUE, np.uint8)
    swatches[:, 8:12] = RED
    palette = box_mesh(texture=swatches)
    palette = changed(palette, uv=palette.vertices["uv"] * (2 / 64, 1) + (9 / 64, 0))
    far = draw(scene_of(holding(kind_for(palette, 0.3), [(0, 0.85, -1)])))
    assert share_of(far[54, 96], 0)
    checks = np.where(np.indices((64, 64)).sum(axis=0)[..., None] % 2, WHITE, (0, 0, 0, 255))
    assert prepared(box_mesh(texture=checks)).levels[2][0, 3, 3].tolist() == [186, 186, 186, 255]


def test_uploading_keeps_to_the_budget_and_what_is_unused_is_freed(context):
    from warpgarden_client.render.models.mesh_store import KEEP_SECONDS, MeshStore

    class OneStep(Budget):
        def spending(self):
            self._seconds = 0
            return super().spending()

    mesh = box_mesh(texture=np.zeros((512, 512, 4)))
    store = MeshStore(budget := OneStep(), max_bytes=int(1.5 * prepared(mesh).size))

    def frame(hash, clock):
        for future in store._arriving.values():
            future.result()
        budget.begin_frame(0.03)
        store.begin_frame(lambda _: mesh, clock)
        return store.get(hash)

    assert next(it for it in range(30) if frame("a", 0)) > 4
    assert not any(frame("b", 1) for _ in range(30)) and store.get_loaded("a")
    assert any(frame("b", 20) for _ in range(30)) and not store.get_loaded("a")
    store.begin_frame({}.get, 21 + KEEP_SECONDS)
    assert store.size == 0
