"""Adding, changing, removing and listing the kinds that are made of models."""

import asyncio
import time
from functools import partial

from warpgarden_shared.errors import Refused
from warpgarden_shared.models.kinds import kind_of
from warpgarden_shared.protocol import requests
from warpgarden_shared.protocol.results import ModelAllowance, ModelInfo
from warpgarden_shared.text import name_key, plain
from warpgarden_shared.zones.catalogue import MAX_KINDS, PLACEHOLDER, Kind

from ...audit import AuditLog
from ...models.files import ModelFiles
from ...models.kind_updates import KindUpdates
from ...models.rights import ModelRights
from ...players.player import Player
from ...store.models import ModelStore, NameCheck, StoredKind
from ...workers import Workers
from ...zones.registry import Zones
from ..dispatch import handles

MAX_RESHAPED_ITEMS = 60  # whose solids still fit in one cell of a zone's grid


class ModelHandlers:
    """As with an edit, all that can refuse comes first, and nobody sees a change before it is on the disk."""

    def __init__(
        self,
        zones: Zones,
        updates: KindUpdates,
        store: ModelStore,
        files: ModelFiles,
        rights: ModelRights,
        audit: AuditLog,
        workers: Workers,
    ) -> None:
        self._zones, self._store, self._files, self._rights = zones, store, files, rights
        self._updates, self._audit, self._workers = updates, audit, workers
        self._lock = asyncio.Lock()  # until the catalogue has changed. The store checks for other nodes' changes

    @handles(requests.Models)
    async def models(self, player: Player, request: requests.Models) -> list[ModelInfo]:
        return await self._workers.run(self._store.all)

    @handles(requests.AskModelAllowance)
    async def allowance(self, player: Player, request: requests.AskModelAllowance) -> ModelAllowance:
        return await self._rights.allowance(player, len(self._zones.catalogue))

    @handles(requests.AddModel)
    async def add(self, player: Player, request: requests.AddModel) -> ModelInfo:
        await self._rights.check_upload(player)
        hash, settings, replace = request
        kind = await self._files.examine(hash, lambda mesh: kind_of(hash, mesh, request.settings))
        settings = settings._replace(name=kind.name, credit=plain(settings.credit).strip())
        async with self._lock:
            was = await asyncio.to_thread(self._store.find, kind.name)
            if was and (was.hash, was.settings) == (hash, settings):
                return was
            if was and replace:
                await self._check_may_change(player, was)
            elif was or kind.name in self._zones.catalogue or kind.name == PLACEHOLDER.name:
                raise _taken(kind.name)
            await self._check_reshaping(player, kind)
            size = await self._files.size(hash) or 0
            checks = partial(self._rights.check_quota, player), self._still(was)
            adder, added_at = (was.adder, was.added_at) if was and was.hash == hash else (player.name, time.time())
            await asyncio.to_thread(self._store.put, StoredKind(kind, None), settings, adder, added_at, *checks)
            self._audit.write(f"{player.name} {'changed' if was else 'added'} the model {kind.name} ({hash[:12]})")
            await self._updates.announce(kind.name)
        return ModelInfo(settings, hash, adder, added_at, size, False)

    @handles(requests.RemoveModel)
    async def remove(self, player: Player, request: requests.RemoveModel) -> int:
        async with self._lock:
            if (model := await asyncio.to_thread(self._store.find, name_key(request.name))) is None:
                raise Refused("not_found", f"There is no model {request.name!r}.")
            placed = await self._check_may_change(player, model)
            await asyncio.to_thread(self._store.remove, [model.name], self._still(model))
            self._audit.write(f"{player.name} removed the model {model.name}, which {model.adder} had added")
            await self._updates.announce(model.name)
        return placed

    def _still(self, was: ModelInfo | None) -> NameCheck:
        """Under the store's lock, a name must have the model for which all else was checked."""
        most_models = MAX_KINDS - sum(not kind.mesh for kind in self._zones.catalogue)

        def check(found: ModelInfo | None, models: int) -> None:
            if was and found != was:
                raise Refused("blocked", f"Someone has just changed “{was.name}”.", "Look at it, and try again.")
            if found and not was:
                raise _taken(found.name)
            if not was and models >= most_models:
                raise Refused("limit", f"A world has at most {MAX_KINDS:,} kinds.", "Remove a model first.")

        return check

    async def _check_reshaping(self, player: Player, kind: Kind) -> None:
        """The items that are there change with no check of a zone's limits, so a player may change only few."""
        was = self._zones.catalogue[kind.name]
        if player.admin or (kind.solids, kind.solid, kind.behaviour) == (was.solids, was.solid, was.behaviour):
            return
        placed = await asyncio.to_thread(self._store.placed, kind.name)
        if placed.keys() - {player.name} and not await self._rights.is_trusted(player.name):
            cause = f"Others have placeholders called “{kind.name}”, which would become your model."
            raise Refused("forbidden", cause, "Ask an admin, or choose another name.")
        if sum(placed.values()) > MAX_RESHAPED_ITEMS:
            cause = f"That would change the shape or behaviour of over {MAX_RESHAPED_ITEMS} items called “{kind.name}”."
            raise Refused("limit", cause, "Ask an admin, or choose another name.")

    async def _check_may_change(self, player: Player, model: ModelInfo) -> int:
        """Returns how many of it have been placed."""
        if model.is_from_file:
            cause = f"“{model.name}” comes from a file in the world's catalogue folder."
            raise Refused("forbidden", cause, "The host can change or delete that file.")
        if not player.admin and model.adder != player.name:
            raise Refused("forbidden", f"Only {model.adder} and admins may change or remove “{model.name}”.")
        placed = await asyncio.to_thread(self._store.placed, model.name)
        if not player.admin and placed.keys() - {player.name}:  # or its adder could wall in a stranger's home
            raise Refused("forbidden", f"Others have built with “{model.name}”.", "Ask an admin, or add it anew.")
        return sum(placed.values())


def _taken(name: str) -> Refused:
    return Refused("name_taken", f"This world has a kind called “{name}” already.", "Choose another name.")
