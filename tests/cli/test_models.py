import pytest
from typer.testing import CliRunner

from tests.models import write_block
from warpgarden.main import app


@pytest.mark.own_database  # the command looks for the world's file
def test_a_pack_is_added_at_one_scale_and_a_bad_model_holds_up_no_other(folder, tmp_path):
    def model(*words):
        return CliRunner().invoke(app, ["model", *words, "--world", str(folder)])

    write_block(tmp_path / "pack" / "chair.obj", (1, 0.5, 1))
    write_block(tmp_path / "pack" / "Tower.obj", (1, 2, 1))
    (tmp_path / "pack" / "broken.glb").write_bytes(b"glTF")
    added = model("add", str(tmp_path / "pack"), "--height", "6", "--price", "3")
    assert "broken: " in added.output and "1 of the 3 models" in str(added.exception)
    assert "Added chair_2, 1.5 m high, for 3 coins.\nAdded tower, 6 m high" in added.output
    assert model("remove", "tower").output == "Removed tower.\n"
    (line,) = model("list").output.splitlines()
    assert line.startswith("chair_2: 1.5 m, 3 coins") and "added by console" in line


def test_a_file_that_is_called_as_a_built_in_kind_gets_a_number_only_once(folder, tmp_path):
    def add(*words):
        return CliRunner().invoke(app, ["model", "add", str(file), *words, "--world", str(folder)])

    file = write_block(tmp_path / "teapot.obj")
    assert add("--height", "1").output.startswith("Added teapot_2, 1 m")
    refusal = str(add("--height", "2").exception)
    assert "“teapot_2” already. Choose another with --name, or add --replace" in refusal
