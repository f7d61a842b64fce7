"""A newcomer's way through the bundle's menus."""

import tomllib

from tests.processes import wait_for
from warpgarden_server.folder import WorldFolder


def choose_name(friend, name):
    """Answer the question that a newcomer is asked first, which leaves the main menu open."""
    friend.picture(f"{name}-first-start")
    friend.screen.do("key", "--repeat", 30, "--delay", 1, "BackSpace")
    friend.screen.submit(name)
    settings = friend.saves / "settings.toml"
    wait_for(settings.exists)
    assert tomllib.loads(settings.read_text(encoding="utf-8"))["name"] == name
    friend.picture(f"{name}-menu")


def host_from_the_menu(friend, name):
    """Returns the new world's folder, once its host is in it."""
    choose_name(friend, name)
    friend.screen.press("Return")  # Play
    friend.screen.submit("my garden")
    friend.focus(f"Warpgarden: {name} in my garden")
    return WorldFolder(friend.saves / "worlds" / "my garden")


def join_from_the_menu(friend, name, address):
    choose_name(friend, name)
    friend.screen.press("Down", "Down", "Return")  # Join
    friend.screen.submit(address)
    friend.focus(f"Warpgarden: {name} in ")
