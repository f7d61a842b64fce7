"""The game's sentences as the window shows them.

The server and the rules write for scripts too, so they name zones, items and kinds as commands do, and advise commands.
The window shows titles and plain words instead. What a player wrote is never reworded.
"""

import re
from functools import lru_cache

from warpgarden_shared.gameplay.courses import original_of
from warpgarden_shared.gameplay.titles import default_title, readable
from warpgarden_shared.zones.player_zones import PLANET, owner_of, room_name

from ..session.session import Session

_WORD = r"[^\s,;:()/'“”]{0,23}[^\s,;:()/'“”.]"  # a name, without a full stop that follows it
_ZONE = rf"(?:copy:\d{{1,20}}/)?(?:(?:planet|home|course):{_WORD}|room:{_WORD}/{_WORD})|copy:\d{{1,20}}/{_WORD}"

# A player's own words: the rest of an announcement or of a letter, what is in quotes, and a file's path.
_VERBATIM = re.compile(r"(^(?:Announcement|From \S+(?: \(new\))?): .*|“.*”|(?<!\S)'.*?'(?!\w)|\S*[/\\]\S*\.json\b)")

_REWRITES = tuple(
    (re.compile(pattern), words)
    for pattern, words in (
        (r" ?/(?:visit|meet) \S+ (?:takes you|goes) there\.", ""),
        (r"\. /visit \S+$", "."),
        (r", or type /link \S+\.", "."),
        (r"/visit (\S+) together", r"play in \1"),
        (r"or /visit (\S+)\.$", r"or go to \1."),
        (r" /play \S+ (?:starts it|\S+ asks them in)\.", ""),
        (r"^: /play \S+ \S+$", "."),
        (r"Anyone can /play \S+\.", "Anyone can play it."),
        (r"/play \S+ to its finish", "Play it to its finish"),
        (r"(?<!\S)/(trust|publish)\b(?= you| it|\.| may)", r"\1"),
        (r"/(untrust|unblock|play)(?= someone| one)", lambda it: it[1].capitalize()),
        (r" /who lists who is\.| /rooms lists them\.| /mail shows your letters\.", ""),
        (r"/(unblock|unmute) \S+ ends that", lambda it: f"{it[1].capitalize()} them to end that"),
        (r"/(link|addcourses) again", "try again"),
        (r" /room NAME makes one\.", ""),
        (r"Try /home\.", "Try your home."),
        (r"/undo takes", "Undo takes"),
        (r"\. /ban \S+ bans everyone there", ""),
        (r"until /invitation new", "until you renew the link in Invite friends"),
        (r"/invitation (?=opens it again|gives the new one)", "Invite friends "),
        (r"also needs /invite NAME", "must also be invited, in Admin"),
        (r" /bans lists who is\.", ""),
        (r"/resetprops \S+ makes room", "Resetting the cubes and balls, in Admin, makes room"),
        (r"The zones are .*room:NAME/ROOM\.", "Tab completes a name."),
        (r"^room:\S+/(\S+) is now room:\S+/(\S+)\.$", lambda it: f"{readable(it[1])} is now {readable(it[2])}."),
        (r"There is no (item|prop) \d+(?: in \S+)?\.", r"That \1 is no longer there."),
        (r"from item \d+", "from that item"),
        (r"^Made (\w+) \d+", r"Made a \1"),
    )
)

# A zone of world.toml has a name like any other word, so only its place in a sentence tells what it is.
_NAMES = re.compile(
    rf"(?P<command>(?<!\S)/[a-z]+ )?(?P<within>\bin )?(?<![\w/])(?P<zone>{_ZONE})"
    rf"|(?P<before>\b(?:in|on|of|from|decorate|finished) |, and (?=\S+ (?:is a|only) ))(?P<word>{_WORD})(?![\w':])"
    rf"|^(?P<subject>{_WORD})(?= (?:is a|is no|is not|has the|has not|has been taken) |: (?:\d|not rolled))"
    r"|(?P<article>\b(?:[Aa]|[Tt]he|[Tt]hat) )(?P<kind>[a-z0-9]+(?:_[a-z0-9]+)+)\b"
)


def reworded(session: Session, text: str) -> str:
    """It is quick enough for every frame, which lets a line follow a title that comes later."""
    if "\n" in text:
        return "\n".join(reworded(session, line) for line in text.split("\n"))
    parts = list(_parts(text))
    parts[::2] = [_NAMES.sub(lambda name: _in_words(session, name), part) for part in parts[::2]]
    return "".join(parts)


@lru_cache(maxsize=256)
def _parts(line: str) -> tuple[str, ...]:
    """By turns the game's words, without their advice and numbers, and a player's."""
    parts = _VERBATIM.split(line)
    for pattern, words in _REWRITES:
        parts[::2] = [pattern.sub(words, part) for part in parts[::2]]
    return tuple(parts)


def _in_words(session: Session, name: re.Match[str]) -> str:
    if kind := name["kind"]:
        return name["article"] + kind.replace("_", " ") if kind in session.replica.catalogue else name[0]
    if word := name["word"] or name["subject"]:
        return (name["before"] or "") + session.titles.of(word) if word in session.welcome.zones else name[0]
    zone = name["zone"]
    is_mine = owner_of(zone) == session.name
    if name["command"]:  # it has to stay as it can be typed
        return name["command"] + ((is_mine and room_name(zone)) or zone)
    title = session.titles.label(zone)
    if is_mine and title == default_title(zone) and not room_name(zone):
        title = f"{'Your' if name.start('zone') == 0 else 'your'} {zone.partition(':')[0]}"
    is_planet = original_of(zone).startswith(f"{PLANET}:")
    return ("on " if is_planet else "in ") * bool(name["within"]) + title
