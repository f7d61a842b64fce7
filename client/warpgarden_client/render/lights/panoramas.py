"""Loads the sky's four panoramas, and measures the colours that they give the light. No GL here."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

import warpgarden_assets
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import Vec
from warpgarden_shared.zones.climate import Sky

from ...session.saves import saves_folder
from ...settings.settings import Settings

SIZE = (3072, 1536)
EXPOSURES = {"clear_day": 1.0, "clear_night": 0.34, "cloudy_day": 0.86, "cloudy_night": 0.3}  # of the built-in ones


class Panorama(NamedTuple):
    exposure: float
    overhead: Vec  # mean colours of the upper sky and of the horizon, after exposure
    horizon: Vec


def weights(sky: Sky) -> list[float]:
    """The weight of each panorama in the blend, in the order of `EXPOSURES`."""
    return [cloud * night for cloud in (1 - sky.cloud, sky.cloud) for night in (1 - sky.night, sky.night)]


def read_panoramas(settings: Settings) -> list[tuple[Panorama, Image.Image]]:
    found = []
    for name, exposure in EXPOSURES.items():
        if own := getattr(settings.sky, name):
            image, exposure = _read(saves_folder() / _expanded(own.file), name), own.exposure
        else:
            image = _read(warpgarden_assets.SKIES / f"{name}.jpg", name)
        rows = ((np.asarray(image.reduce(32)) / 255) ** 2.2).mean(axis=1) * exposure  # 48 rows, from the top
        found.append((Panorama(exposure, Vec(*rows[4:20].mean(axis=0)), Vec(*rows[21:24].mean(axis=0))), image))
    return found


def _expanded(file: str) -> Path:
    return Path.home() / file[2:] if file.startswith(("~/", "~\\")) else Path(file)


def _read(path: Path, name: str) -> Image.Image:
    try:
        with Image.open(path) as image:
            if abs(image.width / image.height - 2) > 0.02:
                raise ValueError(f"it is {image.width} × {image.height}, and must be twice as wide as it is high")
            if image.mode.startswith(("I", "F")):
                raise ValueError("its grey has over 8 bits, so save it in colour")
            image.draft("RGB", SIZE)
            image.load()
            return image if (image.mode, image.size) == ("RGB", SIZE) else image.convert("RGB").resize(SIZE)
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        cause = getattr(error, "strerror", None) or error
        raise Refused(
            "invalid", f"Cannot use {path} as a sky: {cause}.", f"Mend sky.{name} in settings.toml."
        ) from None
