"""A session's calls that put a layout's models in its file, and that give them to the world where it is loaded."""

import asyncio
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from warpgarden_shared.building import gallery, layout_code, layout_file, layout_models
from warpgarden_shared.building.layout_file import MAX_FILE_BYTES, Layout
from warpgarden_shared.building.layout_import import first_few
from warpgarden_shared.building.layout_models import CarriedModel
from warpgarden_shared.errors import Refused
from warpgarden_shared.models.kinds import free_name, kind_name
from warpgarden_shared.models.mesh import hash_of

from .model_calls import ModelCalls


class ImportedModels(NamedTuple):
    layout: Layout  # with its models under the names that they have in this world
    added: tuple[str, ...] = ()  # in a dry run, those that would be
    note: str = ""
    names: Mapping[str, str] = {}  # those names, by the file's own
    lacking: Collection[str] = ()  # those among them that could not be added

    def for_gallery(self, file: bytes) -> tuple[bytes, list[str]]:
        """The layout's file without the models that the world has, and the names of any others that do not fit."""
        if not self.layout.models:
            return file, []
        bare = layout_models.without_models(file, self.names)
        room = min(gallery.MAX_PACKED_BYTES - len(layout_code.packed(bare)), gallery.MAX_ENTRY_BYTES - len(bare))
        named = ((self.names.get(it.settings.name, ""), it) for it in self.layout.models)
        others = [it._replace(settings=it.settings._replace(name=name)) for name, it in named if name in self.lacking]
        return layout_models.trimmed(bare, others, room)


class CarriedModelCalls(ModelCalls):
    async def with_models(
        self, file: bytes, kinds: Collection[str], carried: Collection[CarriedModel] = ()
    ) -> tuple[bytes, str]:
        """A layout's file with the models among those kinds, and a sentence about any that it has no room for."""
        if not any(self.replica.catalogue[name].mesh for name in kinds) and not carried:
            return file, ""
        models = [it for it in await self.models() if it.name in kinds]
        room = MAX_FILE_BYTES - len(file) - sum(layout_models.size_in_file(len(it.mesh)) for it in carried)
        left_out = layout_models.too_large({it.name: it.size for it in models}, room)
        fitting = (it for it in models if it.name not in left_out)
        own = [CarriedModel.of(it.settings, await self.meshes.packed(it.hash)) for it in fitting]
        whole = await asyncio.to_thread(layout_models.with_models, file, [*own, *carried])
        note = f"A layout holds {MAX_FILE_BYTES // 10**6} MB, so these models are left out: {first_few(left_out)}."
        return whole, note if left_out else ""

    async def completed(self, file: bytes) -> tuple[bytes, str]:
        """The same for a file from this world's server, which leaves out the models that the world has."""
        catalogue = self.replica.catalogue
        if not catalogue.has_models:
            return file, ""
        layout = await asyncio.to_thread(layout_file.parse, file)
        kinds = {it.kind(catalogue) for it in layout.entries} - {it.settings.name for it in layout.models}
        if not any(catalogue[name].mesh for name in kinds):
            return file, ""
        return await self.with_models(await asyncio.to_thread(layout_models.without_models, file), kinds, layout.models)

    @asynccontextmanager
    async def _importing_models(self, layout: Layout, *, dry_run: bool) -> AsyncIterator[ImportedModels]:
        """Add the models that a layout uses and the world lacks. If the block is refused, they are removed again."""
        if not layout.models:
            yield ImportedModels(layout)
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
            yield ImportedModels(renamed, tuple(added), _note(added, failures), names, failures)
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
