"""Lays out the picture of a model beside an avatar, and marks on it what the model's settings have fitted."""

import math
from collections.abc import Callable
from itertools import combinations, product
from typing import NamedTuple

from PIL import Image, ImageDraw

from warpgarden_shared.geometry import XYZ, Quat, Vec, aimed
from warpgarden_shared.zones.catalogue import Kind

AVATAR_HEIGHT, AVATAR_WIDTH = 2.0, 1.1  # metres, with room for a hat and for arms
PITCH_DEGREES = 14.0
BOX_COLOUR, SEAT_COLOUR = (255, 214, 110, 220), (127, 208, 106, 255)
SMOOTHING = 2  # Pillow's lines are jagged, so they are drawn this much larger

_CORNERS = list(product((-0.5, 0.5), repeat=3))
_EDGES = [(a, b) for a, b in combinations(range(8), 2) if (a ^ b).bit_count() == 1]

Project = Callable[[Vec], tuple[float, float] | None]  # from the model's frame to a pixel, counted from the bottom


class PreviewLayout(NamedTuple):
    """The model stands at the origin."""

    avatar: Vec  # where its feet are
    eye: Vec
    rotation: Quat


def preview_layout(kind: Kind, size: tuple[int, int], field_of_view: float) -> PreviewLayout:
    """Frame the model and the avatar at any turn of theirs, so that the camera can stay still."""
    corners = [it for box in kind.solids for it in _corners(box.at, box.size)]
    radius, top = max(math.hypot(it.x, it.z) for it in corners), max(AVATAR_HEIGHT, *(it.y for it in corners))
    width, height = 2 * radius + AVATAR_WIDTH, top + 2 * radius * math.sin(math.radians(PITCH_DEGREES))
    back = 0.6 * max(height, width * size[1] / size[0]) / math.tan(math.radians(field_of_view / 2))
    rotation = aimed(180, -PITCH_DEGREES)
    eye = Vec(AVATAR_WIDTH / 2, top / 2, 0) + rotation * Vec(0, 0, back)
    return PreviewLayout(Vec(radius + AVATAR_WIDTH / 2, 0, 0), eye, rotation)


def marked(image: Image.Image, kind: Kind, project: Project) -> Image.Image:
    """Return the image with the edges of a kind's solids drawn on it, and a dot for each seat and light."""

    def pixel(point: Vec) -> tuple[float, float]:
        x, y = project(point) or (0, 0)
        return x * SMOOTHING, (image.height - y) * SMOOTHING

    pen = ImageDraw.Draw(marks := Image.new("RGBA", (image.width * SMOOTHING, image.height * SMOOTHING)))
    for box in kind.solids if kind.solid else ():
        corners = [pixel(it) for it in _corners(box.at, box.size)]
        for one, other in _EDGES:
            pen.line((corners[one], corners[other]), BOX_COLOUR, SMOOTHING + 1)
    dots = [(it, SEAT_COLOUR) for it in kind.seats] + [(it.at, it.colour) for it in kind.lights]
    for point, colour in dots:
        (x, y), radius = pixel(Vec(*point)), 5 * SMOOTHING
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), colour, "white", SMOOTHING)
    return Image.alpha_composite(image, marks.reduce(SMOOTHING))


def _corners(at: XYZ, size: XYZ) -> list[Vec]:
    return [Vec(*at) + Vec(*size) * Vec(*it) for it in _CORNERS]
