import ctypes
from contextlib import closing
from unittest.mock import patch

import pytest

from warpgarden_client.window.display import open_window

WM_CHAR = 0x102


@pytest.fixture(scope="module")
def window():
    with closing(open_window(640, 480, "medium")) as window:
        yield window


def integer(name):
    from pyglet import gl

    gl.glGetIntegerv(getattr(gl, name), value := gl.GLint())
    return value.value


def test_the_window_has_multisampling_and_a_core_profile(window):
    assert (integer("GL_SAMPLES") >= 2, integer("GL_CONTEXT_PROFILE_MASK")) == (True, 1)


def test_an_edge_is_smoothed(window):
    """Mesa's software renderer blends the samples when they are copied, but not when they are read as F2 does."""
    from pyglet import gl, shapes

    from warpgarden_client.render.gl.gpu import _framebuffer, read_pixels

    size = window.get_size()
    window.set_visible()
    window.dispatch_events()
    window.clear()
    shapes.Triangle(0, 0, 600, 50, 100, 400).draw()
    with _framebuffer(size, samples=0) as copy:
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)
        gl.glBlitFramebuffer(0, 0, *size, 0, 0, *size, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, copy)
        assert len(read_pixels(size).convert("L").getcolors()) > 2


def test_a_window_waits_for_the_screen(window):
    """Wine's software renderer reports the same whatever it is told, so this looks at what it is told."""
    assert window._always_dwm  # as from Windows 8 on; before that, pyglet's own way works
    with patch.object(window.context, "set_vsync", wraps=window.context.set_vsync) as set_vsync:
        window.set_fullscreen(True)
        window.set_fullscreen(False)
    set_vsync.assert_called_with(True)


def test_an_emoji_is_typed_whole(window):
    from warpgarden_client.ui.text_input import TextInput

    field = TextInput(20)
    window.push_handlers(on_text=field.type)
    for unit in (ord("a"), 0xD83D, 0xDE00, 0xD83D, ord("b"), 0xDE00):  # the last two halves have no partner
        ctypes.windll.user32.PostMessageW(window._hwnd, WM_CHAR, unit, 0)
    window.dispatch_events()
    window.pop_handlers()
    assert field.text == "a😀b"


def test_an_emoji_is_copied_whole(window):
    window.set_clipboard_text("😀😀 ada")
    assert window.get_clipboard_text() == "😀😀 ada"


def test_a_drag_goes_as_far_at_any_scale(window, monkeypatch):
    moves = []
    window.push_handlers(on_mouse_drag=lambda x, y, dx, dy, *_: moves.append((x, y, dx, dy)))
    monkeypatch.setattr(window, "_dpi", 192)
    window.dispatch_event("on_mouse_drag", 100, 50, 20, -10, 1, 0)
    window.dispatch_events()
    window.pop_handlers()
    assert moves == [(100, 50, 10, -5)]


@pytest.mark.parametrize("text", ["fire two portals", "office 😀 fluff\nfire two", "لا سلام fire two"])
def test_each_space_keeps_its_glyph_after_a_ligature(window, text):
    """A label wraps where the text has a space, by the glyph at the same index."""
    from warpgarden_client.ui import typeface

    font = typeface.font(11)
    (space,) = font.get_glyphs(" ")[0]
    glyphs, _ = font.get_glyphs(text)
    assert len(glyphs) == len(text)
    assert [glyph is space for glyph, char in zip(glyphs, text, strict=True) if char == " "] == [True] * text.count(" ")


def test_a_ligature_takes_nothing_from_the_space_after_it(window):
    from warpgarden_client.ui import typeface

    ends = typeface.offsets("office two", 11)
    assert ends == sorted(ends)


def test_letters_still_join_up(window):
    from warpgarden_client.ui import typeface

    font = typeface.font(11)
    assert font.get_glyphs("س")[0][0] is not font.get_glyphs("سلام")[0][0]
