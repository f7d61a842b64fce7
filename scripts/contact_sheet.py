"""Redraw docs/pictures/catalogue.png: every built-in kind with its name, by category."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from warpgarden_assets import catalogue_entries
from warpgarden_client.window.display import open_offscreen
from warpgarden_shared.zones.catalogue import Catalogue, Kind

SHEET = Path(__file__).parent.parent / "docs" / "pictures" / "catalogue.png"
COLUMNS, CELL, SIDE, HEADING, MARGIN = 12, 162, 128, 52, 22  # all but the first in pixels
PAPER, CARD, INK = "#fff8ea", "#d5e8dc", "#33303d"


def main() -> None:
    window = open_offscreen()
    from warpgarden_client.render.passes.solids import Solids  # importing these needs the context
    from warpgarden_client.render.thumbnails import Thumbnails

    thumbnails, catalogue = Thumbnails(Solids()), Catalogue.from_toml(catalogue_entries())
    groups: dict[str, list[list[Kind]]] = {}
    for kind in catalogue:
        rows = groups.setdefault(kind.category, [[]])
        if len(rows[-1]) == COLUMNS:
            rows.append([])
        rows[-1].append(kind)
    height = sum(HEADING + CELL * len(rows) for rows in groups.values())
    sheet = Image.new("RGB", (COLUMNS * CELL + 2 * MARGIN, height + MARGIN), PAPER)
    pen, top = ImageDraw.Draw(sheet), 0
    for category, rows in groups.items():
        top += HEADING
        pen.text((MARGIN + 6, top - 8), category.capitalize(), INK, ImageFont.load_default(26), "ls")
        for row in rows:
            for column, kind in enumerate(row):
                left = MARGIN + column * CELL
                pen.rounded_rectangle((left + 3, top + 3, left + CELL - 3, top + CELL - 3), 14, CARD)
                kind_image = thumbnails.kind_image(kind, SIDE)
                sheet.paste(kind_image, (left + (CELL - SIDE) // 2, top + 8), kind_image)
                pen.text((left + CELL // 2, top + CELL - 10), kind.name, INK, ImageFont.load_default(15), "ms")
            top += CELL
    sheet.save(SHEET, optimize=True)
    window.close()


if __name__ == "__main__":
    main()
