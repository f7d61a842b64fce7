import pytest

from warpgarden_client.ui.building.kind_search import search
from warpgarden_shared.zones.catalogue import PLACEHOLDER

KINDS = [
    PLACEHOLDER.model_copy(update=dict(zip(("name", "category"), it.split(), strict=True)))
    for it in (
        *("lamp outdoors", "floor_lamp furniture", "trapdoor building", "barn_door building", "doorway building"),
        *("door mechanisms", "floor building", "bench outdoors", "wall house", "house_wall house"),
    )
]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("door", "door doorway barn_door trapdoor"),
        (" LAMP", "lamp floor_lamp"),
        ("floor_la", "floor_lamp"),
        ("floor build", "floor"),
        ("outd", "lamp bench"),
        ("b", "bench barn_door trapdoor doorway floor"),
        ("bnech", "bench"),
        ("Wall", "house_wall wall"),
        ("piano", ""),
    ],
)
def test_the_best_match_comes_first(typed, found):
    assert [kind.name for kind in search(KINDS, typed)] == found.split()
