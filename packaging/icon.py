"""The program's icon: a tiny planet with a tree, and a portal standing on it."""

from pathlib import Path

from PIL import Image, ImageDraw

SIZE, OVERSAMPLING = 1024, 2
NIGHT, GRASS, SHADE, LEAVES, BARK = "#1f2a4d", "#7cc95e", "#58a650", "#3f9150", "#8a5a3a"
ORANGE, DAY, STAR = "#ff9a3c", "#a5dcff", "#fff3c4"


def save_icon(path: Path) -> None:
    """The suffix chooses the format: .png, .ico or .icns."""
    side = SIZE * OVERSAMPLING
    picture = Image.new("RGBA", (side, side))
    draw = ImageDraw.Draw(picture)

    def box(x: float, y: float, half_width: float, half_height: float) -> list[float]:
        return [it * side for it in (x - half_width, y - half_height, x + half_width, y + half_height)]

    draw.rounded_rectangle(box(0.5, 0.5, 0.46, 0.46), 0.2 * side, NIGHT)
    for x, y, radius in ((0.17, 0.2, 0.012), (0.83, 0.17, 0.016), (0.86, 0.62, 0.011), (0.15, 0.74, 0.014)):
        draw.ellipse(box(x, y, radius, radius), STAR)
    draw.line([it * side for it in (0.37, 0.52, 0.29, 0.38)], BARK, round(0.04 * side))
    draw.ellipse(box(0.28, 0.35, 0.09, 0.09), LEAVES)
    draw.ellipse(box(0.5, 0.65, 0.25, 0.25), SHADE)
    draw.ellipse(box(0.48, 0.625, 0.218, 0.218), GRASS)
    draw.ellipse(box(0.58, 0.32, 0.125, 0.195), DAY, ORANGE, round(0.04 * side))
    picture.reduce(OVERSAMPLING).save(path)
