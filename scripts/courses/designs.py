"""The eight courses, their hall, and the entrance that leads there. In a room, a course runs from +Z to -Z.

A running jump clears over 10 m and gets onto a ledge of about 1.5 m, and a bare wall, floor or ceiling takes portals.
So each finish is on a balcony, with dark panels around it where they are needed, or else behind a door.
"""

from collections.abc import Callable

from warpgarden_server.courses.built_in import COURSES, GATE_TINT
from warpgarden_shared.gameplay.courses import BUILT_IN_PREFIX
from warpgarden_shared.zones.shape import Planet

from .pieces import PANEL, balcony, line, pairs, pave, railings, room, room_for_lining, start, summerhouse
from .site import Site

CORAL, HONEY, LEAF, SKY, LILAC, ROSE = "#ef6f61", "#f2b84b", "#7cc47f", "#56aee8", "#a98be0", "#f2879b"
INDIGO, TEAL, PLUM, MOSS = "#4d5a8c", "#3d7078", "#6b4d7a", "#4a6e55"  # deep, so that a dark panel still looks dark


def portal() -> Site:
    site = room(12, 8, 24)
    with site.at(0, 7):
        start(site, "The left and the right mouse button each fire a portal. Walk into one to come out of the other.")
    top = balcony(site, -10)
    site.put("panel", -6, -1, y=2)
    site.put("panel", 0, -12, y=top + 2)
    with site.at(0, -10, y=top):
        site.put("finish", 0, 0.9)
        site.put("scoreboard", 3.8, -1.4, 180)
        site.put("floor_lamp", -3, -1.3)
        site.put("potted_plant", -4.8, -1.2)
        railings(site, 1.9)
    for z in (3.5, 0.5, -2.5):
        site.put("rug", 0, z, 90, tint=SKY)
    site.put("bench", 5.4, -1.5, 90)
    site.put("birch", 4.8, -4.5)
    pairs(site, "lamp", 5.3, [9])
    pairs(site, "potted_plant", 5.3, [7.5])
    pairs(site, "bush", 2, [-11])
    pairs(site, "flowers", 4, [-9], ROSE)
    return site


def cube() -> Site:
    site = room(16, 7, 28)
    with site.at(0, 9):
        start(site, "A plate is on while something rests on it. E picks a cube up, and puts it down again.")
    with site.at(0, -10, 180):
        door = summerhouse(site, CORAL)
    site.put("dispenser", -6, 3, -110)
    # So far from the door that nobody gets there before it shuts.
    plate = site.put("plate", -2.5, 0.5)
    site.wire(plate, door, site.put("chime", 2.2, -8.2, 180, note="G"), *pairs(site, "lamp", 3.8, [-8.4]))
    for z in (-7.8, -5.8, -3.8, -1.8):
        site.put("path", 0, z)
    pairs(site, "cherry_tree", 6, [-11])
    pairs(site, "flowers", 1.8, [-6.5, -4.5], HONEY)
    pairs(site, "bush", 6.8, [-6.5, 11])
    site.put("bench", 7.2, -1, 90)
    site.put("sunflower", 7.2, -3, 120)
    return site


def dark() -> Site:
    site = room_for_lining(8, 28)
    pave(site, "### ### ### ... ... ... ...", INDIGO)
    line(site, beyond=-2, light=[(0, 8, -12)], tint=INDIGO)
    with site.at(0, 9):
        start(site, "A dark panel takes no portal. Look all around for somewhere that does.")
    with site.at(0, -12, y=balcony(site, -12)):
        site.put("finish", 3.8, 0.4)
        site.put("scoreboard", 3.8, -1.6, 180)
        site.put("armchair", -4.4, -1.1, 200, tint=HONEY)
        site.put("floor_lamp", -3, -1.4)
        railings(site, 1.9, (-5, -3, -1, 1, 3, 5))
    site.put("panel", -6 - PANEL, 2, y=2)
    site.put("campfire", 0, -6)
    for side in (-1, 1):
        site.put("log", side * 2.2, -6, side * 90)
    pairs(site, "mushroom", 5, [-9, -4])
    pairs(site, "lamp", 5.3, [11])
    pairs(site, "potted_plant", 5.3, [9.5])
    return site


