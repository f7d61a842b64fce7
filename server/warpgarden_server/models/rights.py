"""Who may add models to a world."""

from warpgarden_shared.errors import Refused

from ..players.player import Player


class ModelRights:
    async def check_upload(self, player: Player) -> None:
        """It is asked before any of a file is sent, and again before the file is read."""
        if not player.admin:
            raise Refused("forbidden", "Only admins may add models to this world.", "Ask an admin to add it.")
