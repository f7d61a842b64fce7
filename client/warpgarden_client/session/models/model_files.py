"""Finding the models in a file, a folder or a zip, and gathering each with the files that it names."""

import hashlib
import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple, cast

from warpgarden_shared.errors import Refused
from warpgarden_shared.models.bundling import gathered
from warpgarden_shared.models.kinds import kind_name, numbered
from warpgarden_shared.models.references import (
    MODEL_SUFFIXES,
    ZIP_METHODS,
    Paths,
    cut_off,
    is_hidden,
    is_model_name,
    places,
)
from warpgarden_shared.text import name_key

MAX_PACK_MODELS = 500
MAX_PACK_FILES = 20_000
MAX_PACK_BYTES = 500_000_000  # of its bundles together
MAX_ZIP_DEPTH = 2  # of zips inside a folder or a zip
LICENCE_BYTES = 4_000
FORMATS = "Use a .glb, .gltf or .obj file, or a zip or a folder of those."


_FORMAT_WORD = r"(glb|gltf|obj)"
_NO_NAMES = re.compile(rf"scene|models?|source|{_FORMAT_WORD}([-_ ]format)?", re.IGNORECASE)

_Open = Callable[[], IO[bytes]]


class Bundle(NamedTuple):
    name: str  # one that a kind can have
    contents: bytes | Refused  # or why they could not be gathered

    @property
    def data(self) -> bytes:
        """A zip of one model with its files. Raises `Refused`, as its upload might."""
        if isinstance(self.contents, Refused):
            raise self.contents
        return self.contents


def is_model(path: Path) -> bool:
    """Whether it may be a model or a pack of them, to judge by its name."""
    return path.suffix.lower() in (*MODEL_SUFFIXES, ".zip") or path.is_dir()


def bundles(path: Path) -> list[Bundle]:
    """Raises `Refused`. A fault in one model of several is left for its upload to name, so that it spoils no other."""
    found: dict[str, Bundle] = {}
    try:
        if not is_model(path):
            raise Refused("invalid", f"{path.name} is not a model that can be read.", FORMATS)
        for name, contents in (_in_folder if path.is_dir() else _in_zip if _is_zip(path.name) else _in_file)(path):
            name = next(it for it in numbered(name) if it not in found)
            found[name] = Bundle(name, contents)
            size = sum(len(it.contents) for it in found.values() if isinstance(it.contents, bytes))
            if len(found) > MAX_PACK_MODELS or size > MAX_PACK_BYTES:
                raise _too_many(f"{MAX_PACK_MODELS} models or {MAX_PACK_BYTES // 10**6} MB")
    except OSError as error:
        raise _unreadable(error, path) from None
    if not found:
        raise Refused("invalid", f"{path.name} holds no model that can be read.", FORMATS)
    if all(isinstance(it.contents, Refused) for it in found.values()):
        raise cast(Refused, next(iter(found.values())).contents)
    return list(found.values())


def _unreadable(error: OSError, subject: object) -> Refused:
    return Refused("not_found", f"{error.filename or subject} cannot be read: {error.strerror}.")


def _is_zip(path: str) -> bool:
    return path.lower().endswith(".zip") and not is_hidden(path)


def _too_many(limit: str) -> Refused:
    return Refused("limit", f"That pack holds over {limit}.", "Add a part of it at a time.")


def _in_file(path: Path) -> Iterator[Bundle]:
    """Its folder may be all of someone's downloads, so that is not searched."""
    path = path.resolve(strict=True)

    def find(source: str, name: str) -> str | None:
        return next(filter(None, (_on_disk(path.parent, it) for it in places(source, name))), None)

    def read(name: str, most: int) -> bytes:
        with _opened(path.parent / name) as file:
            return file.read(most)

    stem = re.sub(rf"(\.{_FORMAT_WORD})+$", "", path.name, flags=re.IGNORECASE)
    yield Bundle(kind_name(path.parent.name if stem.lower() == "scene" else stem), gathered(path.name, find, read))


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


def _in_folder(folder: Path) -> Iterator[Bundle]:
    folder = folder.resolve()
    if len(entries := list(islice(folder.rglob("*"), MAX_PACK_FILES + 1))) > MAX_PACK_FILES:
        raise _too_many(f"{MAX_PACK_FILES:,} files")
    files = {it.relative_to(folder).as_posix(): it for it in entries if _is_file_in(folder, it)}
    yield from _Pack(folder.name, {name: partial(_opened, it) for name, it in files.items()}).bundles()


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


