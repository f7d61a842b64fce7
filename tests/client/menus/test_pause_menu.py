from unittest.mock import Mock

import pytest

from tests.client.menus.test_rooms import panel  # noqa: F401

GROUPS = {"Friends": ["Invite", "Letters", "Party"], "Yours": ["Your planet", "Your rooms"], "Game": ["Settings"]}


@pytest.fixture
def chosen(panel):  # noqa: F811
    """The labels that have been chosen in a menu that is open."""
    from warpgarden_client.menus.pause_menu import Entry, PauseMenu

    labels = []

    def entry(label):
        return Entry(label, "play", lambda: labels.append(label))

    groups = {
        heading: [*map(entry, group), Entry("Hidden", "play", Mock(), False)] for heading, group in GROUPS.items()
    }
    addresses = ["192.0.2.1:7470", "192.0.2.2:7470"]
    panel.menus.show(PauseMenu(panel.menus, "World", groups, [entry("Leave"), entry("Quit")], addresses, Mock()))
    return labels


async def test_the_pause_menu_holds_its_entries_and_is_worked_by_arrows_and_by_typing(panel, chosen):  # noqa: F811
    shown = panel.frame().keys()
    assert {"Resume", *GROUPS["Friends"], "192.0.2.1:7470"} <= shown and "Hidden" not in shown
    for arrows in (["DOWN", "DOWN"], ["DOWN", "RIGHT"], ["UP", "RIGHT"], ["RIGHT"]):
        for key in (*arrows, "ENTER"):
            assert panel.gui.navigate(key)
    assert chosen == ["Invite", "Your rooms", "Settings", "Invite"]
    for typed in ("YOURR", "LE", "T", "Q"):
        for key in (*typed, "ENTER"):
            panel.menus.top.press(key)
    assert chosen[4:] == ["Your rooms", "Leave", "Letters", "Quit"]
