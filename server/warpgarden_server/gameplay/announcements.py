"""Passing what a zone's keeper announces on to the chat of the players who are there."""

from ..keeper_channel.changes import Announcement
from ..keeper_channel.channel import KeeperChannel, Published
from ..players.chat import ChatRoom
from ..players.registry import Players


def relay_announcements(channel: KeeperChannel, players: Players, chat: ChatRoom) -> None:
    def relay(published: Published) -> None:
        if isinstance(announcement := published.change, Announcement):
            for player in players.in_zone(published.zone):
                if player.name != announcement.but:
                    chat.tell(player, announcement.text)

    channel.subscribers.append(relay)
