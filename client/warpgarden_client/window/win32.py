"""pyglet's window on Windows, mended where it differs from the others."""

import struct
from typing import Any

from pyglet.window.win32 import Win32Window


class WindowsWindow(Win32Window):
    _first_half = ""  # of a character beyond the first 65,536, such as an emoji

    def set_vsync(self, vsync: bool) -> None:
        """pyglet turns it off in a window, and then does not wait for the compositor either."""
        super().set_vsync(vsync)
        context: Any = self.context
        context.set_vsync(self.vsync)

    def set_clipboard_text(self, text: str) -> None:
        """pyglet makes room for one UTF-16 unit for each character."""
        units = struct.iter_unpack("<H", text.encode("utf-16-le", "surrogatepass"))
        super().set_clipboard_text("".join(chr(unit) for (unit,) in units))

    def dispatch_event(self, *event: Any) -> None:
        match event:
            case ("on_text", str(unit)):
                if text := self._whole_character(unit):
                    super().dispatch_event("on_text", text)
            case ("on_mouse_drag", x, y, dx, dy, *rest):  # in device pixels, so it would turn the view by the scale
                super().dispatch_event("on_mouse_drag", x, y, dx / self.scale, dy / self.scale, *rest)
            case _:
                super().dispatch_event(*event)

    def _whole_character(self, unit: str) -> str:
        """Windows sends text as UTF-16, a unit at a time. A half that has no partner is dropped."""
        earlier, self._first_half = self._first_half, unit if "\ud800" <= unit <= "\udbff" else ""
        return (earlier + unit).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
