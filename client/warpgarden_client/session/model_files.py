"""Finding the models in a file, a folder or a zip, and gathering each with the files that it names."""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count, islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.models.bundling import Read, gathered
from warpgarden_shared.models.kinds import kind_name
from warpgarden_shared.models.references import (
    MODEL_SUFFIXES,
    ZIP_METHODS,
    Paths,
    cut_off,
    is_model_name,
    places,
)
from warpgarden_shared.text import name_key

MAX_PACK_MODELS = 500
MAX_PACK_FILES = 20_000
MAX_PACK_BYTES = 500_000_000  # of its bundles together
LICENCE_BYTES = 4_000
FORMATS = "Use a .glb, .gltf or .obj file, or a zip or a folder of those."


class Bundle(NamedTuple):
    name: str  # one that a kind can have
    data: bytes  # a zip of one model with its files


def is_model(path: Path) -> bool:
    """Whether it may be a model or a pack of them, to judge by its name."""
    return path.suffix.lower() in (*MODEL_SUFFIXES, ".zip") or path.is_dir()


def bundles(path: Path) -> list[Bundle]:
    """Raises `Refused`. A fault inside a model is left for its import to name, so that it spoils no other."""
    found: dict[str, Bundle] = {}
    try:
        if not is_model(path):
            raise Refused("invalid", f"{path.name} is not a model that can be read.", FORMATS)
        for name, data in (_in_folder if path.is_dir() else _in_zip if _is_zip(path) else _in_file)(path):
            numbered = (f"{name[:35]}_{number}" for number in count(2))
            name = next(it for it in numbered if it not in found) if name in found else name
            found[name] = Bundle(name, data)
            if len(found) > MAX_PACK_MODELS or sum(len(it.data) for it in found.values()) > MAX_PACK_BYTES:
                raise _too_many(f"{MAX_PACK_MODELS} models or {MAX_PACK_BYTES // 10**6} MB")
    except OSError as error:
        raise Refused("not_found", f"{error.filename or path} cannot be read: {error.strerror}.") from None
    if not found:
        raise Refused("invalid", f"{path.name} holds no model that can be read.", FORMATS)
    return list(found.values())


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _too_many(limit: str) -> Refused:
    return Refused("limit", f"That pack holds over {limit}.", "Add a part of it at a time.")


def _in_file(path: Path) -> Iterator[Bundle]:
    """Its folder may be all of someone's downloads, so that is not searched."""
    path = path.resolve(strict=True)

    def find(source: str, name: str) -> str | None:
        return next(filter(None, (_on_disk(path.parent, it) for it in places(source, name))), None)

    yield Bundle(_name(path.name, path.parent.name), gathered(path.name, find, _reader(path.parent)))


def _on_disk(folder: Path, path: str) -> str | None:
    """The path as the disk spells it, unless a link takes it out of the folder."""
    found = folder
    for part in path.split("/"):
        entries = list(found.iterdir()) if found.is_dir() else []
        alike = [it for it in entries if name_key(it.name) == name_key(part)]
        if not alike:
            return None
        found = max(alike, key=lambda it: it.name == part)
    return found.relative_to(folder).as_posix() if _is_file_in(folder, found) else None


def _is_file_in(folder: Path, file: Path) -> bool:
    return file.is_file() and file.resolve().is_relative_to(folder)


def _reader(folder: Path) -> Read:
    def read(path: str, most: int) -> bytes:
        with (folder / path).open("rb") as file:
            return file.read(most)

    return read


def _in_folder(folder: Path) -> Iterator[Bundle]:
    folder = folder.resolve()
    if len(entries := list(islice(folder.rglob("*"), MAX_PACK_FILES + 1))) > MAX_PACK_FILES:
        raise _too_many(f"{MAX_PACK_FILES:,} files")
    paths = [it.relative_to(folder).as_posix() for it in entries if _is_file_in(folder, it)]
    yield from _in_pack(folder.name, paths, _reader(folder))


def _in_zip(path: Path) -> Iterator[Bundle]:
    try:
        with zipfile.ZipFile(path) as archive:
            if len(archive.infolist()) > MAX_PACK_FILES:
                raise _too_many(f"{MAX_PACK_FILES:,} files")
            entries = {posixpath.normpath(it.filename.replace("\\", "/")).lstrip("/"): it for it in archive.infolist()}

            def read(name: str, most: int) -> bytes:
                if entries[name].compress_type not in ZIP_METHODS:
                    raise NotImplementedError
                with archive.open(entries[name]) as file:
                    return file.read(most)

            yield from _in_pack(path.stem, [name for name, it in entries.items() if not it.is_dir()], read)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError):
        raise cut_off(path.name) from None
    except RuntimeError:
        cause = f"{path.name} has a password, or is packed in an unusual way."
        raise Refused("invalid", cause, "Unpack it, and add the folder.") from None


def _in_pack(title: str, paths: list[str], read: Read) -> Iterator[Bundle]:
    files = Paths(paths)

    def find(source: str, name: str) -> str | None:
        with suppress(Refused):
            return files.find(source, name)
        return None

    licences = [it for it in paths if re.fullmatch(r"licen[cs]e(\.txt|\.md)?", posixpath.basename(it).lower())]
    for model in _in_best_format(filter(is_model_name, paths), title):
        over_it = [it for it in licences if PurePosixPath(model).is_relative_to(posixpath.dirname(it))]
        licence = read(max(over_it, key=len), LICENCE_BYTES) if over_it else b""
        yield Bundle(_name(model, title), gathered(model, find, read, licence))


def _in_best_format(models: Iterable[str], title: str) -> list[str]:
    """A pack often has each model in several formats."""
    ranked = [(_name(it, title), MODEL_SUFFIXES.index(PurePosixPath(it).suffix.lower()), it) for it in models]
    best = {name: rank for name, rank, _ in sorted(ranked, reverse=True)}
    return [path for name, rank, path in sorted(ranked) if rank == best[name]]


def _name(path: str, title: str) -> str:
    """Some sites call every model `scene`, and name only its folder."""
    stem = re.sub(r"(\.(glb|gltf|obj))+$", "", posixpath.basename(path), flags=re.IGNORECASE)
    return kind_name((PurePosixPath(path).parent.name or title) if stem.lower() == "scene" else stem)