def _in_zip(path: Path) -> Iterator[Bundle]:
    with path.open("rb") as file:
        yield from _Pack(path.stem, _zipped(path.name, file)).bundles()


def _zipped(name: str, file: IO[bytes]) -> dict[str, _Open]:
    def opened(entry: zipfile.ZipInfo) -> IO[bytes]:
        if entry.compress_type not in ZIP_METHODS:
            raise NotImplementedError
        return archive.open(entry)

    with _reading(name):
        entries = (archive := zipfile.ZipFile(file)).infolist()
    if len(entries) > MAX_PACK_FILES:
        raise _too_many(f"{MAX_PACK_FILES:,} files")
    files = (it for it in entries if not it.is_dir())
    return {posixpath.normpath(it.filename.replace("\\", "/")).lstrip("/"): partial(opened, it) for it in files}


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError):
        raise cut_off(name) from None
    except RuntimeError:
        cause = f"{name} has a password, or is packed in an unusual way."
        raise Refused("invalid", cause, "Unpack it, and add the folder.") from None
    except OSError as error:
        raise _unreadable(error, name) from None


class _Pack:
    """A zip inside it counts as a folder of that name."""

    def __init__(self, title: str, files: dict[str, _Open]) -> None:
        self._title, self._files = title, files
        self._room = MAX_PACK_BYTES  # for the zips inside it, which are held in memory

    def bundles(self) -> Iterator[Bundle]:
        yield from self._open_zips(list(self._files), MAX_ZIP_DEPTH)
        paths, seen = Paths(self._files), set[tuple[str, bytes]]()
        licences = [it for it in self._files if re.fullmatch(r"(.*/)?licen[cs]e(\.txt|\.md)?", it.lower())]
        for name, model in _in_best_format(filter(is_model_name, self._files), self._title):
            over_it = [it for it in licences if PurePosixPath(model).is_relative_to(posixpath.dirname(it))]
            digest = hashlib.sha256()
            try:
                licence = self._read(max(over_it, key=len), LICENCE_BYTES) if over_it else b""
                data = gathered(model, paths.get, partial(self._read, digest=digest.update), licence)
            except Refused as refusal:
                yield Bundle(name, refusal)
                continue
            if (name, digest.digest()) not in seen:  # as it is where a zip lies beside what was unpacked from it
                seen.add((name, digest.digest()))
                yield Bundle(name, data)

    def _open_zips(self, paths: list[str], depth: int) -> Iterator[Bundle]:
        """It yields only those that fail."""
        for path in sorted(filter(_is_zip, paths)) if depth else ():
            try:
                if len(data := self._read(path, self._room + 1)) > self._room:
                    self._room = 0
                    raise _too_many(f"{MAX_PACK_BYTES // 10**6} MB of zips")
                self._room -= len(data)
                inner = {f"{path[:-4]}/{name}": it for name, it in _zipped(path, io.BytesIO(data)).items()}
                if len(self._files) + len(inner) > MAX_PACK_FILES:
                    raise _too_many(f"{MAX_PACK_FILES:,} files")
            except Refused as refusal:
                yield Bundle(_name(path[:-4], self._title), refusal)
                continue
            self._files = inner | self._files
            yield from self._open_zips(list(inner), depth - 1)

    def _read(self, path: str, most: int, digest: Callable[[bytes], object] = len) -> bytes:
        with _reading(path), self._files[path]() as file:
            digest(data := file.read(most))
        return data


def _in_best_format(models: Iterable[str], title: str) -> list[tuple[str, str]]:
    """A pack often has each model in several formats. Each is given with its name."""
    ranked = [(_name(it, title), MODEL_SUFFIXES.index(PurePosixPath(it).suffix.lower()), it) for it in models]
    best = {name: rank for name, rank, _ in sorted(ranked, reverse=True)}
    return [(name, path) for name, rank, path in sorted(ranked) if rank == best[name]]


def _name(path: str, title: str) -> str:
    """Some sites call every model `scene`, and name only a folder over it."""
    stems = (re.sub(rf"([-_. ]{_FORMAT_WORD})+$", "", it, flags=re.IGNORECASE) for it in (title, *path.split("/")))
    return kind_name(next((it for it in reversed(list(stems)) if not _NO_NAMES.fullmatch(it)), "model"))
