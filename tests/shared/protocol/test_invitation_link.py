import textwrap
from contextlib import suppress
from random import Random

import pytest

from tests.worlds import refused
from warpgarden_client import Refused
from warpgarden_shared.protocol.invitation_link import PREFIX, Link, Ticket, link_in

LINK = Link(
    Ticket(bytes(range(32)), ("203.0.113.9:40123", "[2001:db8::7]:7470"), "https://relay.example./", True),
    b"0123456789",
)
TEXT = str(LINK)
STORED = (
    "warpgarden://join/165stccuaabaibqibiga4eascqlbqgq4dyqcejbgfavcylrqgi2dmob2hq7gaytemzugu3doobzslcansy"
    "aoeezzo6eciqacdnyaaaaaaaaaaaaaaaaaadr2lvxnb2hi4dthixs64tfnrqxsltfpbqw24dmmuxc7qzdjvjzq"
)


def test_a_link_is_one_plain_word_and_its_form_stays():
    assert TEXT.removeprefix(PREFIX).isalnum()
    assert link_in(STORED) == LINK and TEXT == STORED


@pytest.mark.parametrize(
    "pasted",
    [
        *(f"{a}{TEXT}{b}" for a, b in ['""', "''", "<>", "“”", "«»", "``", "()", "**", "__", ("\r\n  ", " \r\n")]),
        f"{TEXT}/",  # as Windows hands it over
        TEXT.upper(),
        f"[21:04] ada: come over! {TEXT}. See you there",
        f"{TEXT}\nsee you",
        f"Come and play Warpgarden: {TEXT}",
        f"{TEXT} is my world in Warpgarden: come!",
        f"{TEXT[:60]}{TEXT}",
        f"{LINK._replace(token=b'an old one')}\nsorry, take this: {TEXT}",
        f"[{TEXT}]({TEXT})",
        "\r\n".join(textwrap.wrap(TEXT, 72)),
        "\n".join(f"> {line}" for line in textwrap.wrap(TEXT, 14)),
        "\u200b".join(textwrap.wrap(TEXT, 30)),
    ],
)
def test_a_link_is_found_in_what_a_chat_makes_of_it(pasted):
    assert link_in(pasted) == LINK


@pytest.mark.parametrize("after", ["", "…", "...", '"', "\nsee you"])
def test_a_link_that_ends_early_is_said_to_be_cut_off(after):
    for length in range(len("warpgarden:"), len(TEXT) - len("seeyou")):
        with refused("invalid", "cut off"):
            link_in(TEXT[:length] + after)
    with refused("invalid", "cut off"):
        link_in(TEXT[:-1])


def test_the_games_name_beside_a_link_does_not_change_what_is_wrong_with_it():
    with refused("invalid", "cut off"):
        link_in(f"Warpgarden: {TEXT[:60]}")


def test_a_link_that_starts_late_is_said_to_be_cut_off():
    for start in range(1, len(TEXT) - 48):
        with refused("invalid", "cut off"):
            link_in(TEXT[start:])


def test_any_one_wrong_character_is_said_to_be_mistyped():
    for at, right in enumerate(TEXT):
        for wrong in {"a", "q", "7", "0", "é"} - {right}:
            with refused("invalid", "mistyped"):
                link_in(TEXT[:at] + wrong + TEXT[at + 1 :])


@pytest.mark.parametrize("text", ["", "garden.example", "warpgarden:7470", f"wss://garden/{'a' * 60}"])
def test_an_address_is_no_link(text):
    assert link_in(text) is None


def test_no_text_gives_another_link_or_anything_but_a_refusal():
    random = Random(1)
    for _ in range(3000):
        start = random.randrange(len(TEXT))
        noise = "".join(random.choices("az27019/: \n>ß٣İ", k=random.randrange(4)))
        with suppress(Refused):
            assert link_in(TEXT[:start] + noise + TEXT[start + random.randrange(4) :]) in (None, LINK)
