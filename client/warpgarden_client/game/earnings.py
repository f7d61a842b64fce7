"""Shows the balance for a few seconds whenever it rises, with how much it has risen by."""

from warpgarden_shared.text import counted

from ..session.session import Session
from ..ui.gui import Gui
from ..ui.theme import GOLD, INK

SHOWN_SECONDS = 4.0


class Earnings:
    def __init__(self, session: Session) -> None:
        self._session, self._coins = session, session.coins
        self._gained, self._until = 0, 0.0

    def declare(self, gui: Gui, now: float, *, is_shown: bool) -> None:
        """One harvest after another adds up. Not `is_shown`, it only keeps count: a builder's refund is no earning."""
        was, self._coins = self._coins, self._session.coins
        if not is_shown or self._coins < was:
            self._until = 0.0
        elif self._coins > was:
            self._gained, self._until = self._gained * (now < self._until) + self._coins - was, now + SHOWN_SECONDS
        if now < self._until:
            text = f"+{counted(self._gained, 'coin')} · you have {self._coins:,}"
            gui.text(text, gui.size[0] / 2, gui.size[1] * 0.72, anchor_x=0.5, size=15, ink=INK, background=GOLD)
