"""What the game screen shows of the mail unasked: the flags on mailboxes, and the card of news on joining."""

from collections.abc import Callable
from dataclasses import replace

from warpgarden_shared.gameplay.mail import addressee
from warpgarden_shared.gameplay.news import NewsLine
from warpgarden_shared.zones.zone import Zone

from ...modes.mail.news import declare_card
from ...modes.mail.panels import MailPanels
from ...modes.mode import Mode
from ...render.scene import Scene
from ...settings.settings import Preferences
from ...ui.gui import Gui

CARD_SECONDS = 25.0  # how long the card of news shows
FOOTNOTE = "{menu}, then Letters, shows this again."


class MailControls:
    def __init__(self, mail: MailPanels, preferences: Preferences, walk: Mode, switch: Callable[[Mode], None]) -> None:
        self._mail, self._session, self._preferences = mail, mail.session, preferences
        self._walk, self._switch = walk, switch
        self._card_seconds = CARD_SECONDS
        self._flags_up = mail.flags_up
        self._flagged: dict[str, tuple[Zone, Zone]] = {}  # each zone as it is, and as it is shown

    @property
    def menu_label(self) -> str:
        return f"Letters: {unread} new" if (unread := self._session.replica.unread) else "Letters"

    def show_letters(self) -> None:
        self._close_card()
        self._switch(self._mail.letters(self._walk))

    def update_scene(self, scene: Scene) -> Scene:
        if (flags_up := self._mail.flags_up) != self._flags_up:
            self._flags_up, self._flagged = flags_up, {}
        if not flags_up:
            return scene
        before = self._flagged
        self._flagged = {
            name: before[name] if name in before and before[name][0] is zone else (zone, self._with_flags(zone))
            for name, zone in scene.atlas.items()
        }
        return replace(scene, atlas={name: shown for name, (_, shown) in self._flagged.items()})

    def declare(self, gui: Gui, top: float, seconds: float) -> None:
        if self._card_seconds > 0 and (lines := self._mail.news):
            self._card_seconds -= min(seconds, 0.5)
            footnote = self._preferences.shown_keys.format_keys(FOOTNOTE)
            declare_card(gui, top, lines, footnote, self._follow, self._close_card)

    def _with_flags(self, zone: Zone) -> Zone:
        boxes = (it for it in zone.mechanisms.items.values() if zone.catalogue[it.kind].behaviour == "mailbox")
        raised = {it.id for it in boxes if addressee(it) in self._flags_up}
        return zone.with_flipped(zone.flipped | raised) if raised else zone

    def _follow(self, line: NewsLine) -> None:
        self._switch(self._mail.following(line, self._walk))

    def _close_card(self) -> None:
        self._card_seconds = 0