def fling() -> Site:
    """Whoever walks off the tower falls onto the nearer light panel, and keeps their walking speed for the balcony."""
    site = room_for_lining(16, 32)
    pave(site, "### ~~~ ~o~ ~#~ ~#~ ~o~ ~~~ ###", TEAL)
    line(site, tint=TEAL)
    with site.at(0, 14, y=balcony(site, 14, pillars=3)):
        site.put("start", 0, 0.9)
        text = "As fast as you fall into a portal, you fly out of the other. If you miss, the lava sends you back."
        site.put("sign", 2.4, -1.6, 168, text=text)
        site.put("lamp", -5.3, 1.3)
        site.put("potted_plant", -4.2, 1.3)
        railings(site, -1.9, (-4, -2))
    with site.at(0, -14, y=balcony(site, -14)):
        site.put("finish", 0, 0)
        site.put("scoreboard", 0, -1.7, 180)
        pairs(site, "palm", 4.4, [-0.4])
        pairs(site, "lamp", 2.2, [-1.5])
        pairs(site, "flowers", 5.3, [1.4], ROSE)
    pairs(site, "flowers", 1.5, [-1.5, 1.5], HONEY)
    return site


def launch() -> Site:
    """Each pad throws at about a running speed, so that no key which is held spoils the flight."""
    site = room_for_lining(12, 56)
    pave(site, "### ### ~~~ ~~~ ~~~ ~~~ ... ... ~~~ ~~~ ~~~ ~~~ ... ...", PLUM)
    line(site, beyond=-4, tint=PLUM)
    with site.at(0, 25.5):
        start(site, "A launch pad throws you, and whatever you carry. The one on the island is asleep.")
    site.put("dispenser", -3.6, 22, -130)
    site.put("launch_pad", 0, 21.2, speed=21, angle=45)
    second = site.put("launch_pad", 0, -3, speed=23, angle=55)
    site.wire(site.put("plate", -3.4, -1), second, *pairs(site, "lamp", 1.8, [-3.5]))
    site.put("signpost", 3, -2.4, 150, text="Left something behind? The lava sends you back.")
    balcony(site, -22)
    with site.at(0, -24, y=balcony(site, -26)):
        site.put("finish", 0, -1)
        site.put("scoreboard", 0, -3.6, 180)
        pairs(site, "cherry_tree", 4.4, [-2.2])
        pairs(site, "lamp", 2.4, [-3.4])
        pairs(site, "flowers", 5, [3, 1.5], HONEY)
    pairs(site, "palm", 4.4, [2.6])
    pairs(site, "potted_plant", 5.4, [26.5])
    return site


def peek() -> Site:
    """The bridge's light panel faces the far wall, where there is nowhere to stand."""
    site = room_for_lining(9, 36)
    pave(site, "~~~ ~~~ ~~~ ~~~ ### ~~~ ~~~ ### ###", MOSS)
    line(site, light=[(0, 2.5, -18)], tint=MOSS)
    with site.at(1.2, 15):
        start(
            site, "A shot goes through a portal, just as you do. The finish is on the bridge. What is behind its wall?"
        )
    site.put("wall", -3.9, 10.4)
    site.put("panel", -3.9, 10.6, y=PANEL + 2)
    with site.at(0, -1, y=balcony(site, -1)):
        site.put("wall", 0, 1.7)
        site.put("dark_panel", 0, 1.9, y=2, tint=MOSS)
        site.put("panel", 0, 1.5, y=2)
        site.put("finish", 0, -0.9)
        site.put("scoreboard", 4.4, -0.8, 130)
        site.put("birch", -4.6, 0)
        pairs(site, "lamp", 2.6, [1.2])
        railings(site, 1.9)
    pairs(site, "bush", 5.2, [1.2])
    pairs(site, "flowers", 3.8, [1.4], LILAC)
    pairs(site, "lamp", 5.3, [17])
    return site


def planet() -> Site:
    """A path leads right round, past three levers, to the door of the house that the start has its back to."""
    site = Site(Planet(radius=12))
    start(site, "Straight on is the way home. The door of the house behind you wants all three levers.")
    with site.at(0, -66, 180):
        door = summerhouse(site, LILAC, needs="all")
    levers = [site.put("lever", -1.9, -14, 180)]
    with site.at(-4.2, -36), site.at(0, 0, y=balcony(site, 0, [0])):
        site.put("wall", 0, -1.75)
        levers.append(site.put("lever", 0, 0))
    site.put("wall", 3.6, -31)
    site.put("signpost", -1.9, -28, 190, text="The second lever has the best view.")
    levers.append(site.put("lever", 1.9, -51, 180))
    chimes = ((-2.9, -14.5, "C"), (-2, -39.5, "E"), (2.9, -51.5, "G"))
    for number, (lever, (x, z, note)) in enumerate(zip(levers, chimes, strict=True)):
        # A lamp by the door tells which lever is still to be pulled, and a chime by the lever that it has been.
        chime = site.put("chime", x, z, 180, note=note)
        site.wire(lever, door, chime, site.put("lamp", -1.8, -59.5 - 1.5 * number))
    for step in range(1, 30):
        site.put("path", 0, -0.3 - 2.14 * step)
    trees, small = ("tree", "birch", "cherry_tree", "pine"), ("flowers", "bush", "sunflower", "mushroom", "flowers")
    for number, z in enumerate((-8, -13, -19, -23, -44, -48, -55, -59)):
        side = 1 if number % 2 else -1
        site.put(trees[number % len(trees)], side * 6.5, z, 40 * number)
        site.put(small[number % len(small)], -side * 2.4, z + 1.5, 160)
    for x, z in ((13, -5), (-13, -62), (12, -38), (-14, -25)):
        site.put("tree", x, z)
    for x, z in ((4.2, -66.5), (-4.2, -66.5), (4.2, -69), (-4.2, -69), (2, -70.2), (0, -70.2), (-2, -70.2)):
        site.put("bush", x, z)
    return site


