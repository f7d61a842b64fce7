"""A session's calls that add, change, list and remove the world's models."""

import asyncio
from collections.abc import AsyncIterator
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, cast

from warpgarden_shared.errors import Refused
from warpgarden_shared.models.kinds import ModelSettings, free_name, numbered
from warpgarden_shared.models.sizes import height_of, own_height
from warpgarden_shared.protocol import requests
from warpgarden_shared.protocol.results import ModelAllowance, ModelInfo
from warpgarden_shared.protocol.transfer import Draft
from warpgarden_shared.text import name_key
from warpgarden_shared.zones.catalogue import MAX_SIZE, PLACEHOLDER

from ..models.meshes import Meshes
from ..models.model_files import Bundle, bundles
from .upload_calls import UploadCalls


class _Imported(NamedTuple):
    name: str
    draft: Draft
    height: float  # in its file's units


class ModelCalls(UploadCalls):
    meshes: Meshes

    async def models(self) -> list[ModelInfo]:
        """By name, each with its settings and with who added it."""
        return list(await self._server.request(requests.Models()))

    async def model_allowance(self) -> ModelAllowance:
        """Whether I may add models, and how many more."""
        return cast(ModelAllowance, await self._server.request(requests.AskModelAllowance()))

    async def add_mesh(self, hash: str, settings: ModelSettings, *, replace: bool = False) -> ModelInfo:
        """Make a kind of a mesh that the server has. Only with `replace` does it take the place of another model."""
        request = requests.AddModel(hash, settings, replace)
        try:
            return cast(ModelInfo, await self._server.request(request))
        except Refused as refusal:
            if refusal.code != "not_found":
                raise
        # The draft has expired, or has made room for the rest of a large pack. But whoever has seen it has a copy.
        await self.upload_mesh(await self.meshes.packed(hash))
        return cast(ModelInfo, await self._server.request(request))

    async def add_model(
        self,
        path: str | PathLike[str],
        name: str | None = None,
        height: float | None = None,
        *,
        replace: bool = False,
        **settings: Any,
    ) -> ModelInfo:
        """Add one model, by default under its file's name and at its own size. `settings` are of `ModelSettings`."""
        bundle, *more = await asyncio.to_thread(bundles, Path(path))
        if more:
            raise Refused("invalid", f"{Path(path).name} holds {len(more) + 1} models.", "Add it as a pack.")
        return await self.add_bundle(bundle, name, height, replace=replace, **settings)

    async def add_bundle(
        self, bundle: Bundle, name: str | None, height: float | None, *, replace: bool = False, **settings: Any
    ) -> ModelInfo:
        draft = await self.upload_model(bundle.data)
        if height is None:
            height = own_height(await self.meshes.fetch(draft.hash), draft.metres)
        if name is None:  # downloads are often called as a built-in kind is, and no model can take its place
            built_in = {PLACEHOLDER.name, *(it.name for it in self.replica.catalogue if not it.mesh)}
            name = next(it for it in numbered(bundle.name) if it not in built_in)
        return await self.add_mesh(draft.hash, _settings(name, height, draft, settings), replace=replace)

    async def add_pack(
        self, pack: list[Bundle], height: float | None = None, **settings: Any
    ) -> AsyncIterator[ModelInfo | Refused]:
        """Add models at one scale, at which the tallest has that `height`. One that is refused holds up no other.

        A name that is taken gets a number, unless the world has that very model under it.
        """
        if refusal := (await self.model_allowance()).refusal:
            raise Refused("forbidden", refusal)
        imported = []
        for bundle in pack:
            try:
                draft = await self.upload_model(bundle.data)
                height_in_file = height_of(await self.meshes.fetch(draft.hash)) * draft.metres
                imported.append(_Imported(bundle.name, draft, height_in_file))
            except Refused as failure:
                yield failure.about(bundle.name)
        if not imported:
            return
        fitting = min(1.0, MAX_SIZE / max(it.draft.metres for it in imported))
        scale = fitting if height is None else height / max(it.height for it in imported)
        for name, draft, own in imported:
            free = free_name(name, draft.hash, self.replica.catalogue)
            try:
                yield await self.add_mesh(draft.hash, _settings(free, own * scale, draft, settings))
            except Refused as failure:
                yield failure.about(name)

    async def change_model(self, name: str, **settings: Any) -> ModelInfo:
        """Change any settings but the name. Whatever has been placed of it changes too."""
        if (model := next((it for it in await self.models() if it.name == name_key(name)), None)) is None:
            raise Refused("not_found", f"There is no model {name!r}.")
        return await self.add_mesh(model.hash, model.settings._replace(**settings), replace=True)

    async def remove_model(self, name: str) -> int:
        """Returns how many items are placeholders now, until a model of that name is added."""
        return cast(int, await self._server.request(requests.RemoveModel(name)))


def _settings(name: str, height: float, draft: Draft, chosen: dict[str, Any]) -> ModelSettings:
    given = {key: value for key, value in chosen.items() if value is not None}
    return ModelSettings(name, height, credit=draft.credit)._replace(**given)
