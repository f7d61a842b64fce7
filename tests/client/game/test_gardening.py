"""A garden as the window has it: prompts, looks, sounds and the balance."""

from tests.gardens import pass_days
from tests.scenes import CATALOGUE
from warpgarden_client.render.zone.item_states import ItemStates, runs_of
from warpgarden_client.session.world.gardens import CropLook
from warpgarden_client.sound.soundscape import Soundscape
from warpgarden_shared.zones.zone import Item


async def test_the_use_key_waters_and_then_harvests_with_sounds_and_the_balance_shows(player, world):
    me, soundscape = player.session, Soundscape()

    def sounds():
        return [it.name for it in soundscape.update(player.scene, 0, [], 0.03)[0]]

    await me.command("/visit moon")
    carrots = await me.place("carrots", (0, 20, -1.8))
    await player.shows("E  Water the carrots: ripe in 10 min")
    assert (player.scene.gardens, sounds()) == ({"moon": {carrots.id: (0, False, 0)}}, [])
    player.press("E")
    await player.shows("Carrots, watered: ripe in 10 min")
    player.frame()
    assert (player.scene.gardens["moon"][carrots.id], sounds()) == ((0, True, 1), ["water"])
    await pass_days(world, 0.6, me)
    await player.shows("E  Harvest the carrots: 25 coins")
    player.frame()
    sounds()
    player.press_pad("x")
    await player.shows("+25 coins · you have 10,000")
    assert sounds() == ["harvest"]


def test_every_crop_has_five_different_stages_and_wet_soil_unlike_dry():
    for kind in (it for it in CATALOGUE if it.is_crop):
        runs = list(runs_of(kind, [Item(1, kind.name, "moon", (0, 0, 0), (0, 0, 0, 1))]))
        states, seen = ItemStates(runs, frozenset()), set()
        for look in (CropLook(stage, is_wet) for stage in range(5) for is_wet in (False, True)):
            states.grow({1: look})
            shown = [piece for (piece, _), shows in zip(runs, states.shown, strict=True) if shows]
            assert len(shown) == 2
            seen.add(frozenset(part for piece in shown for part in piece.parts))
        assert len(seen) == 10, kind.name
