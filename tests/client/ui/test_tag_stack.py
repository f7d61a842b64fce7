from unittest.mock import patch

from warpgarden_client.ui.theme import PAPER


def test_bubbles_in_a_crowd_name_their_speakers_and_reach_them_and_nothing_covers_the_minimap(context):
    from warpgarden_client.ui.canvas import Area
    from warpgarden_client.ui.gui import Gui
    from warpgarden_client.ui.hud.tag_stack import Tag, TagStack

    gui, minimap = Gui(context), Area(1000, 10, 170, 170)
    gui.fit((1280, 720))
    crowd = [Tag(f"p{it}", "hello" * (it > 5), 400 + it, 300) for it in range(10)]
    with patch.object(gui, "rect") as rect, patch.object(gui, "text", wraps=gui.text) as text:
        TagStack(gui, minimap).declare([*crowd, Tag("behind", "", 1050, 50), Tag("talker", "hi", 1100, 50)])
    stems = [it.args[0] for it in rect.call_args_list if it.kwargs.get("under")]
    boxes = [it.args for it in rect.call_args_list if not it.kwargs]
    assert [it.args[0] for it in text.call_args_list[:5]] == [*(f"p{it}: hello" for it in range(6, 10)), "talker: hi"]
    assert [colour for _, colour in boxes] == [PAPER] * 5  # no name has room near its head
    assert [(it.middle[0], it.y) for it in stems] == [(406, 300), (407, 300), (408, 300), (409, 300), (1100, 180)]
    assert [it.top for it in stems] == [area.y + 1 for area, _ in boxes]
    assert all(area.y > minimap.top for area, _ in boxes)


def test_a_name_at_the_edge_stays_inside_the_window(context):
    from warpgarden_client.ui.gui import Gui
    from warpgarden_client.ui.hud.tag_stack import Tag, TagStack

    gui = Gui(context)
    gui.fit((960, 540))
    with patch.object(gui, "rect") as rect:
        TagStack(gui).declare([Tag("to The Maze", "", x, 300) for x in (5, 955)])
    left, right = (it.args[0] for it in rect.call_args_list)
    assert abs(left.x) < 2 and abs(right.right - 960) < 2


def test_a_talker_whose_tag_is_off_the_screen_or_behind_the_minimap_does_not_count_as_lit(context):
    from warpgarden_client.ui.canvas import Area
    from warpgarden_client.ui.gui import Gui
    from warpgarden_client.ui.hud.tag_stack import Tag, TagStack

    gui = Gui(context)
    gui.fit((1280, 720))
    stack = TagStack(gui, Area(1000, 10, 170, 170))
    places = {"seen": (400, 300), "above": (400, 800), "behind": (1050, 50)}
    stack.declare([Tag("silent", "", 600, 300), *(Tag(name, "", *at, is_lit=True) for name, at in places.items())])
    assert stack.lit == {"seen"}
