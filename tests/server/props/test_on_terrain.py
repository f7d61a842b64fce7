from random import Random

from tests.hills import anywhere, shaped, zone_of
from warpgarden_server.props.physics import Physics
from warpgarden_shared.gameplay.props import starting_state
from warpgarden_shared.geometry import UP


def test_cubes_come_to_rest_wherever_they_land_on_the_terrains_ridges():
    planet, random = shaped((-UP, "raise", 3, 1), radius=20.0), Random(1)
    physics, awake = Physics(zone_of(planet)), range(30)
    for prop in awake:
        physics.add(prop, "cube", starting_state(planet, planet.ground(anywhere(random)) * 1.02))
    for _ in range(8 * 60):
        physics.step(awake)
        awake = physics.awake()
    assert not awake
    assert all(0.28 < planet.height(physics.state(it).pose.position) < 0.4 for it in range(30))
