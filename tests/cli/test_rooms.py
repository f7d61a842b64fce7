"""The command line's ways into a player's room."""

from PIL import Image

from tests.cli.test_commands import layout
from tests.e2e.watching import joined
from tests.processes import hosting, succeed
from tests.worlds import names_in


def test_a_room_takes_a_layout_is_drawn_and_comes_back_from_a_backup(folder, tmp_path, has_gl):
    where, copy = ("--zone", "room:ADA/Den", "--world"), tmp_path / "copy"
    with hosting(folder) as (_, address), joined(address, "ada") as (ada, run):
        run(ada.command("/room den 12 5 14"))
        succeed("layout", "load", layout(tmp_path / "in.json", "chair", "table"), *where, folder)
        assert "room:ada/den" in succeed("screenshot", tmp_path / "den.png", "--size", "320x180", *where, folder)
        succeed("backup", tmp_path / "world.zip", "--world", folder)
    with Image.open(tmp_path / "den.png") as picture:
        assert len(picture.getcolors(2**24)) > 100
    succeed("restore", tmp_path / "world.zip", "--world", copy)
    succeed("layout", "save", tmp_path / "out.json", *where, copy)
    assert names_in(tmp_path / "out.json") == ["chair", "table"]
    assert "12 × 5 × 14 m, with 2 items" in succeed("console", "/rooms ada", "--world", copy)
