from unittest.mock import patch

from tests.client.pictures import looking
from tests.scenes import CATALOGUE, room, with_item
from warpgarden_client.render.view_tree import build_view_tree
from warpgarden_shared.zones.catalogue import Catalogue


def test_each_kind_is_one_draw_call_whether_or_not_it_has_an_index(context):
    from warpgarden_client.render.gl.gpu_mesh import GpuMesh
    from warpgarden_client.render.zone_batch import ZoneBatch

    hosts = [CATALOGUE["chair"].model_copy(update={"name": name, "index": -1}) for name in ("stool", "throne")]
    zone = room(catalogue=Catalogue([*CATALOGUE, *hosts]))
    for number, kind in enumerate(["stool", "harp", "throne", "chair", "piano"] * 4):  # harps and pianos are unknown
        zone = with_item(zone, kind, (number % 5 - 2, 0, -2 * (number // 5)))
    view = build_view_tree({"lab": zone}, looking("lab", (0, 5, 10), (0, 0, -3)), 16 / 9, 1)
    with patch.object(GpuMesh, "draw") as draw:
        ZoneBatch(zone).draw(view)
    assert draw.call_count == 4  # stools, thrones, chairs and placeholders
