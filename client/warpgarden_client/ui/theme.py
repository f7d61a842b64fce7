"""The interface's colours and sizes. Sizes are in its own units, which are pixels in a window of 1280 x 720."""

Colour = tuple[int, int, int, int]

PAPER: Colour = (255, 248, 234, 255)
INK: Colour = (51, 48, 61, 255)
MUTED: Colour = (186, 192, 212, 255)
SHADE: Colour = (35, 40, 58, 185)
BACKDROP: Colour = (44, 50, 72, 250)
CARD: Colour = (66, 75, 104, 255)
GOLD: Colour = (255, 214, 110, 255)
LILAC: Colour = (226, 200, 255, 255)
SELECTION: Colour = (70, 130, 255, 90)
ALARM: Colour = (190, 48, 48, 235)
MARGIN = 12  # between widgets, and to the window's edge
ROW_HEIGHT = 32  # the height of a button in a menu


def rgba(colour: str) -> Colour:
    red, green, blue = bytes.fromhex(colour[1:])
    return (red, green, blue, 255)


def faded(colour: Colour, opacity: float) -> Colour:
    return (*colour[:3], round(colour[3] * opacity))
