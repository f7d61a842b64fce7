import pytest

from tests.worlds import refused
from warpgarden_client.settings.settings import Preferences, read_settings


def test_a_change_keeps_the_rest_of_the_file_and_a_broken_file_is_not_overwritten(saves):
    saves.mkdir()
    (file := saves / "settings.toml").write_bytes(
        b'\xef\xbb\xbf# mine\r\n[keys]\r\njump = "j"\r\n[cone]\r\nangle = 45\r\n'
    )
    preferences = Preferences(read_settings())
    preferences.change(volume=0.2, name="Даша")
    assert read_settings() == preferences.settings and "# mine" in file.read_text(encoding="utf-8")
    assert (preferences.settings.cone.angle, preferences.keys.action("J", "walking")) == (45, "jump")
    file.write_text("volume = ")
    preferences.change(volume=0.5)
    assert (preferences.settings.volume, file.read_text()) == (0.5, "volume = ") and "TOML" in preferences.save_error


@pytest.mark.parametrize(
    ("text", "cause"), [('keys.forwards = "W"', "nearest is forward"), ("keys.jump = 3", "keys.jump.*`keys.jump = ▶3`")]
)
def test_a_wrong_binding_is_named(saves, text, cause):
    saves.mkdir()
    (saves / "settings.toml").write_text(text)
    with refused("invalid", cause):
        read_settings()
