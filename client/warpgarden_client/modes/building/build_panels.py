"""The panels that open from build mode, and return to it."""

from collections.abc import Callable

from warpgarden_shared.building.decorating import may_decorate
from warpgarden_shared.errors import Refused
from warpgarden_shared.zones.zone import Item

from ...session.session import Session
from ...settings.settings import Preferences
from ..courses.course_list import CourseList
from ..mode import Mode, Submit, refused
from .gates import GatePanel
from .item_settings import SettingsPanel, has_settings
from .paint_panel import PaintPanel
from .room_panel import RoomPanel


class BuildPanels:
    """Each method opens one, if it applies."""

    def __init__(
        self, session: Session, submit: Submit, courses: CourseList, preferences: Preferences, build: Mode
    ) -> None:
        self._session, self._submit, self._courses = session, submit, courses
        self._preferences, self._build = preferences, build

    def settings(self, item: Item | None) -> None:
        session, zone = self._session, self._session.replica.zone
        try:
            if item and has_settings(zone, session.builder.take(zone, item.id)):
                self._build.next_mode = SettingsPanel(session, self._submit, self._courses, item, self._build)
        except Refused as refusal:
            self._submit(refused(refusal))

    def link(self, gate: Item) -> None:
        if not self._session.replica.catalogue[gate.kind].fixture:  # players may not link those
            self._build.next_mode = GatePanel(self._session, self._submit, gate, self._build)

    def room(self) -> None:
        if may_decorate(self._session.replica.zone, self._session.builder):  # they may have left since it was offered
            self._build.next_mode = RoomPanel(self._session, self._submit, self._preferences, self._build)

    def paint(self, tint: str | None, on_choice: Callable[[str | None], None]) -> None:
        self._build.next_mode = PaintPanel(self._preferences, tint, on_choice, self._build)
