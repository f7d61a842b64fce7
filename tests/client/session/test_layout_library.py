from tests.worlds import layout_at, refused
from warpgarden_client.session.layouts import layout_files, layout_library


def test_nothing_that_is_added_renamed_or_deleted_overwrites_a_file(saves, tmp_path):
    first = layout_library.add_file(layout_at(tmp_path / "den.json", [(1, 0, 1)]))
    second = layout_library.add_file(layout_at(tmp_path / "den.json", [(1, 0, 1), (2, 0, 2)]))
    assert (first.name, second.name) == ("den.json", "den 2.json")
    assert layout_library.add_code(code := layout_library.code_of(second)[0]) == second
    with refused("name_taken", "den"):
        layout_library.rename(second, "DEN")
    deleted = layout_library.delete(layout_library.rename(second, "nook"))
    assert layout_files.saved() == [first]
    assert layout_library.add_code(code).name == "den 2.json"
    assert len(layout_files.read(layout_library.restore(deleted, "nook")).entries) == 2


def test_a_name_from_elsewhere_stays_in_the_folder_and_what_is_no_layout_stays_out(saves):
    assert layout_library.add("../../evil", b'{"savePlace": []}') == saves / "layouts/evil.json"
    with refused("invalid", "notes"):
        layout_library.add("notes", b"hello")
    assert [path.stem for path in layout_files.saved()] == ["evil"]


def test_the_examples_are_found_with_an_empty_saves_folder_until_one_is_saved_over(saves):
    assert [it.stem for it in layout_files.examples()] == ["campsite", "house", "picnic", "snug", "village_green"]
    assert layout_files.to_read("House") in layout_files.examples()
    own = layout_library.add("house", b'{"savePlace": []}')
    assert layout_files.to_read("house") == own and len(layout_files.examples()) == 4
