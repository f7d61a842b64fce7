import numpy as np
import pytest

from tests.client.pictures import looking
from tests.client.skies import MOON, NIGHT, avatar, under
from tests.scenes import with_item
from warpgarden_shared.zones.climate import Sky

DOWNWARD = looking("moon", (0, 27, 0.1), (0, 20, 0))


@pytest.mark.parametrize("quality", ["low", "high"])
def test_items_and_players_cast_shadows_and_lamps_light_the_night(make_draw, quality):
    draw, evening = make_draw(quality=quality), Sky(0.76)
    bare = draw(under(evening, DOWNWARD))
    for scene in (
        under(evening, DOWNWARD, with_item(MOON, "pillar", (0, 20, 0))),
        under(evening, DOWNWARD, avatars=(avatar(),)),
    ):
        rows, columns = np.nonzero((bare - draw(scene)).mean(axis=2) > 14)
        assert (np.hypot(rows - 54, columns - 96) > 20).sum() > 40  # well beyond itself and the blob shadow at its foot

    lamp = with_item(MOON, "lamp", (-3, 19.77, 0))
    gain = [(draw(under(sky, DOWNWARD, lamp)) - draw(under(sky, DOWNWARD))).mean(axis=2) for sky in (NIGHT, Sky())]
    assert np.median(gain[0][30:80, 30:80]) > 25 > 3 > np.median(gain[0][:, 170:])
    assert np.median(gain[1][30:80, 30:80]) == 0
    assert draw(under(NIGHT, DOWNWARD))[..., 1].mean() > 60  # playable with no lamp at all
