from tests.worlds import names_in, refused


async def test_a_save_keeps_the_file_that_it_replaces_and_says_so(world, saves):
    ada, path = await world.join("ada"), saves / "layouts/house.json"
    chair, _ = await ada.place("chair", (4, 0, 0)), await ada.place("table", (-4, 0, 0))
    assert await ada.command("/save house") == f"Saved 2 items to {path}."
    await ada.remove(chair.id)
    kept = "The earlier file, with 2 items, is kept as house.json.bak."
    assert await ada.command("/save house") == f"Saved 1 item to {path}. {kept}"
    assert await ada.command("/save house") == f"Saved 1 item to {path}."  # the same again, so the backup stays
    assert (names_in(path), names_in(saves / "layouts/house.json.bak")) == (["table"], ["chair", "table"])


async def test_a_file_that_is_no_layout_is_kept_too(world, saves):
    ada, path = await world.join("ada"), saves / "layouts/notes.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text("half a layout")
    assert (await ada.command("/save notes")).endswith("The earlier file is kept as notes.json.bak.")
    assert (saves / "layouts/notes.json.bak").read_text() == "half a layout"


async def test_a_file_is_not_replaced_unless_it_could_be_kept(world, tmp_path):
    ada, path = await world.join("ada"), tmp_path / "house.json"
    path.write_text("earlier")
    (tmp_path / "house.json.bak").mkdir()
    with refused("storage", "house.json.bak"):
        await ada.save_layout(path)
    assert path.read_text() == "earlier"
    (tmp_path / "house.json.bak").rmdir()
    assert await ada.save_layout(path) == 0
    assert (names_in(path), (tmp_path / "house.json.bak").read_text()) == ([], "earlier")
