"""Models that are imported but not yet added, each with the settings that it most likely wants."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.models.kinds import ModelSettings, free_name
from warpgarden_shared.models.mesh import Mesh
from warpgarden_shared.models.sizes import Measured, height_of, own_height, suggested_scale, words_of
from warpgarden_shared.zones.catalogue import MAX_SIZE, Catalogue

from .models.model_files import Bundle, bundles
from .session import Session

Report = Callable[[str, float], object]  # is told what is being done, and the share of the whole that is done

SENDING_SHARE = 0.5  # of one model's progress. The rest is the server's reading it
NO_ROOM = "You may add no more models to this world. Remove one first."
_WORDS_BY_BEHAVIOUR = {
    "seat": {"chair", "armchair", "couch", "sofa", "bench", "stool", "seat", "throne"},
    "lamp": {"lamp", "lantern", "lamppost", "streetlight", "torch", "candle", "chandelier"},
}


class Candidate(NamedTuple):
    hash: str
    mesh: Mesh
    settings: ModelSettings

    def is_in(self, catalogue: Catalogue) -> bool:
        """Whether the world has this very mesh under this name."""
        name = self.settings.name
        return name in catalogue and (mesh := catalogue[name].mesh) is not None and mesh.hash == self.hash


class Batch(NamedTuple):
    models: list[Candidate]
    failures: list[str]  # a sentence for each of the others


async def import_files(session: Session, paths: Sequence[Path], report: Report) -> Batch:
    """All the models in some files, folders or zips, at one scale. One that is refused holds up no other."""
    allowance = await session.model_allowance()
    if allowance.refusal or not allowance.models:
        raise Refused("forbidden", allowance.refusal or NO_ROOM)
    found, failures = list[Bundle](), list[str]()
    for path in paths:
        report(f"Opening {path.name}", 0)
        try:
            found += await asyncio.to_thread(bundles, path)
        except Refused as refusal:
            failures.append(refusal.message)

    def sent(number: int, share: float) -> None:
        place = f" ({number + 1} of {len(found)})" * (len(found) > 1)
        words = f"{'Sending' if share < 1 else 'Reading'} “{found[number].name}”{place}"
        report(words, (number + share * SENDING_SHARE) / len(found))

    models, measured = list[Candidate](), list[Measured]()
    for number, bundle in enumerate(found):
        name = bundle.name
        try:
            if len(models) >= allowance.models:
                raise Refused("limit", NO_ROOM)
            sent(number, 0)
            draft = await session.upload_model(bundle.data, partial(sent, number))
            mesh = await session.meshes.fetch(draft.hash)
        except Refused as refusal:
            failures.append(refusal.about(f"“{name}”").message)
            continue
        free = _free_name(name, draft.hash, session.replica.catalogue, models)
        models.append(Candidate(draft.hash, mesh, ModelSettings(free, credit=draft.credit, behaviour=_use_of(name))))
        measured.append(Measured(name, mesh, draft.metres))
    if models:
        scale = min(suggested_scale(measured), MAX_SIZE / max(it.metres for it in measured))
        models = [_sized(model, it.metres * scale) for model, it in zip(models, measured, strict=True)]
    if len(models) == 1 and models[0].is_in(session.replica.catalogue):
        known = {it.name: it.settings for it in await session.models()}
        models = [it._replace(settings=known.get(it.settings.name, it.settings)) for it in models]
    return Batch(models, failures)


async def add_all(session: Session, batch: Batch, report: Report) -> Batch:
    """Returns those that the world has now. Those that it had already keep their settings."""
    added, failures = list[Candidate](), list(batch.failures)
    for number, model in enumerate(batch.models):
        report(f"Adding “{model.settings.name}” ({number + 1} of {len(batch.models)})", number / len(batch.models))
        try:
            if not model.is_in(session.replica.catalogue):
                await session.add_mesh(model.hash, model.settings)
            added.append(model)
        except Refused as refusal:
            failures.append(refusal.about(f"“{model.settings.name}”").message)
    return Batch(added, failures)


def rescaled(models: Sequence[Candidate], factor: float) -> list[Candidate]:
    """They all grow alike, so they stop as the largest reaches the limit."""
    lengths = [it.settings.height / height_of(it.mesh) for it in models]
    factor = min(factor, MAX_SIZE / max(lengths))
    return [_sized(model, length * factor) for model, length in zip(models, lengths, strict=True)]


def _sized(model: Candidate, longest: float) -> Candidate:
    return model._replace(settings=model.settings._replace(height=round(own_height(model.mesh, longest), 7)))


def _use_of(name: str) -> str:
    return next((use for use, words in _WORDS_BY_BEHAVIOUR.items() if words.intersection(words_of(name))), "none")


def _free_name(name: str, hash: str, catalogue: Catalogue, others: Sequence[Candidate]) -> str:
    taken = {it.settings.name for it in others}
    names = (free_name(name if number == 1 else f"{name[:35]}_{number}", hash, catalogue) for number in count(1))
    return next(it for it in names if it not in taken)
