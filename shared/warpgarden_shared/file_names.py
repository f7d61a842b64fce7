"""The names that Windows keeps for its devices, in any folder and with any extension."""

import re
import sys

from .errors import Refused

_DEVICE = re.compile(r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[1-9¹²³]) *(\..*)?", re.IGNORECASE)


def refuse_devices(*names: str) -> None:
    """What is written to one is lost, and reading one may wait for ever. Other systems take these as any name."""
    for name in names:
        if sys.platform == "win32" and _DEVICE.fullmatch(name):
            raise Refused("invalid", f"Windows keeps the name {name!r} for a device.", "Choose another name.")
