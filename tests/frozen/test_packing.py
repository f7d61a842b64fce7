"""Protocol 2's packed bytes and fixed words, spelt out as the protocol's page gives them. These never grow."""

import pytest
from pyglm import glm

from warpgarden_shared.core.rows import apply_moves, pack_move, pack_player
from warpgarden_shared.gameplay import head_turns, outfits
from warpgarden_shared.gameplay.appearance import Look
from warpgarden_shared.geometry import ZERO, Pose, Quat, Vec, quat, turned, xyzw
from warpgarden_shared.movement.body import Body
from warpgarden_shared.protocol import invitation_link, requests, snapshot, voice
from warpgarden_shared.zones import terrain
from warpgarden_shared.zones.shape import Planet, Room

ROOM = Room(size=(20, 8, 32.767))  # so that a unit of position is a millimetre
PLAYER_ROW = bytes.fromhex("0102 e803 8403 30f8 40 07 d5")  # id 513 at (1000, 900, -2000), a quarter turn, step 7
PROP_ROW = bytes.fromhex("0102 e803 8403 30f8 5e17 bd2e 1b46 7a5d 07 2e")  # its rotation is (1, 2, 3, 4) / √30


def test_a_players_row():
    body = Body("lab", Vec(1, 0, -2), ZERO, Quat(), 90.0, True, warps=5)
    assert pack_player(513, body.state, 256 + 7, 2, True, ROOM.surface) == PLAYER_ROW
    (row,) = snapshot.unpack_players(PLAYER_ROW, ROOM)
    assert row._replace(pose=None) == snapshot.Row(513, None, 7, 5, 2, grounded=True, moving=False, carrying=True)
    assert [*row.pose.position, *xyzw(row.pose.rotation)] == pytest.approx([1, 0.9, -2, *xyzw(turned(90))])


def test_a_props_row():
    pose = Pose(Vec(1, 0.9, -2), glm.normalize(quat((1, 2, 3, 4))))
    assert snapshot.pack_prop(snapshot.Row(513, pose, 7, 3, 1, grounded=False, moving=True), ROOM) == PROP_ROW
    (row,) = snapshot.unpack_props(PROP_ROW, ROOM)
    assert row._replace(pose=None) == snapshot.Row(513, None, 7, 3, 1, grounded=False, moving=True)
    assert [*row.pose.position, *xyzw(row.pose.rotation)] == pytest.approx([1, 0.9, -2, *xyzw(pose.rotation)], abs=1e-4)


def test_a_planets_rows_reach_250_m_past_its_radius():
    (row,) = snapshot.unpack_players(PLAYER_ROW, Planet(radius=77.67))
    assert list(row.pose.position) == pytest.approx([10, 9, -20])


def test_a_move():
    move, after = bytes.fromhex("0102 1a80 eb7f 3380"), bytes.fromhex("0102 e903 8203 33f8 ab 0a d5")
    assert pack_move(PLAYER_ROW, after) == move and apply_moves(move, {513: PLAYER_ROW}) == after


def test_a_head():
    assert head_turns.PACKED.pack(513, *head_turns.HeadTurn(yaw=42, pitch=-6)) == bytes.fromhex("0102 2a fa")


def test_an_outfit():
    packed = bytes.fromhex("03 02 04 06 03 03 06 010203 040506 070809 0a0b0c 0d0e0f")
    outfit = outfits.unpacked(Look("#111111", "#222222"), packed)
    assert outfit.packed == packed and {
        slot: (outfit.piece(slot), outfit.colour(slot)) for slot in outfits.WARDROBE
    } == {
        "body": ("pear", "#222222"),
        "face": ("sleepy", "#010203"),
        "hair": ("bun", "#040506"),
        "hat": ("top_hat", "#070809"),
        "top": ("dungarees", "#111111"),
        "legs": ("wellies", "#0a0b0c"),
        "extra": ("cape", "#0d0e0f"),
    }


def test_a_corner_of_terrain_is_where_the_page_says():
    """A radius of 20 m has 2 by 2 patches to a face. Patch 14 is on -Y, the second along u and the first along v."""
    patch, at = bytearray(17 * 17 * 2), (4 * 17 + 8) * 2
    patch[at : at + 2] = (-819 << 3 | 4).to_bytes(2, "little", signed=True)
    planet = Planet(radius=20).changed(terrain=tuple(bytes(patch) if it == 14 else b"" for it in range(24)))
    u, v = (1.25**2 - 1) / 3, -(1.5**2 - 1) / 3
    assert planet.ground_altitude(Vec(v, -1, u)) == pytest.approx(-20 / 3 * 819 / 4095)
    corners = terrain.corners_of([bytes(patch)])
    assert terrain.SURFACES[terrain.surfaces_of(corners)[0, 4, 8]] == "stone"
    assert terrain.packed(terrain.levels_of(corners), terrain.surfaces_of(corners)) == [patch]


def test_the_words_of_a_handshake():
    assert (requests.VERSION, requests.SUBPROTOCOL, requests.TICKET_PREFIX) == (2, "warpgarden", "ticket.")
    assert requests.WORLD_ID_HEADER == "Warpgarden-World"
    assert invitation_link.TOKEN_HEADER == "Warpgarden-Invitation"
    assert invitation_link.GUEST_KEY_HEADER == "Warpgarden-Guest"


def test_the_names_by_which_two_machines_find_each_other():
    from warpgarden_network import discovery, endpoint  # here, since they are slow to import

    assert (endpoint.ALPN, discovery.SERVICE) == (b"warpgarden/1", "_warpgarden._tcp.local.")


def test_what_a_speaker_sends():
    assert (voice.SPEECH, voice.PARTY_OFF, voice.PARTY_ON, voice.END) == (b"\0", b"\1", b"\2", b"")
    assert (voice.SAMPLE_RATE, voice.FRAME_SAMPLES) == (48_000, 960)
