"""The interface's icons, by name. A button, a chip, a tile or a dialog takes one as `icon`."""

from .icon_pen import Shape, arc, bare, box, disc, polygon, star, stroke

RED, ORANGE, YELLOW, GREEN, LEAF = "#f2695c", "#ffa245", "#ffd65e", "#7fd06a", "#4aa85a"
BLUE, SKY, VIOLET, PINK = "#4fa8ee", "#bfe8fb", "#b592f0", "#ff9db8"
WHITE, GREY, WOOD, SKIN, DARK = "#fffdf6", "#b4c2cc", "#c98f5a", "#ffd2a6", "#4e382c"


def _ink(*xys: float) -> Shape:
    return bare(stroke(DARK, 6, *xys))


def _person(colour: str, x: float, y: float = 0) -> list[Shape]:
    eyes = [bare(disc(DARK, x + side, y + 35, 3)) for side in (-6, 6)]
    return [arc(colour, 0, x, y + 84, 24, 180, 360, 1.2), disc(SKIN, x, y + 34, 17), *eyes]


def _plus(x: float, y: float, arm: float) -> list[Shape]:
    bars = [stroke(WHITE, arm * 0.6, x - arm, y, x + arm, y), stroke(WHITE, arm * 0.6, x, y - arm, x, y + arm)]
    return [disc(LEAF, x, y, arm * 2), *map(bare, bars)]


def _page(left: float, top: float) -> list[Shape]:
    lines = [bare(stroke(BLUE, 6, left + 12, top + y, left + 38, top + y)) for y in (16, 31, 46)]
    return [box(WHITE, left, top, left + 50, top + 62), *lines]