def together() -> Site:
    """There is no cube, so each holds the door for the other."""
    site = room(20, 8, 28)
    with site.at(2, 9):
        start(site, "This one takes two, and both must finish. Either plate holds the door, and there is no cube.")
    with site.at(3, -10, 180):
        door = summerhouse(site, SKY)
        indoors = site.put("plate", 2, 1)
    with site.at(-8, -4, y=balcony(site, -4, [-8])):
        outdoors = site.put("plate", 0.6, 0)
        site.put("signpost", 1.3, -1.5, 210, text="A plate is up here.")
        site.put("panel", -2, 0, y=2)
    site.put("panel", -10, 1, y=2)
    lamps = [site.put("lamp", x, -8.4) for x in (-0.8, 6.8)]
    for plate in (indoors, outdoors):
        site.wire(plate, door, *lamps)
    for z in (-7.8, -5.8, -3.8):
        site.put("path", 3, z)
    with site.at(3, 0):
        pairs(site, "flowers", 1.8, [-6.5, -4.5], CORAL)
    with site.at(7.6, -1):
        site.put("table", 0, 0, 90)
        site.put("teapot", 0, 0, y=1)
        site.put("chair", 0, -1.3, 180, tint=CORAL)
        site.put("chair", 0, 1.3, tint=SKY)
    site.put("tree", -3.5, -11.5)
    site.put("birch", 8.4, -12)
    pairs(site, "bush", 8.8, [11])
    return site


BLURBS = {
    "portal": "Start here.",
    "cube": "A cube, a plate and a door.",
    "dark": "Not every wall will have you.",
    "fling": "What falls in, flies out.",
    "launch": "Two pads and a parcel.",
    "peek": "Aim where you cannot stand.",
    "planet": "A short walk round the world.",
    "together": "For two. In Courses, choose Play with…",
}


def hall() -> Site:
    """The stations run clockwise from the gate: up the left wall, and back down the right."""
    site = room(18, 6, 28)
    site.put("gate", 0, 13.7, tint=GATE_TINT)
    text = "Eight courses, in order from your left. Press E at a course's scoreboard to play it."
    site.put("sign", 3.2, 5.5, 160, text=text)
    tints = (SKY, CORAL, INDIGO, TEAL, PLUM, LEAF, LILAC, HONEY)
    for number, ((name, title), tint) in enumerate(zip(COURSES.items(), tints, strict=True)):
        side, row = (-1, number) if number < 4 else (1, 7 - number)
        with site.at(side * 8.6, 8.5 - 6.2 * row, side * 90):
            site.put("sign", 1.3, 0, text=f"{number + 1}. {title}. {BLURBS[name]}")
            site.put("scoreboard", -1.3, 0, course=BUILT_IN_PREFIX + name)
            site.put("rug", -1.3, -1.3, tint=tint)
            site.put("potted_plant" if row % 2 else "floor_lamp", 3.15, -0.1)
    for z in (11.5, 9.5, 7.5, 5.5, 3.5, 1.5, -0.5, -2.5):
        site.put("path", 0, z)
    site.put("fountain", 0, -5.5)
    for side in (-1, 1):
        site.put("bench", side * 3, -5.5, side * 90)
    pairs(site, "flowers", 1.6, [4, 1, -2], ROSE)
    pairs(site, "cherry_tree", 3, [-11.5])
    pairs(site, "lamp", 2.4, [12.8])
    return site


def entrance() -> Site:
    """What is stamped near the point of arrival."""
    site = room(12, 6, 12)
    site.put("gate", 0, 4, tint=GATE_TINT)
    site.put("sign", -3, 4, text="Courses. Eight puzzles with portals lie through this gate.")
    return site


DESIGNS: dict[str, Callable[[], Site]] = {
    design.__name__: design for design in (portal, cube, dark, fling, launch, peek, planet, together, hall, entrance)
}
