import pytest

from warpgarden_client.ui.completion import Vocabulary, suggestions


@pytest.mark.parametrize(
    ("typed", "lines"),
    [
        ("hello", []),
        ("/v", ["/visit "]),
        ("/W", ["/w ", "/weather "]),
        ("/visit M", ["/visit moon ", "/visit Mina "]),
        ("/w ", ["/w Mina ", "/w 민지 "]),
        ("/w Mina ho", ["/w Mina ho"]),
        ("/weather c", ["/weather clear ", "/weather cloudy "]),
        ("/load my p", ["/load my porch"]),
    ],
)
def test_commands_and_their_words_are_completed(typed, lines):
    usages = ["/visit ZONE", "/weather [ZONE] clear|cloudy", "/w NAME TEXT...", "/load NAME"]
    words = Vocabulary([(usage, "") for usage in usages], ["Mina", "민지"], ["moon"], ["my porch"])
    assert [it.line for it in suggestions(typed, words)] == lines
