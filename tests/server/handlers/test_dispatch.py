import pytest

from warpgarden_server.handlers.dispatch import Dispatcher, handles
from warpgarden_shared.protocol.requests import METHODS, NOTIFYING, Say


async def test_every_declared_request_has_a_handler(world):
    assert set(world.server.dispatcher.handlers) == {method.params for method in METHODS.values()} - set(NOTIFYING)


def test_a_request_cannot_have_two_handlers():
    class Twice:
        @handles(Say)
        async def first(self, player, request): ...

        @handles(Say)
        async def second(self, player, request): ...

    with pytest.raises(TypeError, match="Say has two handlers"):
        Dispatcher([Twice()], None, None, None)
