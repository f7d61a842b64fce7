"""The interface's colours and sizes. Sizes are in its own units, which are pixels in a window of 1280 x 720."""

Colour = tuple[int, int, int, int]

PAPER: Colour = (255, 248, 230, 255)
INK: Colour = (78, 56, 44, 255)
MUTED: Colour = (184, 218, 210, 255)
SHADE: Colour = (22, 48, 56, 190)
BACKDROP: Colour = (32, 76, 84, 255)
CARD: Colour = (52, 108, 114, 255)
GOLD: Colour = (255, 214, 110, 255)
FOCUS: Colour = (255, 160, 60, 255)
LILAC: Colour = (226, 200, 255, 255)
VOICE: Colour = (150, 232, 130, 255)
SELECTION: Colour = (70, 130, 255, 90)
ALARM: Colour = (190, 56, 52, 235)
MARGIN = 12  # between widgets, and to the window's edge
ROW_HEIGHT = 32  # the height of a button in a menu


def rgba(colour: str) -> Colour:
    red, green, blue = bytes.fromhex(colour[1:])
    return (red, green, blue, 255)


def faded(colour: Colour, opacity: float) -> Colour:
    return (*colour[:3], round(colour[3] * opacity))


def mixed(colour: Colour, other: Colour, share: float) -> Colour:
    """With that share of the other colour, and its own opacity."""
    red, green, blue = (round(own + (its - own) * share) for own, its in zip(colour[:3], other, strict=False))
    return (red, green, blue, colour[3])
