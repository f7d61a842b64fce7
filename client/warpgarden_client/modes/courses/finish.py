"""The cards at the end of a course: the result of a run, and the offer to publish after a test."""

from collections.abc import Callable
from functools import partial

from warpgarden_shared.gameplay.courses import MAX_TITLE_CHARACTERS, Attempt, time_text
from warpgarden_shared.protocol.results import BestTime
from warpgarden_shared.text import counted

from ...render.scene import Scene
from ...session.session import Session
from ...session.world.viewpoint import Viewpoint
from ...ui.canvas import Area
from ...ui.gui import Callback, Gui
from ...ui.text_input import TextInput
from ...ui.theme import ALARM, CARD, GOLD, MUTED, PAPER, ROW_HEIGHT
from ..mode import Mode, Pointer, Submit
from ..panel import Panel
from .course_list import CourseList

WIDTH = 440
SHOWN_TIMES, TIME_PITCH = 5, 24


class _Card(Panel):
    starts_focused = True

    def __init__(self, session: Session, submit: Submit, courses: CourseList, attempt: Attempt, back: Mode) -> None:
        super().__init__(back)
        self._session, self._submit, self._courses, self._attempt = session, submit, courses, attempt
        self._zone = attempt.zone or ""
        self._friends = [name for name in attempt.party if name != session.name]

    @property
    def key_hints(self) -> str:
        return "{restart} again · {give_up} leave · {menu} look around"

    def _declare_frame(self, gui: Gui, height: int, remark: str, buttons: dict[str, Callback]) -> Area:
        """Declare the time, a remark and the buttons, and return the room that is left between them."""
        inside = self.dialog.frame(gui, self._attempt.title, WIDTH, 180 + height, self.leave, icon="star")
        line = Area(inside.x, inside.top - 46, inside.width, 46)
        gui.line(time_text(self._attempt.seconds), line, anchor_x=0.5, size=28)
        gui.line(remark, line := line._replace(y=line.y - 24, height=24), anchor_x=0.5, ink=GOLD)
        gui.button_row(buttons, inside, 8)
        return Area(inside.x, floor := inside.y + ROW_HEIGHT + 10, inside.width, line.y - 6 - floor)

    def _run(self, command: str) -> None:
        self._submit(self._session.command(command))
        self.leave()

    def _play(self, zone: str) -> None:
        self._courses.play(zone, self._friends)
        self.leave()


class FinishCard(_Card):
    def __init__(
        self,
        session: Session,
        submit: Submit,
        courses: CourseList,
        attempt: Attempt,
        back: Mode,
        coins: int,
        list_courses: Callable[[], None],
    ) -> None:
        """`coins` is what the run has earned."""
        super().__init__(session, submit, courses, attempt, back)
        self._coins, self._list_courses = coins, list_courses
        self._times: list[BestTime] = []
        if not attempt.is_test:
            submit(session.best_times(self._zone), on_result=self._times.extend)

    def declare(self, gui: Gui) -> None:
        buttons: dict[str, Callback] = {"Again": partial(self._run, "/restart")}
        if following := self._courses.after(self._zone):
            buttons["Next course"] = partial(self._play, following.zone)
        else:
            buttons["More courses"] = self._list_courses
        buttons["Leave"] = partial(self._run, "/giveup")
        places = self._shown_places()
        room = self._declare_frame(gui, TIME_PITCH * len(places), self._remark(), buttons)
        for number, (place, (name, seconds)) in enumerate(places, start=1):
            row = Area(room.x + 50, room.top - number * TIME_PITCH, room.width - 100, TIME_PITCH - 2)
            is_own = name == self._session.name
            gui.rect(row, CARD, radius=5)
            label = f"{place}.  {name}" + " (you)" * is_own
            gui.line(label, row._replace(width=row.width - 80), size=10, ink=GOLD if is_own else PAPER)
            gui.line(time_text(seconds), row, anchor_x=1, size=10, ink=GOLD if is_own else PAPER)

    def _shown_places(self) -> list[tuple[int, BestTime]]:
        """The best few. The player's own time takes the last row if it is not among them."""
        places = list(enumerate(self._times, start=1))
        own = [it for it in places[SHOWN_TIMES:] if it[1].name == self._session.name]
        return places[: SHOWN_TIMES - len(own)] + own

    def _remark(self) -> str:
        attempt = self._attempt
        if not attempt.is_timed:
            return "This run earns no time: someone was teleported."
        if attempt.is_test:
            return "The test is passed. Its maker can publish it."
        record = self._times[0].seconds if self._times else attempt.best
        if record is None or (attempt.seconds <= record and record != attempt.best):
            remark = "A new record!"
        elif BestTime(self._session.name, attempt.seconds) in self._times:
            remark = "Your best time!"
        else:
            remark = f"{attempt.seconds - record:.2f} s behind the record."
        return remark + f" You get {counted(self._coins, 'coin')}." * (self._coins > 0)


class PublishCard(_Card):
    def __init__(self, session: Session, submit: Submit, courses: CourseList, attempt: Attempt, back: Mode) -> None:
        super().__init__(session, submit, courses, attempt, back)
        self._title = TextInput(MAX_TITLE_CHARACTERS)
        self._has_stopped = self._is_published = False
        self._error = ""

    @property
    def text_input(self) -> TextInput | None:
        return self._title if self._title.is_open else None

    @property
    def key_hints(self) -> str:
        return "Type a title · Enter publish · Esc stop typing" if self._title.is_open else super().key_hints

    def end_text_input(self, *, confirmed: bool) -> None:
        self._title.close()
        if confirmed:
            self._publish()

    def update_scene(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        # Any sooner, and the keys that are still held from the run would be typed into the title.
        if me.body.at_rest and not self._has_stopped:
            self._has_stopped = True
            self._title.open()
        return scene

    def declare(self, gui: Gui) -> None:
        leave = partial(self._run, "/giveup")
        if self._is_published:
            buttons: dict[str, Callback] = {"Race it": partial(self._play, self._zone), "Leave": leave}
            room = self._declare_frame(gui, 40, "Published!", buttons)
            words = "Everyone now finds it among the courses. A test sets no time, so race it to set yours."
            gui.text(words, room.x, room.top, anchor_y=1, size=10, width=room.width, ink=MUTED)
            return
        buttons = {"Publish": self._publish, "Again": partial(self._run, "/restart"), "Leave": leave}
        room = self._declare_frame(gui, 48, "It can be finished. Publish it for everyone?", buttons)
        gui.line("Title", row := Area(room.x, room.middle[1] - 15, 56, 30), ink=MUTED)
        gui.field(self._title, row._replace(x=row.right, width=room.width - row.width), self._attempt.title)
        gui.raise_layer()
        gui.text(self._error, room.x, row.top + 4, size=10, width=room.width, background=ALARM)

    def _publish(self) -> None:
        title = self._title.text.strip() or self._attempt.title

        def refused(why: str) -> None:
            self._error = why

        def published(reply: str) -> None:
            self._is_published, self._attempt = True, self._attempt._replace(title=title)
            self._courses.refresh()

        self._title.close()
        self._has_stopped = True
        self._submit(self._session.command(f"/publish {title}"), refused, published)
