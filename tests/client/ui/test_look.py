"""The typeface, the icons and the plates."""

import pytest

from warpgarden_assets import TEXT_FONT
from warpgarden_client.render.text import fonts
from warpgarden_client.ui.icon_pen import paint
from warpgarden_client.ui.icons import ICONS
from warpgarden_client.ui.theme import BACKDROP, FOCUS, PAPER


def test_signs_and_labels_use_the_games_typeface_and_fall_back_for_other_scripts(context):
    from warpgarden_client.ui import typeface

    assert {fonts.file_for(it) for it in "aŁệЖї"} == {str(TEXT_FONT)}
    assert fonts.file_for("α") != str(TEXT_FONT) and fonts.has(fonts.file_for("α"), "α")
    assert typeface.offsets("Warpgarden", 75)[-1] == pytest.approx(
        fonts.font(str(TEXT_FONT), 100).getlength("Warpgarden"), rel=0.02
    )
    glyphs, _ = typeface.font(11).get_glyphs("αβ\U0010fffe")
    assert len({bytes(it.get_image_data().get_data()) for it in glyphs}) == 3


def test_each_icon_is_its_own_and_fills_its_square():
    images = [paint(shapes, 20) for shapes in ICONS.values()]
    assert len({it.tobytes() for it in images}) == len(ICONS)
    for name, image in zip(ICONS, images, strict=True):
        left, top, right, bottom = image.getbbox()
        assert max(right - left, bottom - top) >= 16 and image.getpixel((0, 0))[3] == 0, name


def test_a_button_shows_its_icon_the_cursor_and_the_focus(context):
    from warpgarden_client.render.gl.gpu import render_to_image
    from warpgarden_client.ui.canvas import Area
    from warpgarden_client.ui.gui import Gui

    def colours(*points):
        gui.card(Area(0, 0, 200, 60), BACKDROP, under=True)
        gui.button("Go", Area(10, 10, 160, 32), print, icon="play")
        image = render_to_image(gui.pixels, gui.draw)
        return [image.getpixel((x, 60 - y))[:3] for x, y in points]

    gui, icon, face, beside = Gui(context), (31, 27), (150, 27), (172, 27)
    gui.pixels = (200, 60)
    assert colours(icon, face, beside) == [(0x7F, 0xD0, 0x6A), PAPER[:3], BACKDROP[:3]]
    gui.pointer, gui.focus = face, 0
    hovered, ring = colours(face, beside)
    assert hovered[2] < PAPER[2] - 40 and ring == FOCUS[:3]
