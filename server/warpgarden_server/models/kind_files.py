"""A world's catalogue as it starts: the built-in kinds, the host's own files, and the models in the store."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

import warpgarden_assets
from warpgarden_shared.errors import Refused
from warpgarden_shared.models.bundling import gathered
from warpgarden_shared.models.kinds import MAX_CREDIT_LENGTH, ModelSettings, kind_of, own_height
from warpgarden_shared.models.mesh import unpack
from warpgarden_shared.models.references import MAX_FILE_BYTES, MODEL_SUFFIXES, Paths, too_large
from warpgarden_shared.text import CONSOLE_NAME
from warpgarden_shared.text_files.reading import at_toml_key, parse_toml, read_toml, text_of
from warpgarden_shared.zones.catalogue import Angle, Catalogue, Kind, Length, Part, Solid, checked_kind

from ..store.meshes import MeshStore
from ..store.models import ModelStore, StoredKind
from .importing import import_model_now


class _Entry(Kind):
    """A kind's file that names a model. Any key of a kind that it gives counts instead of what would be fitted."""

    model: str
    height: Length | None = None
    turn: Angle = 0
    credit: Annotated[str, Field(max_length=MAX_CREDIT_LENGTH)] = ""
    solids: Annotated[tuple[Solid, ...], Field(min_length=1, max_length=16)] = ()
    parts: Annotated[tuple[Part, ...], Field(max_length=100)] = ()


class _ModelFile(NamedTuple):
    entry: _Entry
    digest: str  # of the entry and the model's files, which are imported again only when this changes


class KindFiles:
    """Making it reads the files, so that most faults in them are refused before the world is opened."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._texts = folder, warpgarden_assets.catalogue_entries(folder)
        self._models = {file: self._read(file, text) for file, text in self._texts.items() if _names_a_model(text)}
        Catalogue.from_toml(self._texts, {file: it.entry for file, it in self._models.items()})

    def catalogue(self, models: ModelStore, meshes: MeshStore) -> Catalogue:
        stored = models.kinds()
        added = {f"the model {kind.name!r} that was added to the world": kind for kind, source in stored if not source}
        # Names are checked first, so that no file takes the row of a model that was added.
        Catalogue.from_toml(self._texts, added | {file: it.entry for file, it in self._models.items()})
        known = {source: kind for kind, source in stored if source}
        made = {file: known.get(it.digest) or self._make(file, it, models, meshes) for file, it in self._models.items()}
        if gone := {kind.name for kind in known.values()} - {kind.name for kind in made.values()}:
            models.remove(gone)
        return Catalogue.from_toml(self._texts, added | made)

    def _read(self, file: str, text: bytes) -> _ModelFile:
        try:
            entry = read_toml(_Entry, text)
        except Refused as refusal:
            raise refusal.about(file) from None
        try:
            digest = hashlib.sha256(text + self._bundle(entry.model)).hexdigest()
        except Refused as refusal:
            raise at_toml_key(refusal, text, "model").about(file) from None
        return _ModelFile(entry.model_copy(update={"name": checked_kind(entry, file, text).name}), digest)

    def _bundle(self, model: str) -> bytes:
        """Only what is in the folder can be named, since that is what a backup holds."""
        folder = self._folder
        files = Paths(it.relative_to(folder).as_posix() for it in folder.rglob("*") if it.is_file())

        def read(path: str, most: int) -> bytes:
            with (folder / path).open("rb") as file:
                return file.read(most)

        if not model.lower().endswith((*MODEL_SUFFIXES, ".zip")):
            raise Refused("invalid", "a model is a .glb, .gltf or .obj file, or a zip of one.")
        if (path := files.get("", model)) is None:
            raise Refused("not_found", f"there is no {model} in {folder}.", "Put the model in that folder.")
        if not path.lower().endswith(".zip"):
            return gathered(path, files.get, read)
        if len(bundle := read(path, MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
            raise too_large()
        return bundle

    def _make(self, file: str, model: _ModelFile, models: ModelStore, meshes: MeshStore) -> Kind:
        entry = model.entry
        try:
            imported = import_model_now(self._bundle(entry.model))
            mesh, hash = unpack(imported.packed), meshes.put(imported.packed, CONSOLE_NAME)
            height, credit = entry.height or own_height(mesh, imported.metres), entry.credit or imported.credit
            behaviour = entry.behaviour or ("seat" if entry.seats else "none")
            settings = ModelSettings(entry.name, height, entry.turn, entry.price, credit, entry.solid, behaviour)
            fitted = kind_of(hash, mesh, settings)
        except Refused as refusal:
            raise refusal.about(entry.model).about(file) from None
        given = entry.model_fields_set & Kind.model_fields.keys() - {"mesh"}
        kind = fitted.model_copy(update={key: getattr(entry, key) for key in given})
        models.put(StoredKind(kind, model.digest), settings, CONSOLE_NAME, time.time())
        return kind


def _names_a_model(text: bytes) -> bool:
    with suppress(Refused):  # reading it as a plain kind says what is wrong
        return b"model" in text and "model" in parse_toml(text_of(text))
    return False
