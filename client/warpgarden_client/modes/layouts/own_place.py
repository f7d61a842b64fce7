"""The panel about the player's own place: who may save it, and the other worlds that it can be brought from."""

from functools import partial

from warpgarden_shared.text import plain

from ...render.thumbnails import Thumbnails
from ...session import saved_places
from ...session.saved_places import SavedPlaces
from ...session.session import Session
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.theme import MARGIN, MUTED, ROW_HEIGHT
from ..mode import Mode, Submit
from ..panel import Panel
from .moving import MovingPanel

SAVING = "“No” stops all but admins and those whom you trust. It cannot stop a changed client, or copying by hand."
NOTHING_TO_BRING = "Once you have built on your planet in another world, you can bring it here."


class OwnPlacePanel(Panel):
    def __init__(self, session: Session, submit: Submit, thumbnails: Thumbnails, back: Mode) -> None:
        super().__init__(back)
        self._session, self._submit, self._thumbnails = session, submit, thumbnails
        self._saves = saved_places.from_other_worlds(session)
        self._is_allowed: bool | None = None
        self._set_saving(None)

    def declare(self, gui: Gui) -> None:
        inside = self.dialog.frame(gui, "Your place", 520, 360, self.leave, icon="home")
        row = Area(inside.x, inside.top - ROW_HEIGHT, inside.width, ROW_HEIGHT)
        value = {None: "…", True: "Yes", False: "No"}[self._is_allowed]
        gui.stepper("Visitors may save it as a layout", value, row, lambda _: self._set_saving(not self._is_allowed))
        top = gui.text(SAVING, inside.x, row.y, anchor_y=1, size=9, width=inside.width, ink=MUTED).y - MARGIN
        if not self._saves:
            gui.text(NOTHING_TO_BRING, inside.x, top, anchor_y=1, width=inside.width)
        for saved, area in self.dialog.rows(gui, self._saves, inside._replace(height=top - inside.y), 36):
            label = plain(f"Bring {saved.manifest.name}'s planet from {saved.manifest.world}…")
            gui.button(label, area, partial(self._offer, saved))

    def _offer(self, saved: SavedPlaces) -> None:
        self.next_mode = MovingPanel(self._session, self._submit, self._thumbnails, saved, self)

    def _set_saving(self, is_allowed: bool | None) -> None:
        def receive(answer: bool) -> None:
            self._is_allowed = answer

        self._submit(self._session.call("saving", is_allowed), on_result=receive)
