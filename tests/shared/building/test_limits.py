from dataclasses import replace

import pytest

from tests.scenes import UPRIGHT, applied, room
from tests.worlds import refused, spread
from warpgarden_shared.building.limits import check_density, check_limits
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.zones.zone import Edit, Item

HALL = room((200, 10, 200))


def adding(count, owner, kind="candle", at=None):
    return Edit(added=tuple(Item(0, kind, "lab", at or point, UPRIGHT, owner) for point in spread(count)))


@pytest.mark.parametrize(("kind", "shares"), [("candle", [5000, 2500, 1250]), ("gate", [32, 16, 8])])
def test_each_player_may_fill_half_of_what_the_others_have_left(kind, shares):
    zone = HALL
    for name, share in zip(("ada", "bob", "eve"), shares, strict=True):
        with refused("limit", f"Your share of lab is {share:,}"):
            check_limits(zone, Builder(name, False), adding(share + 1, name, kind))
        check_limits(zone, Builder(name, False), edit := adding(share, name, kind))
        zone = applied(zone, edit)


def test_a_share_binds_a_trusted_friend_but_neither_the_owner_nor_an_admin():
    home = replace(HALL, builders=("ada", "bob"))
    check_limits(home, Builder("ada", False), adding(10_000, "ada"))
    check_limits(home, Builder("eve", True), adding(10_000, "eve"))
    with refused("limit", "share"):
        check_limits(home, Builder("bob", False), adding(5001, "bob"))


def test_whoever_is_over_their_share_may_still_change_and_remove_their_items():
    zone = applied(HALL, adding(6000, "ada"))
    check_limits(zone, Builder("ada", False), Edit((1, 2), (zone.items[1]._replace(tint="#000000"),)))


def test_a_heap_may_shrink_or_be_painted_but_not_grow():
    heap = applied(HALL, adding(1000, "ada", at=(9, 0, 9)))
    check_density(heap, HALL)
    stored = applied(heap, adding(500, "ada", at=(9, 0, 9)))
    with refused("limit", "too crowded"):
        check_density(stored, heap)
    check_density(stored.edited(Edit((1, 2), (stored.items[1],))), stored)
    check_density(applied(stored, adding(1, "bob", at=(-9, 0, 9))), stored)