ICONS: dict[str, list[Shape]] = {
    "ball": [disc(WHITE, 50, 50, 40), bare(arc(RED, 0, 50, 50, 40, 125, 275)), bare(arc(BLUE, 0, 50, 50, 40, -55, 95))],
    "book": [
        polygon(WHITE, 8, 20, 50, 28, 50, 84, 8, 76),
        polygon(SKY, 92, 20, 50, 28, 50, 84, 92, 76),
        _ink(19, 41, 35, 44),
        _ink(19, 57, 35, 60),
    ],
    "brush": [stroke(WOOD, 12, 84, 14, 48, 52), polygon(PINK, 36, 50, 52, 66, 42, 84, 10, 90, 20, 62)],
    "camera": [
        box(GREY, 34, 16, 66, 30),
        box(VIOLET, 9, 28, 91, 82),
        disc(WHITE, 50, 55, 18),
        bare(disc(BLUE, 50, 55, 11)),
    ],
    "chat": [
        polygon(WHITE, 10, 16, 90, 16, 90, 68, 48, 68, 26, 90, 28, 68, 10, 68),
        *(bare(disc(BLUE, x, 42, 7)) for x in (29, 50, 71)),
    ],
    "clock": [disc(BLUE, 50, 50, 42), bare(disc(WHITE, 50, 50, 33)), _ink(50, 28, 50, 52, 66, 60)],
    "coin": [disc(ORANGE, 50, 50, 41), bare(disc(YELLOW, 50, 50, 33)), bare(star(ORANGE, 50, 52, (24, 11), 5))],
    "copy": [box(SKY, 14, 10, 64, 72), *_page(36, 28)],
    "cross": [disc(RED, 50, 50, 40), bare(stroke(WHITE, 12, 35, 35, 65, 65)), bare(stroke(WHITE, 12, 65, 35, 35, 65))],
    "cube": [
        polygon(YELLOW, 50, 9, 87, 29, 50, 49, 13, 29),
        polygon(ORANGE, 13, 32, 48, 51, 48, 91, 13, 72),
        polygon(RED, 87, 32, 52, 51, 52, 91, 87, 72),
    ],
    "door": [box(WOOD, 22, 9, 78, 91), box(SKY, 38, 24, 62, 42), disc(YELLOW, 64, 63, 4)],
    "eye": [arc(WHITE, 0, 50, 50, 43, 0, 360, 0.62), disc(BLUE, 50, 50, 16), bare(disc(DARK, 50, 50, 8))],
    "flag": [
        polygon(RED, 26, 14, 88, 34, 26, 56),
        arc(GREEN, 0, 32, 92, 24, 180, 360, 0.5),
        stroke(WHITE, 6, 25, 11, 25, 80),
    ],
    "folder": [
        polygon(ORANGE, 10, 18, 40, 18, 48, 28, 86, 28, 86, 80, 10, 80),
        polygon(YELLOW, 18, 44, 93, 44, 86, 82, 10, 82),
    ],
    "friends": [*_person(ORANGE, 68, -5), *_person(BLUE, 33, 5)],
    "gear": [star(GREY, 50, 50, (43, 43, 31, 31), 8), disc(YELLOW, 50, 50, 12)],
    "home": [box(WHITE, 21, 46, 79, 89), polygon(RED, 50, 10, 92, 48, 8, 48), box(WOOD, 42, 66, 58, 89)],
    "invite": [*_person(ORANGE, 36), *_plus(73, 67, 10)],
    "keys": [
        box(WHITE, 37, 20, 63, 46),
        *(box(SKY, x, 54, x + 24, 80) for x in (7, 38, 69)),
        _ink(44, 37, 50, 29, 56, 37),
    ],
    "leave": [box(WOOD, 12, 10, 58, 90), polygon(GREEN, 38, 41, 66, 41, 66, 26, 93, 50, 66, 74, 66, 59, 38, 59)],
    "letter": [box(WHITE, 9, 22, 91, 80), polygon(SKY, 9, 22, 91, 22, 50, 55), disc(RED, 50, 55, 8)],
    "link": [arc(ORANGE, 9, 33, 50, 20, 0, 360, 1.4), arc(BLUE, 9, 67, 50, 20, 0, 360, 1.4)],
    "lock": [
        arc(GREY, 9, 50, 42, 20, 170, 370, 1.35),
        box(YELLOW, 19, 46, 81, 90),
        bare(stroke(DARK, 10, 50, 62, 50, 74)),
    ],
    "map": [
        polygon(GREEN, 8, 40, 36, 32, 64, 40, 92, 32, 92, 82, 64, 90, 36, 82, 8, 90),
        bare(polygon(SKY, 36, 32, 64, 40, 64, 90, 36, 82)),
        Shape(RED, [*arc("", 0, 50, 27, 19, 145, 395).points, (50, 66)]),
        bare(disc(WHITE, 50, 27, 8)),
    ],
    "microphone": [
        stroke(GREY, 6, 50, 72, 50, 88),
        stroke(GREY, 6, 34, 89, 66, 89),
        arc(GREY, 6, 50, 44, 29, 0, 180),
        stroke(RED, 28, 50, 23, 50, 45),
    ],
    "party": [
        polygon(YELLOW, 10, 90, 28, 38, 62, 72),
        bare(stroke(RED, 8, 26, 60, 41, 75)),
        star(PINK, 72, 28, (21, 10), 5),
        disc(BLUE, 36, 16, 6),
        disc(GREEN, 85, 68, 6),
    ],
    "pencil": [
        polygon(YELLOW, 20, 62, 62, 20, 80, 38, 38, 80),
        polygon(PINK, 62, 20, 73, 9, 91, 27, 80, 38),
        polygon(SKIN, 20, 62, 38, 80, 11, 89),
    ],
    "person": _person(BLUE, 50),
    "picture": [
        box(SKY, 9, 17, 91, 83),
        bare(disc(ORANGE, 72, 35, 9)),
        bare(polygon(LEAF, 9, 83, 9, 68, 35, 40, 58, 66, 70, 56, 91, 74, 91, 83)),
    ],
    "pin": [Shape(RED, [*arc("", 0, 50, 38, 29, 145, 395).points, (50, 92)]), bare(disc(WHITE, 50, 38, 12))],
    "planet": [
        arc(YELLOW, 6, 50, 52, 42, 180, 360, 0.3),
        disc(BLUE, 50, 50, 33),
        bare(arc(GREEN, 0, 50, 50, 33, 175, 310)),
        bare(disc(GREEN, 44, 37, 12)),
        bare(disc(GREEN, 68, 47, 8)),
        arc(YELLOW, 6, 50, 52, 42, -10, 190, 0.3),
    ],
    "play": [polygon(GREEN, 24, 13, 86, 50, 24, 87)],
    "plus": _plus(50, 50, 20),
    "power": [arc(RED, 12, 50, 55, 31, -50, 230), stroke(RED, 12, 50, 13, 50, 48)],
    "shield": [
        polygon(BLUE, 50, 8, 86, 20, 84, 56, 72, 78, 50, 92, 28, 78, 16, 56, 14, 20),
        bare(star(YELLOW, 50, 49, (26, 12), 5)),
    ],
    "shirt": [
        polygon(PINK, 34, 14, 43, 24, 57, 24, 66, 14, 93, 32, 83, 50, 73, 44, 73, 88, 27, 88, 27, 44, 17, 50, 7, 32),
        bare(box(WHITE, 27, 54, 73, 66)),
    ],
    "sign": [box(WOOD, 44, 8, 56, 92), polygon(YELLOW, 12, 22, 74, 22, 92, 41, 74, 60, 12, 60), _ink(26, 41, 66, 41)],
    "sound": [
        polygon(VIOLET, 9, 37, 27, 37, 50, 15, 50, 85, 27, 63, 9, 63),
        arc(SKY, 6, 52, 50, 18, -40, 40),
        arc(SKY, 6, 52, 50, 38, -45, 45),
    ],
    "sprout": [
        stroke(LEAF, 6, 50, 80, 50, 46),
        polygon(GREEN, 50, 46, 56, 22, 88, 14, 80, 42),
        polygon(GREEN, 46, 54, 20, 50, 11, 26, 39, 31),
        arc(WOOD, 0, 50, 91, 32, 180, 360, 0.5),
    ],
    "star": [star(YELLOW, 50, 54, (44, 22), 5)],
    "tick": [disc(LEAF, 50, 50, 40), bare(stroke(WHITE, 12, 31, 52, 45, 65, 69, 37))],
    "undo": [arc(BLUE, 12, 54, 58, 26, -100, 120), polygon(BLUE, 12, 34, 46, 10, 46, 56)],
    "warning": [
        polygon(YELLOW, 50, 11, 92, 86, 8, 86),
        bare(stroke(DARK, 9, 50, 40, 50, 60)),
        bare(disc(DARK, 50, 75, 5)),
    ],
}
