from tests.scenes import planet, room, with_item
from tests.shared.building.test_fill import dragged, storey
from warpgarden_client.render.zone.foundations import foundations


def stonework(zone):
    kinds = [(kind, [it for it in zone.items.values() if it.kind == kind.name]) for kind in zone.catalogue]
    return [(kind, item) for kind, items in foundations(zone.shape, kinds) for item in items]


def test_a_foundation_reaches_the_ground_under_every_floor_of_the_lowest_storey():
    zone, at = storey(planet(10), (0, 0, 10), (3.5, -5.4, 7.7))
    lowest = {id for id, item in zone.items.items() if item.kind == "floor"}
    zone, upper = dragged(zone, "floor", at(-2, 0.2, -3), at(2, 0.2, 3))
    assert len(upper) == 12 and {item.id for _, item in stonework(zone)} == lowest
    for kind, item in stonework(zone):
        heights = sorted(zone.shape.height(corner) for corner in kind.bounds(item.pose).corners())
        assert heights[3] < 0 < heights[4] + 0.01


def test_a_floor_in_a_room_or_in_the_air_has_none_and_one_that_can_be_walked_under_has_piers():
    assert stonework(storey(room(), (5, 0, 5), (9, 0, 9))[0]) == []
    assert stonework(with_item(planet(), "floor", (0, 0, 25))) == []
    zone = planet(10)
    for x in range(0, 10, 2):
        zone = with_item(zone, "floor", (x, 10, 0), (0, 0, 0, 1))
    by_place = {item.position[0]: kind.name.split()[0] for kind, item in stonework(zone)}
    assert by_place == {0: "foundation", 2: "foundation", 4: "foundation", 6: "foundation", 8: "piers"}
