"""The game screen in the smallest window, without its 3D picture, worked by keys, clicks and a gamepad."""

import asyncio
from unittest.mock import Mock, patch

import pytest
from PIL import Image

from tests.processes import PATIENCE
from tests.worlds import until
from warpgarden_client.session.net.connection import LOST, Disconnected
from warpgarden_shared.geometry import Vec

SIZE = (480, 360)


class Player:
    def __init__(self, game):
        self.game, self.session, self.gui = game, game.session, game._gui
        self.gui.fit(SIZE)
        game._renderer.thumbnails.kind_image = Mock(return_value=Image.new("RGBA", (4, 4)))
        game._renderer.thumbnails.place_image = Mock(return_value=Image.new("RGBA", (4, 4)))
        game._renderer.thumbnails.items_image = Mock(return_value=Image.new("RGBA", (4, 4)))

    def frame(self):
        """Draw one, and return its texts, each with its area."""
        texts, text = {}, self.gui.text

        def noting(words, *arguments, **options):
            texts[words] = area = text(words, *arguments, **options)
            return area

        with (
            patch.object(self.gui, "text", noting),
            patch("warpgarden_client.game.game.draw_scene", return_value=set()) as draw_scene,
            patch.object(self.game, "_soundscape", Mock(**{"update.return_value": ()})),
        ):
            self.game.draw(1 / 30, (0, 0), (0, 0), "", paused=False)
        self.scene = draw_scene.call_args.args[2]
        self.gui.draw()
        return texts

    async def shows(self, words):
        for _ in range(PATIENCE * 20):
            texts = self.frame()
            if area := next((area for it, area in reversed(texts.items()) if words in it), None):
                assert area.x >= 0 and area.y >= 0 and area.right <= SIZE[0] and area.top <= SIZE[1]
                return area
            await asyncio.sleep(0.02)
        return pytest.fail(f"{words!r} is not among {list(texts)}")

    async def until(self, condition):
        return await until(lambda: self.frame() and condition())

    def press(self, *keys):
        for key in keys:
            self.frame()
            self.game.press(key)
            self.game.navigate(key)
            self.game.move_look.release(key)

    def press_pad(self, *buttons):
        self.game._preferences.on_pad = True
        for button in buttons:
            self.frame()
            self.game.pad.press(button)

    def point_at(self, *point):
        self.frame()
        self.game.cursor = self.scene.pixel_of(Vec(*point), SIZE)

    def click(self):
        self.frame()
        self.game.mouse.press("MOUSE_LEFT")
        self.game.mouse.release("MOUSE_LEFT")

    def drag(self, start, end):
        """Press at one point and move to another. The button stays down."""
        self.point_at(*start)
        self.frame()
        self.game.mouse.press("MOUSE_LEFT")
        self.point_at(*end)
        self.game.mouse.drag(1, 1, with_right=False)
        self.frame()

    def release(self):
        self.game.mouse.release("MOUSE_LEFT")

    def choose(self, words):
        self.press("F")
        self.game.text_input.type(words)
        self.press("ENTER")

    async def click_on(self, words):
        self.game.cursor = (await self.shows(words)).middle
        self.click()


def fail_once(monkeypatch, session, method):
    """Have the session's next call of that method fail, as one does that a cut interrupts."""
    real = getattr(session, method)

    async def cut():
        monkeypatch.setattr(session, method, real)
        raise Disconnected(LOST)

    monkeypatch.setattr(session, method, cut)
