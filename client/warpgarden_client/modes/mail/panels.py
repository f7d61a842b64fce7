"""The panels for one's letters and for a guest book, and the class that opens them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from warpgarden_shared.gameplay.mail import MAX_CHARACTERS, Letter, addressee, may_remove
from warpgarden_shared.gameplay.news import NewsLine
from warpgarden_shared.protocol.results import Presence
from warpgarden_shared.zones.zone import Item

from ...session.session import Session, clock
from ...settings.settings import Preferences
from ...ui.gui import Callback, Gui
from ...ui.text_input import TextInput
from ...ui.theme import CARD, MUTED
from ..mode import Mode, Submit, replied
from ..panel import Panel
from ..wording import reworded
from .news import TITLE, NewsPanel
from .reading import HEIGHT, WIDTH, ReadingPanel
from .writing import Draft, WritingPanel

LETTER_PHRASES = ("Hello!", "Thank you!", "Come and visit!", "See you soon.")
NOTE_PHRASES = ("I was here!", "Lovely place!", "I'll be back.", "Visit me too!")
FLAG_SECONDS = 120.0  # how long a letter's writer sees the flag on the mailbox that it went to


class MailPanels:
    """Each method makes a panel that returns to `back`. Drafts are kept here until the session ends."""

    def __init__(self, session: Session, submit: Submit, preferences: Preferences) -> None:
        self.session, self.submit, self._preferences = session, submit, preferences
        self._drafts: defaultdict[str, TextInput] = defaultdict(partial(TextInput, MAX_CHARACTERS))
        self._written_at: dict[str, float] = {}  # by recipient

    @property
    def flags_up(self) -> frozenset[str | None]:
        """Whose mailboxes show a flag. Those of others go by what one has sent, so they give nothing away."""
        own = (self.session.name, None) if self.session.replica.unread else ()
        return frozenset([*own, *(name for name, at in self._written_at.items() if clock() < at + FLAG_SECONDS)])

    @property
    def news(self) -> list[NewsLine]:
        """Without the line about letters, once those have been read."""
        replica = self.session.replica
        lines = (it for it in replica.news.lines if replica.unread or it.topic != "letters")
        return [it._replace(text=reworded(self.session, it.text)) for it in lines]

    def letters(self, back: Mode) -> Panel:
        return LettersPanel(self, back)

    def guest_book(self, book: Item, back: Mode) -> Panel:
        return GuestBookPanel(self, book, back)

    def letter_to(self, name: str, back: Mode, tell: Callable[[str], None] | None = None) -> Panel:
        """`tell` says that it was sent, for a `back` that hides the chat."""
        words = f"You left {name} a letter."

        def confirm() -> None:
            self._written_at[name] = clock()
            tell(words) if tell else self.submit(replied(words))

        title, send = f"A letter to {name}", partial(self.session.call, "send_letter", name)
        draft = Draft(title, "Send", self._drafts[title], LETTER_PHRASES, send, confirm)
        return WritingPanel(draft, self.submit, self._preferences, back)

    def note_in(self, book: Item, back: ReadingPanel) -> Panel:
        title, send = _title_of(book), partial(self.session.call, "sign_book", book.id)
        draft = Draft(title, "Sign", self._drafts[title], NOTE_PHRASES, send, back.refresh)
        return WritingPanel(draft, self.submit, self._preferences, back)

    def following(self, line: NewsLine, back: Mode) -> Mode:
        """Do what a line of news offers, and return the mode to be in."""
        if line.topic == "letters":
            return self.letters(back)
        self.submit(self.session.command(f"/{'play' if line.topic == 'course' else 'visit'} {line.zone}"))
        return back


class LettersPanel(ReadingPanel):
    empty_text = "You have no letters. Write to a friend, and they may write back."

    def __init__(self, mail: MailPanels, back: Mode) -> None:
        super().__init__("Your letters", mail.session.mail, mail.submit, back)
        self._mail, self._session, self._unread = mail, mail.session, mail.session.replica.unread

    def declare(self, gui: Gui) -> None:
        if (unread := self._session.replica.unread) != self._unread:
            self._unread = unread
            self.refresh()
        super().declare(gui)

    def show(self, letter: Letter | None) -> None:
        super().show(letter)
        if letter and not letter.is_read:
            self._submit(self._session.call("read_letter", letter.id), self._show_error)

    def list_buttons(self) -> dict[str, Callback]:
        buttons: dict[str, Callback] = {"Write a letter": self._choose_recipient}
        return buttons | ({TITLE: self._show_news} if self._mail.news else {})

    def letter_buttons(self, letter: Letter) -> dict[str, Callback]:
        return {
            "Answer": partial(self._answer, letter),
            "Delete": partial(self.change, partial(self._session.call, "delete_letter", letter.id)),
        }

    def _answer(self, letter: Letter) -> None:
        self.next_mode = self._mail.letter_to(letter.name, self)

    def _choose_recipient(self) -> None:
        self.next_mode = AddressPanel(self._mail, self)

    def _show_news(self) -> None:
        def follow(line: NewsLine) -> None:
            panel.next_mode = self._mail.following(line, self._back)

        self.next_mode = panel = NewsPanel(self._mail.news, follow, self)


class AddressPanel(Panel):
    def __init__(self, mail: MailPanels, back: Mode) -> None:
        super().__init__(back)
        self._mail = mail
        self._people: list[tuple[str, bool]] | None = None  # each with whether they are playing
        mail.submit(self._fetch())

    def declare(self, gui: Gui) -> None:
        inside = self.dialog.frame(gui, "Write to whom?", WIDTH, HEIGHT, self.leave, icon="letter")
        if self._people == []:
            gui.text("Nobody else has joined this world yet.", *inside.middle, anchor_x=0.5, ink=MUTED)
        for (name, is_here), row in self.dialog.rows(gui, self._people or [], inside, 34, columns=2):
            gui.card(row, CARD, partial(self._write, name))
            gui.line(name, row._replace(width=row.width - 56))
            gui.line("playing" if is_here else "away", row, anchor_x=1, size=9, ink=MUTED)

    async def _fetch(self) -> None:
        session = self._mail.session
        playing: Sequence[Presence] = await session.call("who")
        here = dict.fromkeys(it.name for it in playing if it.name != session.name)
        self._people = [(it, it in here) for it in dict.fromkeys(await session.call("address_book")) | here]

    def _write(self, name: str) -> None:
        self.next_mode = self._mail.letter_to(name, self._back)


class GuestBookPanel(ReadingPanel):
    empty_text, icon = "Nobody has written here yet.", "book"

    def __init__(self, mail: MailPanels, book: Item, back: Mode) -> None:
        super().__init__(_title_of(book), partial(mail.session.guest_book, book.id), mail.submit, back)
        self._mail, self._session, self._book = mail, mail.session, book

    def list_buttons(self) -> dict[str, Callback]:
        return {"Write a note": self._sign}

    def letter_buttons(self, letter: Letter) -> dict[str, Callback]:
        buttons: dict[str, Callback] = {}
        if letter.name != self._session.name:
            buttons["Answer by letter"] = partial(self._answer, letter)
        if may_remove(self._session.builder, letter.name, addressee(self._book)):
            buttons["Remove"] = partial(self.change, partial(self._session.call, "remove_note", letter.id))
        return buttons

    def _sign(self) -> None:
        self.next_mode = self._mail.note_in(self._book, self)

    def _answer(self, note: Letter) -> None:
        self.next_mode = self._mail.letter_to(note.name, self)


def _title_of(book: Item) -> str:
    return f"{owner}'s guest book" if (owner := addressee(book)) else "The guest book"
