"""Gathering what happened while a player was away, and telling it as they join."""

import asyncio
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import time_text
from warpgarden_shared.gameplay.news import MAX_LINES, News, NewsLine, listed
from warpgarden_shared.protocol.notifications import Chat, Unread
from warpgarden_shared.text import counted
from warpgarden_shared.zones.player_zones import owner_of, planet_of

from ..gardens.news import GardenNews, GardenReport
from ..players.chat import ChatRoom
from ..players.player import Player
from ..store.courses import Defeat
from ..store.zones import ZoneStore


class Missed(NamedTuple):
    unread: int = 0
    garden: GardenReport = GardenReport()
    visitors: Sequence[str] = ()
    signers: Sequence[str] = ()  # of the guest book
    defeats: Sequence[Defeat] = ()


class Newsdesk:
    def __init__(self, store: ZoneStore, gardens: GardenNews, chat: ChatRoom) -> None:
        self._store, self._gardens, self._chat = store, gardens, chat

    async def take(self, name: str, *, resumes: bool) -> Missed:
        """Visits and defeats are told of only once. A session that resumes leaves them for the next."""
        return await asyncio.to_thread(self._take, name, resumes)

    def tell(self, player: Player, missed: Missed, *, resumes: bool) -> None:
        """It goes out twice: for a card, and as chat for the clients that have none."""
        member = self._chat.members[player]
        if missed.unread:
            member.inbox.append(Unread(missed.unread))
        told = list(_told(player.name, missed._replace(unread=0) if resumes else missed, member.blocked))
        member.inbox += (Chat(None, words, on_card=not resumes) for _, words in told)
        if told and not resumes:
            member.inbox.append(News(tuple(line for line, _ in told)))

    def _take(self, name: str, resumes: bool) -> Missed:
        mail, courses = self._store.mail, self._store.courses
        unread, garden = mail.unread(name), self._gardens.take(name, with_crops=not resumes)
        if resumes:
            return Missed(unread, garden)
        missed = Missed(unread, garden, mail.visitors(name), mail.signers(name), courses.defeats(name))
        with suppress(Refused):  # then they are told again
            if missed.visitors or missed.signers:
                mail.forget_visits(name)
            if missed.defeats:
                courses.forget_defeats(name)
        return missed


def _told(name: str, missed: Missed, blocked: Container[str]) -> Iterator[tuple[NewsLine, str]]:
    """Each line of the card, with its words in chat, where a command stands in for its button."""
    if missed.unread:
        text = f"You have {counted(missed.unread, 'unread letter')}."
        yield NewsLine("letters", text), f"{text} /mail shows your letters."
    for names, deed, zone in (
        (missed.visitors, "came by", None),
        (missed.signers, "wrote in your guest book", planet_of(name)),
    ):
        if heard := [it for it in names if it not in blocked]:
            text = f"{listed(heard)} {deed}."
            yield NewsLine("visitors", text, zone), f"While you were away, {text}"
    for favour in [it for it in missed.garden.favours if it.friend not in blocked][:MAX_LINES]:
        deeds = (("watered", favour.watered), ("harvested", favour.harvested))
        done = " and ".join(f"{verb} {counted(count, 'crop')}" for verb, count in deeds if count)
        text = f"{favour.friend} {done} for you."
        yield NewsLine("garden", text), f"While you were away, {text}"
    for zone, count in missed.garden.ripe:
        text, owner = f"You have {counted(count, 'ripe crop')}", owner_of(zone)
        place = "on your planet" if owner == name else f"on {owner}'s planet" if owner else f"in {zone}"
        yield NewsLine("garden", f"{text} {place}.", zone), f"{text} in {zone}. /visit {zone} goes there."
    for it in [it for it in missed.defeats if it.rival not in blocked][:MAX_LINES]:
        text = f"{it.rival} beat your time in “{it.title}”: {time_text(it.seconds)} to your {time_text(it.own)}."
        yield NewsLine("course", text, it.zone), f"{text} /play {it.zone} starts it."
