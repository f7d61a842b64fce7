"""The shapes of the wardrobe's pieces. No GL here.

They are given for the round body, which stands at the origin and faces -Z. An arm or a leg hangs from the origin.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from warpgarden_shared.geometry import XYZ

CREAM, WHITE, DARK, GOLD, PINK, LEATHER = "#fff3dc", "#ffffff", "#33303d", "#ffd66e", "#ffa494", "#7a4e35"
SKIN = "skin"
Paint = str | float  # a colour, or SKIN, or how bright it is in the colour that the player chose


class Primitive(NamedTuple):
    """A primitive of a piece. A `pair` has a mirror image on the other side."""

    shape: Literal["box", "cylinder", "ball"]
    at: XYZ
    size: XYZ
    paint: Paint
    turn: XYZ
    pair: bool
    taper: float = 1.0


class OutfitPiece(NamedTuple):
    head: Sequence[Primitive] = ()
    trunk: Sequence[Primitive] = ()
    arm: Sequence[Primitive] = ()
    leg: Sequence[Primitive] = ()
    eyes: Sequence[Primitive] = ()  # on the head, and they blink
    mouth: Sequence[Primitive] = ()  # on the head, and it shows only while its wearer talks
    back_hair: Sequence[Primitive] = ()  # on the head, unless under a hood
    high_hair: Sequence[Primitive] = ()  # on the head, unless under a hood or a hat
    hides: tuple[str, ...] = ()  # which of the two above


class Build(NamedTuple):
    """A body's shape, as factors on the round one's trunk."""

    hips: float = 1.0
    chest: float = 1.0
    height: float = 1.0


def ball(at: XYZ, size: XYZ, paint: Paint = 1.0, turn: XYZ = (0, 0, 0), *, pair: bool = False) -> Primitive:
    return Primitive("ball", at, size, paint, turn, pair)


def box(
    at: XYZ, size: XYZ, paint: Paint = 1.0, turn: XYZ = (0, 0, 0), *, pair: bool = False, taper: float = 1
) -> Primitive:
    return Primitive("box", at, size, paint, turn, pair, taper)


def cylinder(
    at: XYZ, size: XYZ, paint: Paint = 1.0, turn: XYZ = (0, 0, 0), *, pair: bool = False, taper: float = 1
) -> Primitive:
    return Primitive("cylinder", at, size, paint, turn, pair, taper)


def _ring(count: int, radius: float, y: float, z: float = 0.0) -> list[XYZ]:
    return [
        (radius * math.sin(math.tau * n / count), y, z - radius * math.cos(math.tau * n / count)) for n in range(count)
    ]


def _on_face(x: float, y: float, size: tuple[float, float], paint: Paint, roll: float = 0, out: float = 0) -> Primitive:
    """A spot that lies on the face, and on both sides of it unless it is in the middle."""
    z = -0.05 - 0.32 * math.sqrt(1 - (x / 0.34) ** 2 - ((y - 1.31) / 0.3) ** 2)
    return ball((x, y, z + 0.004 - out), (*size, 0.04), paint, (0, -120 * x, roll), pair=x != 0)


def _band(y: float, paint: Paint, height: float = 0.09) -> Primitive:
    """A stripe round the torso."""
    girth = math.sqrt(1 - ((y - 0.68) / 0.36) ** 2) + 0.07
    return ball((0, y, 0), (0.62 * girth, height * 2.2, 0.54 * girth), paint)


BUILDS: Mapping[str, Build] = {
    "round": Build(),
    "slim": Build(0.8, 0.8, 1.04),
    "broad": Build(1.05, 1.35, 1.04),
    "pear": Build(1.4, 0.85),
    "tall": Build(0.88, 0.92, 1.22),
    "small": Build(0.95, 0.9, 0.76),
}
_HEAD = OutfitPiece(head=[ball((0, 1.31, -0.05), (0.68, 0.6, 0.64))])

_EYES = [_on_face(0.13, 1.34, (0.085, 0.13), 1.0), _on_face(0.12, 1.365, (0.03, 0.035), WHITE, out=0.012)]
_CHEEKS, _LIPS = _on_face(0.21, 1.23, (0.11, 0.07), PINK), "#b8564d"
_MOUTH = _on_face(0, 1.2, (0.08, 0.04), _LIPS)
_SMILE = _on_face(0.03, 1.2, (0.09, 0.025), _LIPS, 22)
_FRECKLES = [_on_face(x, y, (0.022, 0.022), "#b0683f") for x, y in ((0.16, 1.24), (0.2, 1.26), (0.21, 1.22))]
_OPEN_MOUTH = ball((0, 1.17, -0.33), (0.18, 0.16, 0.07), "#5e2228", (-24, 0, 0))
_FACES = {
    "bright": OutfitPiece([_CHEEKS, _MOUTH], eyes=_EYES),
    "smiley": OutfitPiece(
        [_CHEEKS, _on_face(0, 1.19, (0.17, 0.11), "#8f3a3a"), _on_face(0, 1.22, (0.12, 0.035), WHITE, out=0.01)],
        eyes=_EYES,
    ),
    "sleepy": OutfitPiece(
        [_CHEEKS, _on_face(0, 1.19, (0.045, 0.055), _LIPS), _on_face(0.13, 1.345, (0.13, 0.025), DARK, -8, 0.006)],
        eyes=[_on_face(0.13, 1.315, (0.09, 0.07), 1.0)],
    ),
    "lashes": OutfitPiece(
        [_CHEEKS, _SMILE],
        eyes=[
            _on_face(0.135, 1.34, (0.115, 0.15), 1.0),
            _on_face(0.12, 1.37, (0.045, 0.05), WHITE, out=0.012),
            _on_face(0.195, 1.39, (0.08, 0.022), DARK, 35),
        ],
    ),
    "freckles": OutfitPiece([_SMILE, *_FRECKLES], eyes=_EYES),
    "whiskers": OutfitPiece(
        [
            _on_face(0, 1.26, (0.06, 0.04), "#e0727f", out=0.01),
            _on_face(0.03, 1.205, (0.07, 0.02), DARK, -20),
            *(_on_face(0.22, y, (0.15, 0.014), DARK, roll) for y, roll in ((1.26, 10), (1.215, -10))),
        ],
        eyes=_EYES,
    ),
    "determined": OutfitPiece(
        [_on_face(0.13, 1.425, (0.14, 0.035), DARK, 20), _on_face(0, 1.2, (0.11, 0.025), _LIPS, 8)], eyes=_EYES
    ),
    "moustache": OutfitPiece(
        [ball((0, 1.27, -0.37), (0.09, 0.08, 0.08), PINK), _on_face(0.07, 1.21, (0.17, 0.07), "#5b3d2b", -14, 0.012)],
        eyes=_EYES,
    ),
}

_SCALP = ball((0, 1.38, 0.05), (0.74, 0.66, 0.7))
_FRINGE = [ball((0.09, 1.55, -0.23), (0.3, 0.13, 0.14), 1.0, (0, 0, -8), pair=True)]
_SWEEP = [ball((-0.04, 1.54, -0.22), (0.4, 0.17, 0.2), 1.0, (0, 0, 14))]
_CURL = (0.3, 0.3, 0.3)
_HAIRS = {
    "fringe": OutfitPiece(_FRINGE, back_hair=[_SCALP]),
    "none": OutfitPiece(back_hair=[ball((0, 1.37, 0.01), (0.69, 0.64, 0.68), SKIN)]),
    "bob": OutfitPiece(
        _FRINGE,
        back_hair=[
            _SCALP,
            ball((0.3, 1.27, 0), (0.22, 0.4, 0.4), pair=True),
            ball((0, 1.22, 0.2), (0.66, 0.36, 0.44)),
        ],
    ),
    "long": OutfitPiece(
        _SWEEP,
        back_hair=[
            _SCALP,
            ball((0, 1.15, 0.24), (0.7, 0.76, 0.36)),
            ball((0.31, 1.2, -0.06), (0.16, 0.56, 0.22), pair=True),
        ],
    ),
    "bun": OutfitPiece(
        _FRINGE,
        back_hair=[_SCALP],
        high_hair=[ball((0, 1.79, 0.14), _CURL), ball((0, 1.69, 0.12), (0.26, 0.08, 0.26), CREAM)],
    ),
    "pigtails": OutfitPiece(
        _FRINGE,
        back_hair=[
            _SCALP,
            ball((0.47, 1.26, 0.1), (0.2, 0.4, 0.2), 1.0, (0, 0, 20), pair=True),
            ball((0.38, 1.43, 0.1), (0.13, 0.13, 0.15), CREAM, pair=True),
        ],
    ),
    "ponytail": OutfitPiece(
        _SWEEP,
        back_hair=[
            _SCALP,
            ball((0, 1.28, 0.5), (0.22, 0.5, 0.22), 1.0, (-18, 0, 0)),
            ball((0, 1.48, 0.4), (0.16, 0.14, 0.14), CREAM),
        ],
    ),
    "curls": OutfitPiece(
        [ball((0.1, 1.55, -0.22), (0.22, 0.18, 0.2), pair=True)],
        back_hair=[_SCALP, *(ball(at, _CURL, 0.9) for at in _ring(8, 0.32, 1.38, 0.06)[2:7])],
        high_hair=[*(ball(at, _CURL) for at in _ring(6, 0.24, 1.62, 0.04)), ball((0, 1.72, 0.04), _CURL, 0.9)],
    ),
    "spikes": OutfitPiece(
        _SWEEP,
        back_hair=[_SCALP],
        high_hair=[
            cylinder((x, y, z), (0.22, 0.3, 0.22), 1.0, (160 * z, 0, -190 * x), taper=0)
            for x, y, z in (*_ring(5, 0.21, 1.72, 0.04), (0, 1.81, 0.03))
        ],
    ),
}


def _sprout(paint: Paint) -> list[Primitive]:
    return [
        ball((0, 1.75, 0.04), (0.04, 0.16, 0.04), "#4da14f"),
        ball((0.1, 1.84, 0.04), (0.22, 0.07, 0.13), paint, (0, 0, 25), pair=True),
    ]


_COVERS, _WRAPS = ("high_hair",), ("high_hair", "back_hair")
_HOOD, _DOME = ball((0, 1.37, 0.06), (0.78, 0.7, 0.72)), ball((0, 1.6, 0.03), (0.72, 0.42, 0.74))
_SPOTS = [
    ball(at, (0.2, 0.09, 0.18), CREAM, (-28, -360 * n / 7, 0)) for n, at in enumerate(_ring(7, 0.35, 1.81, 0.03))
] + [ball((0, 1.87, 0.03), (0.22, 0.08, 0.22), CREAM)]
_HATS = {
    "hood": OutfitPiece([_HOOD, *_sprout("#6cbf55")], hides=_WRAPS),
    "none": OutfitPiece(),
    "sprout": OutfitPiece(_sprout(1.0), hides=_COVERS),
    "straw": OutfitPiece(
        [
            ball((0, 1.61, 0.03), (1.16, 0.09, 1.16), "#f0d48a", (6, 0, 0)),
            ball((0, 1.68, 0.04), (0.6, 0.38, 0.6), "#f0d48a"),
            ball((0, 1.67, 0.04), (0.67, 0.17, 0.67), 1.0, (6, 0, 0)),
        ],
        hides=_COVERS,
    ),
    "cap": OutfitPiece(
        [_DOME, ball((0, 1.57, -0.38), (0.5, 0.06, 0.46), 0.6), ball((0, 1.81, 0.03), (0.08, 0.06, 0.08), CREAM)],
        hides=_COVERS,
    ),
    "beanie": OutfitPiece(
        [
            ball((0, 1.63, 0.04), (0.68, 0.5, 0.7)),
            ball((0, 1.56, 0.03), (0.79, 0.2, 0.8), 0.65, (8, 0, 0)),
            ball((0, 1.93, 0.06), (0.19, 0.19, 0.19), CREAM),
        ],
        hides=_COVERS,
    ),
    "top_hat": OutfitPiece(
        [
            ball((0, 1.65, 0.03), (0.84, 0.07, 0.84)),
            cylinder((0, 1.84, 0.03), (0.5, 0.38, 0.5), taper=1.12),
            cylinder((0, 1.72, 0.03), (0.54, 0.09, 0.54), CREAM),
        ],
        hides=_COVERS,
    ),
    "wizard": OutfitPiece(
        [
            ball((0, 1.62, 0.03), (1.04, 0.07, 1.04), 0.8),
            cylinder((0, 1.88, 0.07), (0.62, 0.52, 0.62), 1.0, (9, 0, 0), taper=0),
            ball((0, 2.13, 0.11), (0.09, 0.09, 0.09), GOLD),
            ball((0, 1.76, -0.18), (0.1, 0.1, 0.05), GOLD),
        ],
        hides=_COVERS,
    ),
    "crown": OutfitPiece(
        [
            cylinder((0, 1.72, 0.04), (0.46, 0.14, 0.46), taper=1.1),
            *(cylinder(at, (0.14, 0.16, 0.14), taper=0) for at in _ring(6, 0.19, 1.86, 0.04)),
            ball((0, 1.73, -0.2), (0.08, 0.09, 0.05), WHITE),
        ],
        hides=_COVERS,
    ),
    "flowers": OutfitPiece(
        [
            *(ball(at, (0.18, 0.15, 0.18), CREAM if n % 2 else 1.0) for n, at in enumerate(_ring(10, 0.3, 1.61, 0.03))),
            *(ball(at, (0.07, 0.07, 0.07), GOLD) for at in _ring(5, 0.37, 1.63, 0.03)),
        ],
        hides=_COVERS,
    ),
    "cat_ears": OutfitPiece(
        [
            cylinder((0.23, 1.74, 0), (0.26, 0.26, 0.14), 1.0, (0, 0, -24), pair=True, taper=0),
            cylinder((0.225, 1.73, -0.035), (0.15, 0.17, 0.08), PINK, (0, 0, -24), pair=True, taper=0),
        ]
    ),
    "bunny_ears": OutfitPiece(
        [
            ball((0.17, 1.87, 0.02), (0.17, 0.5, 0.1), 1.0, (0, 0, -12), pair=True),
            ball((0.172, 1.88, -0.015), (0.09, 0.35, 0.05), PINK, (0, 0, -12), pair=True),
        ]
    ),
    "toadstool": OutfitPiece(
        [ball((0, 1.68, 0.03), (1.0, 0.42, 1.0)), ball((0, 1.58, 0.03), (0.9, 0.16, 0.9), CREAM), *_SPOTS],
        hides=_COVERS,
    ),
    "frog": OutfitPiece(
        [
            _HOOD,
            ball((0.2, 1.69, -0.06), (0.24, 0.24, 0.24), pair=True),
            ball((0.2, 1.71, -0.14), (0.16, 0.16, 0.12), WHITE, pair=True),
            ball((0.2, 1.71, -0.19), (0.08, 0.09, 0.04), DARK, pair=True),
        ],
        hides=_WRAPS,
    ),
}

_TORSO, _COLLAR = ball((0, 0.68, 0), (0.62, 0.72, 0.54)), ball((0, 1.0, 0), (0.52, 0.16, 0.5), CREAM)
_SLEEVE, _HAND = ball((0, -0.15, 0), (0.18, 0.39, 0.18)), ball((0, -0.36, 0), (0.16, 0.17, 0.16), SKIN)
_BARE_ARM = [ball((0, -0.19, 0), (0.14, 0.36, 0.14), SKIN), _HAND]
_BUTTONS = [ball(at, (0.06, 0.06, 0.03), CREAM) for at in ((0, 0.8, -0.255), (0, 0.64, -0.27))]
_TOPS = {
    "coat": OutfitPiece(trunk=[_TORSO, _COLLAR, *_BUTTONS], arm=[_SLEEVE, _HAND._replace(paint=CREAM)]),
    "t_shirt": OutfitPiece(
        trunk=[
            _TORSO,
            ball((0, 0.75, -0.255), (0.1, 0.1, 0.05), GOLD),
            *(ball((x, 0.75 + y, -0.245), (0.09, 0.09, 0.05), WHITE) for x, _, y in _ring(5, 0.075, 0)),
        ],
        arm=[ball((0, -0.07, 0), (0.2, 0.24, 0.2)), *_BARE_ARM],
    ),
    "stripes": OutfitPiece(trunk=[_TORSO, *(_band(y, CREAM, 0.05) for y in (0.54, 0.7, 0.86))], arm=[_SLEEVE, _HAND]),
    "dungarees": OutfitPiece(
        trunk=[
            _TORSO._replace(paint=CREAM),
            ball((0, 0.55, 0), (0.65, 0.5, 0.58)),
            box((0, 0.74, -0.24), (0.28, 0.2, 0.08), 1.0, (10, 0, 0)),
            ball((0.12, 0.78, 0), (0.08, 0.5, 0.53), 0.8, pair=True),
            ball((0.1, 0.81, -0.27), (0.055, 0.055, 0.03), GOLD, pair=True),
        ],
        arm=[_SLEEVE._replace(paint=CREAM), _HAND],
    ),
    "dress": OutfitPiece(
        trunk=[
            _TORSO,
            cylinder((0, 0.48, 0), (0.86, 0.34, 0.8), taper=0.66),
            cylinder((0, 0.31, 0), (0.89, 0.05, 0.83), CREAM),
            _band(0.7, CREAM, 0.05),
        ],
        arm=[ball((0, -0.05, 0), (0.23, 0.22, 0.23)), *_BARE_ARM],
    ),
    "hoodie": OutfitPiece(
        trunk=[
            _TORSO,
            ball((0, 0.99, 0.1), (0.58, 0.24, 0.6), 0.75),
            ball((0, 0.56, -0.22), (0.34, 0.17, 0.14), 0.7),
            ball((0.06, 0.83, -0.25), (0.025, 0.18, 0.04), CREAM, (16, 0, 0), pair=True),
        ],
        arm=[_SLEEVE, _HAND],
    ),
    "suit": OutfitPiece(
        trunk=[
            _TORSO,
            ball((0, 0.82, -0.17), (0.24, 0.36, 0.2), WHITE),
            ball((0, 0.8, -0.262), (0.065, 0.24, 0.04), "#c9505f"),
            ball((0, 0.58, -0.26), (0.05, 0.05, 0.03), GOLD),
        ],
        arm=[_SLEEVE, ball((0, -0.29, 0), (0.17, 0.07, 0.17), WHITE), _HAND],
    ),
    "spacesuit": OutfitPiece(
        trunk=[
            _TORSO,
            _COLLAR._replace(paint="#c8cfdf"),
            _band(0.54, "#c8cfdf", 0.06),
            box((0, 0.76, -0.25), (0.26, 0.16, 0.08), WHITE, (10, 0, 0)),
            *(
                ball((x, 0.77, -0.29), (0.05, 0.05, 0.03), it)
                for x, it in ((-0.07, PINK), (0, GOLD), (0.07, "#56aee8"))
            ),
        ],
        arm=[ball((0, -0.15, 0), (0.22, 0.39, 0.22)), ball((0, -0.36, 0), (0.19, 0.19, 0.19), WHITE)],
    ),
}

_LEG, _SHOE = ball((0, -0.13, 0), (0.2, 0.39, 0.2)), ball((0, -0.34, -0.04), (0.22, 0.18, 0.32), LEATHER)
_BARE_LEG = ball((0, -0.15, 0), (0.16, 0.39, 0.16), SKIN)
_LEGS = {
    "trousers": OutfitPiece(leg=[_LEG, _SHOE]),
    "shorts": OutfitPiece(leg=[_BARE_LEG, cylinder((0, -0.05, 0), (0.26, 0.2, 0.26)), _SHOE._replace(paint=CREAM)]),
    "skirt": OutfitPiece(trunk=[cylinder((0, 0.39, 0), (0.78, 0.24, 0.72), taper=0.7)], leg=[_BARE_LEG, _SHOE]),
    "wellies": OutfitPiece(
        leg=[_BARE_LEG, cylinder((0, -0.24, 0), (0.2, 0.22, 0.2), taper=1.15), _SHOE._replace(paint=1.0)],
    ),
    "tutu": OutfitPiece(
        trunk=[ball((0, 0.46, 0), (0.94, 0.13, 0.88)), ball((0, 0.4, 0), (0.8, 0.13, 0.76), 0.75)],
        leg=[_BARE_LEG._replace(paint=WHITE), ball((0, -0.35, -0.04), (0.18, 0.14, 0.28))],
    ),
    "socks": OutfitPiece(
        leg=[
            _LEG,
            *(cylinder((0, y, 0), (0.215, 0.045, 0.215), CREAM) for y in (-0.1, -0.2)),
            _SHOE._replace(paint=0.6),
        ]
    ),
    "slippers": OutfitPiece(
        leg=[
            _LEG,
            ball((0, -0.34, -0.06), (0.25, 0.18, 0.37), WHITE),
            ball((0.05, -0.22, -0.15), (0.06, 0.17, 0.05), WHITE, pair=True),
            ball((0, -0.33, -0.245), (0.05, 0.04, 0.03), PINK),
        ]
    ),
}

_ARMS_OF_GLASSES = [
    box((0, 1.36, -0.385), (0.08, 0.022, 0.02)),
    box((0.28, 1.36, -0.25), (0.02, 0.022, 0.26), 1.0, (0, 24, 0), pair=True),
]
_RIMS = [
    box((0.135 + x, 1.34 + y, -0.375 + 0.2 * x), (0.085, 0.022, 0.022), 1.0, (0, 0, 45 * n), pair=True)
    for n, (x, _, y) in enumerate(_ring(8, 0.092, 0))
]
_EXTRAS = {
    "backpack": OutfitPiece(
        trunk=[
            box((0, 0.74, 0.3), (0.38, 0.36, 0.2), 0.58, taper=0.88),
            box((0, 0.87, 0.305), (0.37, 0.14, 0.22), taper=0.9),
            box((0.09, 0.8, 0.41), (0.05, 0.13, 0.025), GOLD, pair=True),
        ]
    ),
    "none": OutfitPiece(),
    "glasses": OutfitPiece([*_RIMS, *_ARMS_OF_GLASSES]),
    "sunglasses": OutfitPiece(
        [
            ball((0.135, 1.34, -0.355), (0.24, 0.2, 0.05), 1.0, (0, -14, 0), pair=True),
            ball((0.137, 1.34, -0.372), (0.19, 0.15, 0.04), DARK, (0, -14, 0), pair=True),
            *_ARMS_OF_GLASSES,
        ]
    ),
    "scarf": OutfitPiece(
        trunk=[
            ball((0, 0.99, 0), (0.62, 0.21, 0.6)),
            box((0.12, 0.81, -0.27), (0.13, 0.32, 0.05), 0.85, (8, 0, 6)),
            box((0.137, 0.65, -0.292), (0.135, 0.05, 0.055), CREAM, (8, 0, 6)),
        ]
    ),
    "bow_tie": OutfitPiece(
        trunk=[
            cylinder((0.08, 0.94, -0.26), (0.16, 0.15, 0.07), 1.0, (0, 0, 90), pair=True, taper=0.2),
            ball((0, 0.94, -0.275), (0.07, 0.07, 0.07), 0.7),
        ]
    ),
    "cape": OutfitPiece(
        trunk=[
            box((0, 0.64, 0.33), (0.78, 0.76, 0.05), 1.0, (-14, 0, 0), taper=0.5),
            ball((0, 0.99, 0.02), (0.56, 0.14, 0.55)),
            ball((0, 0.97, -0.26), (0.08, 0.08, 0.05), GOLD),
        ]
    ),
    "wings": OutfitPiece(
        trunk=[
            ball((0.33, 0.98, 0.36), (0.62, 0.36, 0.05), 1.0, (0, -20, 32), pair=True),
            ball((0.25, 0.66, 0.34), (0.42, 0.26, 0.05), 0.75, (0, -20, -28), pair=True),
            ball((0.43, 1.04, 0.395), (0.16, 0.13, 0.08), CREAM, (0, -20, 32), pair=True),
        ]
    ),
    "tail": OutfitPiece(
        trunk=[
            ball((0, 0.58, 0.46), (0.27, 0.27, 0.56), 1.0, (-35, 0, 0)),
            ball((0, 0.73, 0.67), (0.18, 0.18, 0.24), CREAM, (-35, 0, 0)),
        ]
    ),
    "swim_ring": OutfitPiece(
        trunk=[
            *(
                ball(at, (0.38, 0.2, 0.2), CREAM if n % 2 else 1.0, (0, -45 * n, 0))
                for n, at in enumerate(_ring(8, 0.35, 0.52))
            ),
            ball((0, 0.69, -0.42), (0.18, 0.2, 0.18)),
            ball((0, 0.68, -0.53), (0.1, 0.04, 0.1), "#f2994a"),
            ball((0.055, 0.73, -0.485), (0.03, 0.03, 0.03), DARK, pair=True),
        ]
    ),
}

PIECES: Mapping[str, Mapping[str, OutfitPiece]] = {
    "body": dict.fromkeys(BUILDS, _HEAD),
    "face": {name: face._replace(mouth=[_OPEN_MOUTH]) for name, face in _FACES.items()},
    "hair": _HAIRS,
    "hat": _HATS,
    "top": _TOPS,
    "legs": _LEGS,
    "extra": _EXTRAS,
}
