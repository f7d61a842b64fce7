"""Meshes on their way up to a real server, and down again."""

import asyncio
import os

import pytest

from tests.model_files import zipped
from tests.models import box_mesh, noisy_mesh
from tests.worlds import refused, until
from warpgarden_client import Disconnected
from warpgarden_client.session.models import meshes
from warpgarden_client.session.models.mesh_cache import MeshCache
from warpgarden_shared.models.mesh import hash_of, pack
from warpgarden_shared.protocol.transfer import Window


async def stored(world, *some):
    return [await world.server.model_files.add_draft(pack(it), "ada") for it in some]


async def test_an_upload_reaches_a_friend_whose_second_join_fetches_nothing(world, saves):
    console, shares, packed = await world.console(), [], pack(noisy_mesh(300))
    with refused("invalid", "damaged"):
        await console.upload_mesh(packed[:100])
    hash = await console.upload_mesh(packed, shares.append)
    assert hash == hash_of(packed) and len(shares) > 3 and shares == sorted(shares) and shares[-1] == 1
    bob = await world.join("bob")
    assert await asyncio.to_thread(bob.meshes.get, hash) is None
    assert pack(await until(lambda: bob.meshes.get(hash))) == packed and bob.meshes.downloads == 1

    again = await world.join("bob")
    assert pack(await again.meshes.fetch(hash)) == packed
    assert again.meshes.downloads == 0
    await until(lambda: [it.purpose for server in world.servers for it in server.sides._open] == ["upload"])

    (saves / "meshes" / hash).write_bytes(packed[:-1])
    assert pack(await (await world.join("eve")).meshes.fetch(hash)) == packed
    assert (saves / "meshes" / hash).read_bytes() == packed


async def test_an_admin_s_model_is_imported_and_a_player_s_is_refused(world):
    ada, bundle = await world.join("ada"), zipped({"a.obj": "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3"})
    with refused("forbidden"):
        await ada.upload_model(bundle)
    await world.order("/op ada")
    draft = await ada.upload_model(bundle)
    assert (draft.metres, draft.triangles) == (2, 1)
    ada.meshes.get(draft.hash)
    assert await ada.meshes.settle() and not await ada.meshes.settle()
    assert ada.meshes.get(draft.hash).vertices["position"][:, 1].max() == 0.5


async def test_a_cancelled_upload_leaves_nothing_and_the_next_works(world):
    console, packed = await world.console(), pack(noisy_mesh(300))
    task = asyncio.create_task(console.upload_mesh(packed, lambda share: task.cancel()))
    with pytest.raises(asyncio.CancelledError):
        await task
    assert await console.upload_mesh(pack(box_mesh())) == hash_of(pack(box_mesh()))
    assert await world.server.model_files.size(hash_of(packed)) is None


async def test_a_download_comes_through_a_cut_of_the_game_s_connection(world):
    ada, (hash,) = await world.join("ada"), await stored(world, noisy_mesh(300))
    fetching, first = asyncio.create_task(ada.meshes.fetch(hash)), ada.welcome
    await until(lambda: world.server.sides._open)
    ada._server._connection.websocket.transport.abort()
    assert hash_of(pack(await fetching)) == hash
    await until(lambda: ada.welcome is not first and not ada.interrupted)
    (other,) = await stored(world, box_mesh())
    assert len((await ada.meshes.fetch(other)).opaque) == 12
    await world.order("/kick ada")
    await until(lambda: ada.ended)
    with pytest.raises(Disconnected, match="kicked"):
        await ada.meshes.fetch("0" * 64)


async def test_what_is_missing_damaged_or_swapped_is_refused_and_not_asked_for_at_once_again(world, saves):
    ada, files = await world.join("ada"), world.server.model_files
    damaged, (swapped, good) = await files.add_draft(b"junk", "ada"), await stored(world, noisy_mesh(), box_mesh())
    files._store._database.write(
        "UPDATE mesh_pieces SET data = ? WHERE hash = ?", bytes(await files.size(swapped)), swapped
    )
    wrong = {"0" * 64: "does not have", damaged: "damaged", swapped: "another model", "../secrets": "64 hex"}
    *failures, _ = await asyncio.gather(*map(ada.meshes.fetch, [*wrong, good]), return_exceptions=True)
    assert all(words in failure.message for words, failure in zip(wrong.values(), failures, strict=True))
    assert [it.name for it in (saves / "meshes").iterdir()] == [good]
    assert not any(map(ada.meshes.get, wrong)) and not ada.meshes._asked


async def test_memory_is_bounded_and_a_mesh_in_use_keeps_its_place(world, monkeypatch):
    monkeypatch.setattr(meshes, "MAX_MEMORY_BYTES", 40_000)  # room for two
    ada, hashes = await world.join("ada"), await stored(world, *(noisy_mesh(64, seed) for seed in range(3)))
    await asyncio.gather(*map(ada.meshes.fetch, hashes))
    assert [bool(ada.meshes.get(it)) for it in hashes[::-1]] == [False, True, True]
    monkeypatch.setattr(meshes, "IN_USE_SECONDS", -1)
    await ada.meshes.fetch(hashes[2])
    assert set(ada.meshes._held) == {hashes[0], hashes[2]} and ada.meshes.downloads == 3


def test_the_disk_s_cache_drops_what_was_used_longest_ago_whichever_client_used_it(tmp_path):
    ours, theirs = (MeshCache(tmp_path, 35_000) for _ in range(2))
    files = {hash_of(it): it for it in (bytes([number]) * 10_000 for number in range(4))}
    first, _, third, fourth = files
    for age, hash in enumerate(list(files)[:3]):
        ours.write(hash, files[hash])
        os.utime(tmp_path / hash, (age, age))
    assert theirs.read(first) == files[first]
    ours.write(fourth, files[fourth])
    assert {it.name for it in tmp_path.iterdir()} == {first, third, fourth}


@pytest.mark.parametrize(("rate", "round_trip"), [(30_000, 0.02), (250_000, 0.05), (2_000_000, 0.2)])
def test_the_window_fills_a_line_and_keeps_its_queue_short(rate, round_trip):
    window, now, free_at, under_way, waits, total = Window(), 0.0, 0.0, [], [], 0
    while now < 30:
        while window.has_room:
            size = window.chunk_bytes
            waits.append(max(free_at - now, 0) if now > 2 else 0)
            free_at = max(free_at, now) + size / rate
            under_way.append((free_at + round_trip, now, size, window.sent(size)))
        now, sent_at, size, was_test = under_way.pop(0)
        window.arrived(size, now - sent_at, was_test)
        total += size
    assert total > 0.8 * 30 * rate and max(waits) < 0.15 + round_trip / 2
