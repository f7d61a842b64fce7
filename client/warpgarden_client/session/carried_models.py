"""A session's calls that put a layout's models in its file, and that give them to the world where it is loaded."""

import asyncio
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from warpgarden_shared.building import layout_models
from warpgarden_shared.building.layout_file import MAX_FILE_BYTES, Layout
from warpgarden_shared.building.layout_import import first_few
from warpgarden_shared.building.layout_models import CarriedModel
from warpgarden_shared.errors import Refused
from warpgarden_shared.models.kinds import free_name, kind_name
from warpgarden_shared.models.mesh import hash_of

from .model_calls import ModelCalls


class Furnished(NamedTuple):
    layout: Layout  # with its models under the names that they have in this world
    added: tuple[str, ...] = ()  # in a dry run, those that would be
    note: str = ""


class CarriedModelCalls(ModelCalls):
    async def with_models(self, file: bytes, kinds: Collection[str]) -> tuple[bytes, str]:
        """A layout's file with the models among those kinds, and a sentence about any that it has no room for."""
        if not any(self.replica.catalogue[name].mesh for name in kinds):
            return file, ""
        room, carried, left_out = MAX_FILE_BYTES - len(file), list[CarriedModel](), list[str]()
        for model in sorted((it for it in await self.models() if it.name in kinds), key=lambda it: it.size):
            if (room := room - layout_models.size_in_file(model.size)) < 0:
                left_out.append(model.name)
            else:
                carried.append(CarriedModel.of(model.settings, await self.meshes.packed(model.hash)))
        whole = await asyncio.to_thread(layout_models.with_models, file, sorted(carried))
        note = f"A layout holds {MAX_FILE_BYTES // 10**6} MB, so these models are left out: {first_few(left_out)}."
        return whole, note if left_out else ""

    @asynccontextmanager
    async def _furnished(self, layout: Layout, *, dry_run: bool) -> AsyncIterator[Furnished]:
        """Add the models that a layout uses and the world lacks. If the block is refused, they are removed again."""
        if not layout.models:
            yield Furnished(layout)
            return
        catalogue, refusal = self.replica.catalogue, (await self.model_allowance()).refusal
        used = {entry.kind(catalogue) for entry in layout.entries}
        names, added, failures = dict[str, str](), list[str](), dict[str, str]()
        try:
            for model in (it for it in layout.models if it.settings.name in used):
                name = kind_name(model.settings.name)
                try:
                    packed = await asyncio.to_thread(model.packed)
                    name = names[model.settings.name] = free_name(name, hash_of(packed), self.replica.catalogue)
                    if name in self.replica.catalogue:
                        continue
                    if refusal:
                        raise Refused("forbidden", refusal)
                    if not dry_run:
                        await self.add_mesh(await self.upload_mesh(packed), model.settings._replace(name=name))
                    added.append(name)
                except Refused as failure:
                    failures[name] = failure.message
            renamed = layout.renamed({old: new for old, new in names.items() if old != new}, catalogue)
            yield Furnished(renamed, tuple(added), _note(added, failures))
        except Refused:
            for name in () if dry_run else added:
                with suppress(Refused):
                    await self.remove_model(name)
            raise


def _note(added: list[str], failures: dict[str, str]) -> str:
    notes = [f"It brings the models {first_few(added)}."] if added else []
    if failures:
        notes.append(f"Its models {first_few(list(failures))} cannot be added. {next(iter(failures.values()))}")
    return " ".join(notes)
