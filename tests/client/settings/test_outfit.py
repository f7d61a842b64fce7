from warpgarden_client.settings.settings import Preferences, Settings, read_settings
from warpgarden_shared.gameplay.outfits import WARDROBE, outfit_of


def test_newcomers_differ_in_their_pieces():
    names = ("ada", "bob", "cy", "dee", "eve", "mira", *(f"bot{it}" for it in range(50)))
    assert len({Settings().outfit_for(it)[: len(WARDROBE)] for it in names}) == len(names)


def test_two_colours_alone_give_the_hooded_gardener():
    outfit = Settings(clothes="#112233", skin="#445566").outfit_for("ada")
    assert outfit[:7] == ("round", "bright", "fringe", "hood", "coat", "trousers", "backpack")
    assert (outfit.hat_colour, outfit.top_colour, outfit.body_colour) == ("#112233", "#112233", "#445566")


def test_an_outfit_is_kept_whatever_the_name_and_an_unknown_piece_falls_back(saves):
    preferences = Preferences(Settings())
    preferences.wear(outfit_of("ada"))
    preferences.change(minimap=False)
    assert read_settings().outfit_for("bob") == outfit_of("ada")
    outfit = Settings(outfit={"hat": "jetpack", "top": " T-shirt"}).outfit_for("ada")
    assert (outfit.hat, outfit.top) == ("hood", "t_shirt")
