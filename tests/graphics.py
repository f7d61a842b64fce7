"""What the tests that draw need from the system. As a script, it fails if anything is missing."""

import ctypes.util
import shutil
import sys
from functools import cache
from pathlib import Path

PACKAGES = "libegl1 libegl-mesa0 libgl1 libglx-mesa0 libgl1-mesa-dri libfontconfig1 fonts-dejavu-core xvfb xdotool"
PACKAGES += " x11-xkb-utils xclip xdg-utils libglib2.0-bin"


@cache
def missing(*, windows):
    needs = {name: ctypes.util.find_library(name) for name in ("GL", "EGL", "EGL_mesa", "fontconfig")}
    needs["a font"] = any(Path("/usr/share/fonts").rglob("*.ttf"))
    if windows:
        needs |= {name: shutil.which(name) for name in ("Xvfb", "xdotool", "setxkbmap", "xclip", "xdg-open", "gio")}
    return [name for name, found in needs.items() if not found]


if __name__ == "__main__":
    if "--packages" in sys.argv:
        print(PACKAGES)
    else:
        sys.exit(bool(missing(windows=True)))
