"""The requests about letters, and /mail."""

import asyncio

from warpgarden_shared.gameplay.mail import Letter
from warpgarden_shared.protocol import requests

from ..mail.post import Post
from ..players.player import Player
from ..store.mail import MailStore
from .dispatch import handles


class MailHandlers:
    def __init__(self, post: Post, store: MailStore) -> None:
        self._post, self._store = post, store

    @handles(requests.Mail)
    async def mail(self, player: Player, request: requests.Mail) -> list[Letter]:
        return await self._post.letters(player)

    @handles(requests.SendLetter)
    async def send(self, player: Player, request: requests.SendLetter) -> None:
        await self._post.send(player, request.name, request.text)

    @handles(requests.ReadLetter)
    async def read(self, player: Player, request: requests.ReadLetter) -> None:
        await self._post.mark_read(player, [request.id])

    @handles(requests.DeleteLetter)
    async def delete(self, player: Player, request: requests.DeleteLetter) -> None:
        await self._post.delete(player, request.id)

    @handles(requests.AddressBook)
    async def address_book(self, player: Player, request: requests.AddressBook) -> list[str]:
        return await asyncio.to_thread(self._store.address_book, player.name)

    async def slash(self, player: Player, name: str = "", text: str = "") -> str:
        if name:
            return f"You left {await self._post.send(player, name, text)} a letter."
        letters = await self._post.letters(player)
        if unread := [it.id for it in letters if not it.is_read]:
            await self._post.mark_read(player, unread)
        lines = (f"From {it.name}{'' if it.is_read else ' (new)'}: {it.text}" for it in letters)
        return "\n".join(lines) or "You have no letters."
