import copy
import math
import struct
import zlib
from contextlib import suppress
from random import Random

import pytest

from tests.model_files import SQUARE, Gltf, png, zipped
from warpgarden_server.models.reading.bundle import read_bundle
from warpgarden_shared.errors import Refused
from warpgarden_shared.models.mesh import unpack

DOT = png([[(1, 2, 3, 255)]])


def with_texture(image):
    gltf = Gltf()
    return gltf.textured(gltf.texture(image))


def claiming_side(side):
    header = b"IHDR" + struct.pack(">II", side, side) + DOT[24:29]
    return DOT[:12] + header + struct.pack(">I", zlib.crc32(header)) + DOT[33:]


def many_times(triangles, copies):
    gltf = Gltf().mesh(SQUARE * (triangles // 2))
    gltf.json["nodes"] *= copies
    return gltf


FAULTS = {
    "needs the file my wood.png, which is missing": lambda: with_texture("my%20wood.png"),
    "needs the file a.mtl, which is missing": lambda: zipped({"a.obj": "mtllib a.mtl"}),
    "The file a.mtl is cut off": lambda: zipped({"a.obj": "mtllib a.mtl", "a.mtl": ""}),
    "names ../wood.png, which is outside its folder": lambda: with_texture("../wood.png"),
    "names %2e%2e/wood.png, which is outside": lambda: with_texture("%2e%2e/wood.png"),
    "names file:///wood.png, which is outside": lambda: with_texture("file:///wood.png"),
    "names C:/wood.png, which is outside": lambda: with_texture("C:/wood.png"),
    "which is on a network": lambda: with_texture("https://models.invalid/wood.png"),
    "compressed with Draco": lambda: Gltf(extensionsRequired=["KHR_draco_mesh_compression"]).mesh(),
    "compressed as KTX2": lambda: with_texture(b"\xabKTX 20\xbb\r\n\x1a\n"),
    "needs the glTF extension ACME_fur": lambda: Gltf(extensionsRequired=["ACME_fur"]).mesh(),
    "The file is cut off or damaged": lambda: zipped({"a.glb": Gltf().mesh().glb()[:-4]}),
    "cut off, or is not glTF": lambda: zipped({"a.gltf": Gltf().mesh().gltf()[:-4]}),
    "The file a.bin is cut off": lambda: zipped({"a.gltf": Gltf().mesh().gltf("a.bin"), "a.bin": bytes(8)}),
    "The texture number 0 is cut off": lambda: with_texture(DOT[:45]),
    "The zip is cut off": lambda: Gltf().mesh().bundle()[:-30],
    "vertices are not numbers": lambda: Gltf().mesh([(0, 0, 0), (1, 0, 0), (0, math.nan, 0)]),
    "NaN": lambda: zipped({"a.obj": "v 0 0 0\nv 1 0 0\nv nan 1 0\nf 1 2 3"}),
    "names a vertex that it lacks": lambda: zipped({"a.obj": "v 0 0 0\nf 1 2 3"}),
    "form a cycle": lambda: Gltf().mesh(node={"children": [1]}).mesh(node={"children": [0]}),
    "is over 50 MB": lambda: zipped({"a.glb": bytes(51_000_000)}),
    "larger than 8,192 by 8,192": lambda: with_texture(claiming_side(9_000)),
    "Scale it down to 1,024": lambda: with_texture(claiming_side(100_000)),
    "over 100,000 triangles": lambda: many_times(2_000, 51),
    "has no triangles": lambda: Gltf().mesh(primitive={"mode": 0}),
    "has no size": lambda: Gltf().mesh([(1, 1, 1)] * 3),
}


@pytest.mark.parametrize("words", FAULTS)
def test_each_fault_is_named_with_a_remedy(words):
    made = FAULTS[words]()
    with pytest.raises(Refused, match=words) as refusal:
        read_bundle(made.bundle() if isinstance(made, Gltf) else made)
    assert refusal.value.remedy


def test_any_wrong_value_gives_a_refusal_or_a_sound_mesh():
    gltf, random, read = with_texture(DOT), Random(1), 0
    gltf.animation("walk", 0, "translation", [(0, 0, 0), (0, 1, 0)])
    sound = gltf.json
    for _ in range(150):
        gltf.json = inner = copy.deepcopy(sound)
        while inner and isinstance(inner, dict | list) and (inner is gltf.json or random.random() < 0.9):
            outer, key = inner, random.choice(list(inner) if isinstance(inner, dict) else range(len(inner)))
            inner = outer[key]
        outer[key] = random.choice([None, -1, 0, 1, 10**12, 0.5, math.nan, "x", [], [0], {}])
        with suppress(Refused):
            read += bool(unpack(read_bundle(gltf.bundle())[0]))
    assert 0 < read < 150


def test_the_credit_comes_from_the_file():
    asset = {"version": "2.0", "extras": {"author": "Ada (https://models.invalid/ada)", "license": "CC-BY-4.0"}}
    assert read_bundle(Gltf(asset=asset).mesh().bundle())[3] == "Ada, CC-BY-4.0"
    assert read_bundle(Gltf(asset=asset | {"copyright": "Bob\n2024"}).mesh().bundle())[3] == "Bob 2024"
