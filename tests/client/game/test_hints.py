from tests.worlds import fire_at
from warpgarden_client.game.hints import HINTS, Hints
from warpgarden_client.settings.settings import Preferences, read_settings


async def test_each_hint_goes_once_it_is_done_and_stays_gone(world):
    ada = await world.join("ada")
    hints = Hints(ada, Preferences(read_settings()))
    assert "W A S D" in hints.text(0)
    await ada.walk(0.2)
    seen = [hints.text(2), hints.text(0)][1:]
    await fire_at(ada, 1, (20, 2, 0))
    await fire_at(ada, 0, (0, 2, -20))
    for deed in (ada.call("ping"), ada.walk(1.6, run=True), ada.command("/home"), ada.place("chair", (2, 0, 2))):
        await deed
        seen += [hints.text(0), hints.text(0)][1:]
    await ada.command("/save snug")
    seen += [hints.text(0), hints.text(0)][1:]
    await ada.command("/visit ada")
    seen += [hints.text(0), hints.text(0, has_sculpted=True), hints.text(0)][1:]
    await ada.command("/visit moon")
    await ada.use((await ada.place("carrots", (0, 20, -2))).id)
    hints.text(0)
    assert [text.split()[0] for text in seen] == [f"{number}/9" for number in range(2, 10)]
    assert read_settings().hints_done == tuple(HINTS) and Hints(ada, Preferences(read_settings())).text(0) == ""
