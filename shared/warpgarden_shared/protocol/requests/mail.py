"""The requests about letters and guest books."""

from typing import NamedTuple

from ...gameplay.mail import Letter
from .declaring import Natural, TextLine, Word, request


@request("mail", tuple[Letter, ...], budget="commands", acts=False)
class Mail(NamedTuple):
    """Ask for my letters, oldest first. That marks none as read."""


@request("send_letter", budget="chat", acts=False)
class SendLetter(NamedTuple):
    """Leave a letter for anyone who has joined this world, whether they are here or away."""

    name: Word
    text: TextLine


@request("read_letter", budget="commands", acts=False)
class ReadLetter(NamedTuple):
    """Mark a letter of mine as read."""

    id: Natural


@request("delete_letter", budget="commands", acts=False)
class DeleteLetter(NamedTuple):
    """Throw a letter of mine away."""

    id: Natural


@request("address_book", tuple[str, ...], budget="commands", acts=False)
class AddressBook(NamedTuple):
    """Ask for up to 120 names to write to: those whom I trust or who have written to me, and then the newest."""


@request("guest_book", tuple[Letter, ...], caller="avatar", budget="commands")
class GuestBook(NamedTuple):
    """Ask for the notes in a guest book that is within reach, oldest first."""

    item: Natural


@request("sign_book", caller="avatar", budget="chat")
class SignBook(NamedTuple):
    """Write a note in a guest book that is within reach."""

    item: Natural
    text: TextLine


@request("remove_note", budget="commands", acts=False)
class RemoveNote(NamedTuple):
    """Take a note out of a guest book, as its writer, the book's owner or an admin."""

    id: Natural
