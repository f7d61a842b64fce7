"""One player's page: all that can be done about them on the left, and their places on the right."""

from collections.abc import Iterator
from functools import partial

from warpgarden_shared.gameplay.mail import MAX_CHARACTERS
from warpgarden_shared.gameplay.places import Person, PlaceInfo
from warpgarden_shared.text import MAX_LINE_LENGTH

from ...ui.canvas import Area
from ...ui.dialog import GAP
from ...ui.gui import Callback, Gui
from ...ui.stepping import next_stop
from ...ui.text_input import TextInput
from ...ui.theme import GOLD, MUTED
from ..mail.panels import LETTER_PHRASES
from ..mail.writing import Draft, WritingPanel
from ..mode import Mode
from ..polled import Polled
from .page import HEIGHT, WIDTH, PlaceServices, PlacesPage, columns

REPORT_PHRASES = ("Rude in chat.", "Pesters me.", "Wrecks things.", "Offensive name.")
VOLUMES = (0.0, 0.1, 0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0)
BUTTON_PITCH = 44  # the most
ADVICE = "Someone whom you trust may build in your places. A link is a pair of gates between your planets."


class PersonPanel(PlacesPage):
    def __init__(self, services: PlaceServices, name: str, back: PlacesPage) -> None:
        super().__init__(services, back)
        self._name, self._list = name, back
        self._people: Polled[tuple[Person, ...]] = Polled(self._submit, partial(self._session.call, "people", name))
        self._places: Polled[tuple[PlaceInfo, ...]] = Polled(
            self._submit, partial(self._session.call, "places_of", name)
        )

    @property
    def key_hints(self) -> str:
        return "Pad choose · A do · B back" if self._services.preferences.on_pad else "{menu} back · {people} close"

    def refresh(self) -> None:
        self._people.expire()
        self._list.refresh()

    def declare(self, gui: Gui) -> None:
        person, places = (
            next((it for it in self._people.get() or () if it.name == self._name), None),
            self._places.get(),
        )
        title = self._name + " · your friend" * bool(person and person.is_friend)
        inside = self.dialog.frame(gui, title, WIDTH, HEIGHT, self.leave, icon="person")
        left, right = columns(inside)
        gui.navigate_by_position()
        if person:
            self._declare_buttons(gui, person, left)
        self._declare_cards(gui, places or (), right)
        if places == ():
            gui.text(f"{self._name}'s places are closed.", right.x, right.top, anchor_y=1, width=right.width, ink=MUTED)
        self._declare_note(gui, inside, ADVICE)

    def _declare_buttons(self, gui: Gui, person: Person, area: Area) -> None:
        facts = [self._whereabouts(person), *["Trusts you"] * person.trusts_me]
        buttons, has_voice = list(self._buttons(person)), not self._session.voice.problem
        pitch = min(area.height / (len(buttons) + 1 + has_voice), BUTTON_PITCH)
        row = Area(area.x, area.top - pitch + GAP, area.width, pitch - GAP)
        gui.line(" · ".join(facts + [f"{person.ping_ms} ms"] * person.is_playing), row, size=10, ink=GOLD)
        for number, (label, on_click) in enumerate(buttons, start=1):
            gui.button(label, row._replace(y=row.y - number * pitch), on_click, size=10)
        if has_voice:
            volume = self._services.preferences.settings.player_volumes.get(self._name, 1.0)
            last = row._replace(y=row.y - (len(buttons) + 1) * pitch)
            gui.stepper("Voice", f"{volume:.0%}" if volume else "Silent", last, partial(self._step_volume, volume))

    def _step_volume(self, volume: float, step: int) -> None:
        preferences = self._services.preferences
        volume = next_stop(VOLUMES, volume, step)
        volumes = preferences.settings.player_volumes | {self._name: volume}
        preferences.change(player_volumes={name: it for name, it in volumes.items() if it != 1})

    def _buttons(self, person: Person) -> Iterator[tuple[str, Callback]]:
        name, session = person.name, self._session

        def command(verb: str, says: str | None = None) -> Callback:
            return partial(self._change, partial(session.command, f"/{verb} {name}"), says)

        yield f"Go to {name}" if person.is_playing else "Visit their planet", partial(self._go_to, person)
        if person.is_playing:
            yield "Whisper", self._whisper
        yield "Write a letter", self._write_letter
        yield "Take my star away" if person.is_starred else "Star as a friend", partial(self._toggle_star, person)
        yield ("Stop trusting", command("untrust")) if person.is_trusted else ("Trust to build", command("trust"))
        if person.gate is not None:
            says = "Your planets are no longer linked. The gates stay, for another link."
            yield "Unlink our planets", partial(self._change, partial(session.unlink, person.gate), says)
        else:
            yield "Agree to link planets" if person.asks_to_link else "Link our planets", command("link")
        if person.is_blocked:
            yield "Unblock", command("unblock")
        else:
            yield "Block", command("block", f"You no longer get {name}'s chat, voice or letters. They are not told.")
        yield "Report to the admins", self._report

    def _write_letter(self) -> None:
        self.next_mode = self._services.mail.letter_to(self._name, self, self._tell)

    def _whisper(self) -> None:
        start = f"/w {self._name} "
        text, send = TextInput(MAX_LINE_LENGTH - len(start)), lambda text: self._session.command(start + text)
        draft = Draft(f"A whisper to {self._name}", "Whisper", text, LETTER_PHRASES, send, lambda: None, is_line=True)
        self._write(draft, self._services.walk)  # where the answer will show

    def _report(self) -> None:
        async def send(text: str) -> None:
            self._note, self._is_refusal = await self._session.call("report", self._name, text), False

        title = f"A report about {self._name}"
        self._write(Draft(title, "Report", TextInput(MAX_CHARACTERS), REPORT_PHRASES, send, lambda: None), self)

    def _write(self, draft: Draft, back: Mode) -> None:
        self.next_mode = WritingPanel(draft, self._submit, self._services.preferences, back)
