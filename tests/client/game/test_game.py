from unittest.mock import patch

import pytest

from tests.worlds import until


def scenes_built_by_a_click(game):
    with patch.object(game, "_build_scene", wraps=game._build_scene) as build_scene:
        game.mouse.press("MOUSE_LEFT")
        game.mouse.release("MOUSE_LEFT")
    return build_scene.call_count


async def test_a_click_that_fires_a_portal_builds_one_scene(game):
    game.mouse.press("MOUSE_LEFT")  # captures the mouse
    assert scenes_built_by_a_click(game) == 1
    await until(lambda: game.session.portals)


async def test_a_click_builds_one_scene_and_places_where_the_cursor_has_just_moved(game):
    game.press("B")
    game.cursor = (300, 300)  # left of the middle, with no frame drawn since
    assert scenes_built_by_a_click(game) == 1
    (item,) = (await until(lambda: game.session.items)).values()
    assert item.position[0] < -2


async def enter(game, line, done):
    game.press("ENTER")
    game.text_input.type(line)
    game.press("ENTER")
    await until(lambda: game.calls.poll() or done())


async def test_the_question_about_a_file_says_how_many_items_each_has(game, ask, saves):
    for x in (-3, 3):
        chair = await game.session.place("chair", (x, 0, -6))
    await enter(game, "/save house", lambda: game.session.layouts_saved)
    await game.session.remove(chair.id)
    (saves / "layouts" / "notes.json").write_text("not a layout")
    for name, contents in (("house", "has 2 items"), ("notes", "cannot be read as a layout")):
        ask.reset_mock()
        await enter(game, f"/save {name}", lambda: ask.called)
        assert ask.call_args.args[1].startswith(f"“{name}” {contents}. Replace it with the 1 item of lab?")
    assert game.session.layouts_saved == 1


@pytest.mark.parametrize("line", ["/load nothing", "/load", "/save ../outside"])
async def test_a_bad_name_is_explained_in_the_chat(game, line):
    mode = game.mode
    with patch.object(game.chat, "_add") as add:
        await enter(game, line, lambda: add.called)
    assert "name" in add.call_args.args[0] and game.mode is mode


async def test_the_panel_counts_a_homes_items_as_save_does(game, saves):
    await game.session.command("/home")
    count = await game.session.save_layout(saves / "layouts/home.json")
    panel = game.modes.show_layouts()
    preview = panel._previews.of(panel.own.rows[0].path)
    await until(lambda: preview.blueprint)
    with patch.object(game._gui, "line", wraps=game._gui.line) as line, patch.object(game._gui, "picture"):
        panel.declare(game._gui)
    assert count == len(game.session.replica.zone.items)
    assert f"{count} items, by ada" in [call.args[0] for call in line.call_args_list]
