"""Opens the panels that run slash commands, for the pause menu."""

from collections.abc import Callable

from ...modes.commands.admin import AdminPanel
from ...modes.commands.house_rules import HouseRulesPanel
from ...modes.commands.listing import CommandsPanel
from ...modes.commands.slash_panel import CommandServices
from ...modes.courses.course_list import CourseList
from ...modes.mode import Ask, Mode, Submit
from ...session.session import Session
from ...ui.hud.chat import ChatBox


class CommandControls:
    def __init__(
        self,
        session: Session,
        submit: Submit,
        ask: Ask,
        chat: ChatBox,
        courses: CourseList,
        run_typed: Callable[[str], None],
        walk: Mode,
        switch: Callable[[Mode], None],
    ) -> None:
        self._services = CommandServices(session, submit, ask, courses, chat.reword, chat.add, run_typed, walk)
        self._walk, self._switch = walk, switch

    def show_list(self, back: Mode | None = None) -> None:
        self._switch(CommandsPanel(self._services, back or self._walk))

    def show_house_rules(self) -> None:
        self._switch(HouseRulesPanel(self._services, self._walk))

    def show_admin(self) -> None:
        self._switch(AdminPanel(self._services, self._walk))

    def get_unstuck(self) -> None:
        self._services.run_typed("/unstuck")
