import asyncio
import subprocess
import sys

import pytest

from tests.model_files import Gltf, zipped
from warpgarden_server.models import importing
from warpgarden_shared.errors import Refused
from warpgarden_shared.models.mesh import unpack

GREEDY = """
import sys
import warpgarden_server.models.importing
from warpgarden_server.models.reading.caps import cap_this_process

assert "trimesh" not in sys.modules
cap_this_process()
bytearray(b"x") * 1_600_000_000
"""


async def test_a_child_answers_with_a_mesh_or_a_refusal():
    files = zipped({"a.obj": "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3"}), zipped({"a.glb": b"glTF"})
    imported, refusal = await asyncio.gather(*map(importing.import_model, files), return_exceptions=True)
    assert imported[1:] == (2, 1, "") and unpack(imported.packed).vertices["position"][:, 1].max() == 0.5
    assert refusal.message == "The file is cut off, or is not glTF. Download or export it again."


def test_a_late_child_is_ended(monkeypatch):
    monkeypatch.setattr(importing, "MAX_SECONDS", 0.01)
    with pytest.raises(Refused, match="seconds to read"):
        importing.import_model_now(Gltf().mesh().bundle())


@pytest.mark.skipif(sys.platform == "darwin", reason="there the child is ended, with no error")
def test_a_child_gets_no_more_memory_than_its_cap():
    assert b"MemoryError" in subprocess.run([sys.executable, "-c", GREEDY], capture_output=True).stderr
