"""The requests about other players: chat, slash commands, friends and reports."""

from typing import NamedTuple

from pydantic import StrictBool

from ...gameplay.places import Person
from ..results import Members, Presence
from .declaring import TextLine, Word, request


@request("say", budget="chat", acts=False)
class Say(NamedTuple):
    """Chat to the whole world."""

    text: TextLine


@request("slash", str, budget="commands")
class Slash(NamedTuple):
    """Run a slash command, and answer with its reply."""

    line: TextLine


@request("who", tuple[Presence, ...], budget="commands", acts=False)
class Who(NamedTuple):
    """Ask who is playing."""


@request("people", tuple[Person, ...], budget="commands", acts=False)
class People(NamedTuple):
    """Ask for the others who play, my friends, and those whom I block. A `search` of names also finds 24 others."""

    search: Word = ""


@request("star", budget="commands", acts=False)
class Star(NamedTuple):
    """Mark a player as my friend, or take that mark away. They are not told."""

    name: Word
    starred: StrictBool = True


@request("report", str, budget="chat", acts=False)
class Report(NamedTuple):
    """Tell the admins about a player. The result says where the report has gone."""

    name: Word
    text: TextLine


@request("members", Members, budget="commands", acts=False)
class ListMembers(NamedTuple):
    """List the players and the bans whose names start with that. It is for admins."""

    start: Word = ""
