import io
import zipfile

import pytest

from tests.model_files import Gltf, png, zipped
from warpgarden_client.session.models.model_files import bundles, is_model
from warpgarden_server.models.reading.bundle import read_bundle
from warpgarden_shared.errors import Refused

DOT = png([[(1, 2, 3, 255)]])
OBJ = b"mtllib Tree.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1"


def naming(uri):
    gltf = Gltf()
    return gltf.textured(gltf.texture(uri)).glb()


def written(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def names_in(bundle):
    return zipfile.ZipFile(io.BytesIO(bundle.data)).namelist()


def test_a_file_brings_only_what_it_names(tmp_path):
    written(tmp_path, {"Old Chair (2).GLB": naming("textures\\a%20b.png"), "Textures/A B.png": DOT, "diary.txt": b""})
    (bundle,) = bundles(tmp_path / "Old Chair (2).GLB")
    assert (bundle.name, names_in(bundle)) == ("old chair 2", ["Old Chair (2).GLB", "Textures/A B.png"])
    assert read_bundle(bundle.data)[2] == 2
    assert bundles(written(tmp_path, {"model.obj": OBJ}) / "model.obj")[0].name == "model"
    assert is_model(tmp_path / "a.OBJ") and is_model(tmp_path) and not is_model(tmp_path / "diary.txt")


@pytest.mark.parametrize("uri", ["../own.png", "link.png", "{}/own.png"])
def test_nothing_outside_a_files_folder_is_sent(tmp_path, uri):
    written(tmp_path, {"in/a.glb": naming(uri.format(tmp_path)), "own.png": DOT})
    (tmp_path / "in/link.png").symlink_to(tmp_path / "own.png")
    assert names_in(*bundles(tmp_path / "in/a.glb")) == names_in(*bundles(tmp_path / "in")) == ["a.glb"]


def test_a_pack_gives_each_model_once_in_its_best_format_with_the_makers_credit(tmp_path):
    files = {
        "License.txt": b"\tCreated/distributed by Ada\r\n\tLicense: (Creative Commons Zero, CC0)",
        "GLB/chair.gltf.glb": naming("../Textures/dot.png"),
        "OBJ/chair.obj": OBJ,
        "OBJ/Tree.obj": OBJ,
        "OBJ/tree.MTL": b"newmtl a\nmap_Kd ..\\Textures\\dot.png",
        "Textures/dot.png": DOT,
        "__MACOSX/GLB/._chair.glb": b"",
        "Red Fox/scene.gltf": Gltf().mesh().gltf(),
        "more/chair.glb": b"cut off",
    }
    found = bundles(written(tmp_path / "pack", files))
    assert found == bundles(written(tmp_path, {"pack.ZIP": zipped(files)}) / "pack.ZIP")
    assert [it.name for it in found] == ["chair", "chair_2", "red fox", "tree"]
    assert [read_bundle(found[it].data)[2:] for it in (0, 2, 3)] == [(2, "Ada, CC0"), (1, "Ada, CC0"), (1, "Ada, CC0")]


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.fbx", lambda: b"", "a.fbx is not a model that can be read. Use a .glb"),
        ("a.zip", lambda: zipped({"a.fbx": b""}), "a.zip holds no model"),
        ("a.zip", lambda: zipped({"a.obj": OBJ})[:-30], "a.zip is cut off"),
        ("a.zip", lambda: zipped({"a.obj": bytes(51_000_000)}), "a.obj: The model is over 50 MB"),
    ],
)
def test_what_cannot_be_sent_is_refused_here(tmp_path, name, data, words):
    with pytest.raises(Refused, match=words):
        bundles(written(tmp_path, {name: data()}) / name)


def test_zips_inside_a_pack_are_opened_and_each_model_is_added_once(tmp_path):
    chair = Gltf().mesh()
    gltf = {"Chair.glb": chair.glb(), "Chair.gltf": chair.gltf(), "Owl/glTF/scene.gltf": chair.gltf()}
    objs = {"chair_obj.obj": OBJ, "Owl/OBJ/model.obj": OBJ, "more.zip": zipped({"tree.obj": OBJ})}
    files = {"glTF.zip": zipped(gltf), "OBJ.zip": zipped(objs), "unpacked/Chair.glb": chair.glb()}
    for pack in (written(tmp_path / "pack", files), written(tmp_path, {"pack.zip": zipped(files)}) / "pack.zip"):
        found = [(it.name, *names_in(it)) for it in bundles(pack)]
        assert found == [
            ("chair", "glTF/Chair.glb"),
            ("owl", "glTF/Owl/glTF/scene.gltf"),
            ("tree", "OBJ/more/tree.obj"),
        ]


async def test_a_model_or_a_zip_that_is_refused_spoils_no_other_of_its_pack(world, tmp_path, monkeypatch):
    monkeypatch.setattr("warpgarden_shared.models.bundling.MAX_FILE_BYTES", 5_000)
    files = {"cut.zip": b"PK", "huge.obj": bytes(5_001), "tile.glb": Gltf().mesh().glb()}
    cut, huge, tile = [it async for it in (await world.console()).add_pack(bundles(written(tmp_path / "pack", files)))]
    assert "cut.zip is cut off" in cut.message and "huge.obj: The model is over" in huge.message and tile.name == "tile"
