import pytest

from warpgarden_client.ui.hud.completion import Vocabulary, suggestions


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
        ("/room ", ["/room den "]),
        ("/visit r", ["/visit room:ada/den "]),
    ],
)
def test_commands_and_their_words_are_completed(typed, lines):
    usages = ["/visit ZONE", "/weather [ZONE] clear|cloudy", "/w NAME TEXT...", "/load NAME", "/room NAME [X Y Z]"]
    words = Vocabulary([(usage, "") for usage in usages], ["Mina", "민지"], ["moon"], ["my porch"], ["room:ada/den"])
    assert [it.line for it in suggestions(typed, words)] == lines
