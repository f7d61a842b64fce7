import pytest

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.mail import Letter, displaced_letter, displaced_note
from warpgarden_shared.gameplay.news import listed


def written(names, read=()):
    return [Letter(name, "hi", id, 0, id in read) for id, name in enumerate(names)]


def test_a_full_mailbox_gives_up_a_read_letter_first_and_then_one_of_whoever_has_most():
    names = ["friend"] + [f"pest{it % 11}" for it in range(98)] + ["pest5"]
    assert displaced_letter(written(names[:99]), "new", "ada") is None
    assert displaced_letter(written(names, read={0, 40}), "new", "ada").id == 40
    assert displaced_letter(written(names), "new", "ada").id == 6  # the oldest of pest5's ten
    for letters, sender, why in [
        (written(names), "pest5", "10 unread letters from you"),
        (written(names), "pest1", "full"),
        (written(map(str, range(100))), "new", "full"),
    ]:
        with pytest.raises(Refused, match=why):
            displaced_letter(letters, sender, "ada")


def test_one_writer_pushes_at_most_one_note_of_others_out_of_a_full_book():
    assert displaced_note(written("abb"), "b") is None
    assert displaced_note(written("abbb"), "b").id == 1
    assert displaced_note(written(map(str, range(100))), "b").id == 0
    assert displaced_note(written([*map(str, range(99)), "b"]), "b").id == 99


def test_a_long_list_of_names_is_cut_short():
    assert [listed(list(it)) for it in ("a", "ab", "abcdefg")] == ["a", "a and b", "a, b, c, d and 3 others"]
