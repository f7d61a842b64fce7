import pytest

from tests.worlds import fire_at, teleport


@pytest.fixture
async def ada(world):
    """She has a portal in the wall on the listener's right, which leads to the moon."""
    ada = await world.join("ada")
    await teleport(world, ada, "moon", 0, 20, 0)
    await fire_at(ada, 0, (0, 19.8, -3))
    await teleport(world, ada, "lab", 10, 0, 0)
    await fire_at(ada, 1, (20, 2, 0))
    return ada
