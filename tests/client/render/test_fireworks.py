import numpy as np

from warpgarden_client.render.fireworks import FIREWORK_SECONDS, sparks_of
from warpgarden_shared.gameplay.party import Firework

FIREWORK = Firework("moon", (0.0, 20.0, 0.0), 7)


def test_sparks_fly_over_the_ground_and_burn_out_and_with_reduced_motion_only_fade():
    for is_still in (False, True):
        early, late = (sparks_of(FIREWORK, age, is_still=is_still) for age in (2.5, 2.8))
        assert early[:, 1].min() > 20 and not np.allclose(early[:, 3:6], late[:, 3:6])
        assert np.array_equal(early[:, :3], late[:, :3]) == is_still
        assert len(sparks_of(FIREWORK, FIREWORK_SECONDS + 0.3, is_still=is_still)) == 0
