"""Whatever either end sends on a side connection is answered or refused, and any mesh gives a kind or a refusal."""

import asyncio
import zlib
from collections import Counter
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace

import msgpack
from websockets.exceptions import ConnectionClosed

from tests.figures import robot
from tests.fuzz.mutations import cases, deadline, fuzz, mutated
from tests.models import box_mesh, noisy_mesh
from tests.raw import errors, side
from warpgarden_client.render.meshes.prepared import prepared
from warpgarden_client.session.models import transfers
from warpgarden_shared.errors import Refused
from warpgarden_shared.models.fitting import fit_of
from warpgarden_shared.models.kinds import ModelSettings, kind_of, own_height
from warpgarden_shared.models.mesh import pack, unpack
from warpgarden_shared.protocol import codec

PACKED = pack(box_mesh())


def with_one_mutated(random, frames):
    at = random.randrange(len(frames))
    return [*frames[:at], mutated(random, frames[at], msgpack.packb(["mesh", 3, [None]])), *frames[at + 1 :]]


@deadline
async def test_the_server_takes_mutated_frames(world, caplog, monkeypatch):
    monkeypatch.setattr("warpgarden_server.models.uploads.SILENCE_SECONDS", 0.02)
    host, outcomes = await world.console(), Counter()
    asking, header = msgpack.packb([await host.upload_mesh(PACKED)]), msgpack.packb(["mesh", len(PACKED)])
    for _, random in cases(40):
        purpose, frames = random.choice((("download", [asking, asking]), ("upload", [header, PACKED])))
        async with side(world, await host.call("side_ticket", purpose)) as websocket:
            with suppress(ConnectionClosed, TimeoutError):
                for frame in (*with_one_mutated(random, frames), b"\xc1", b"\xc1"):
                    await websocket.send(frame)
                async with asyncio.timeout(0.1):
                    async for _ in websocket:
                        outcomes[purpose] += 1
    assert outcomes.keys() == {"download", "upload"} and not errors(caplog)
    assert len((await host.meshes.fetch(await host.upload_mesh(PACKED))).opaque) == 12


@deadline
def test_the_client_takes_mutated_frames():
    answers = [
        codec.encode(codec.Response(0, *it)) for it in ((None, len(PACKED)), (Refused("not_found", "No."), None))
    ]

    async def download(frames):
        async def send(*_):
            pass

        async def recv(decode):
            return frames.pop(0) if frames else b""

        @asynccontextmanager
        async def using():
            yield SimpleNamespace(send=send, recv=recv)

        try:
            await transfers.download(SimpleNamespace(using=using), "ab", send)
        except codec.Malformed:
            return "malformed"
        return "taken"

    with asyncio.Runner() as runner:
        outcomes = fuzz(lambda it: runner.run(download(with_one_mutated(it, [answers[0], PACKED, answers[1]]))), 500)
    assert outcomes.keys() == {"malformed", "taken"}


@deadline
def test_a_mutated_mesh_is_of_use_or_is_refused():
    plain = [zlib.decompress(pack(it)) for it in (noisy_mesh(2), robot())]

    def case(random):
        try:
            mesh = unpack(zlib.compress(mutated(random, random.choice(plain), random.choice(plain))))
            prepared(mesh)
            settings = ModelSettings("a", own_height(mesh, 1), behaviour=random.choice(("seat", "lamp")))
            kind_of("0" * 64, mesh, settings)
            fit_of(mesh, 0, random.choice(("hat", "body")))
        except Refused:
            return "refused"
        return "worn"

    assert fuzz(case, 60).keys() == {"refused", "worn"}
