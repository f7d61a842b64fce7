"""How a model's file names other files. The client gathers them by these rules, and the server finds them again."""

import json
import posixpath
import re
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from ..errors import Refused
from ..text import name_key

MODEL_SUFFIXES = (".glb", ".gltf", ".obj")  # the best first, for a pack that has each model in several
MAX_FILE_BYTES = 50_000_000  # of a model with the files that it names
MAX_FILES = 1_000  # that a model names
LICENCE = "warpgarden-licence.txt"  # in a bundle: the start of its pack's licence
ZIP_METHODS = (0, 8)  # stored and deflated, the only two with which zipfile bounds what it expands at once
AGAIN = "Download or export it again."
MAPS = ("map_kd", "map_ke", "map_d")  # the textures of an OBJ's material that are used

_GLB_HEADER, _GLB_CHUNK = struct.Struct("<4sII"), struct.Struct("<I4s")
_MAP_OPTIONS = re.compile(r"(?:-(?:[ost]|mm)(?:\s+[-+.\d]+(?=\s)){1,3}\s+|-[a-z]+\s+\S+\s+)*", re.IGNORECASE)


def is_hidden(path: str) -> bool:
    """The files that macOS adds to a zip have the names of models, but are none."""
    return any(part.startswith(".") or part == "__MACOSX" for part in path.split("/"))


def is_model_name(path: str) -> bool:
    return path.lower().endswith(MODEL_SUFFIXES) and not is_hidden(path)


def too_large() -> Refused:
    cause = f"The model is over {MAX_FILE_BYTES // 10**6} MB, unpacked and with its textures."
    return Refused("limit", cause, "Use a simpler one, or make its textures smaller.")


def cut_off(what: str = "The file") -> Refused:
    return Refused("invalid", f"{what} is cut off or damaged.", AGAIN)


class Paths:
    """The files of a pack. Models are often made where case does not matter, and a backslash parts folders."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._exact = set(paths)
        self._folded = {name_key(path): path for path in sorted(self._exact)}

    def find(self, source: str, name: str) -> str:
        """The file that the file `source` means by `name`. Raises `Refused`."""
        for path in places(source, name):
            if found := path if path in self._exact else self._folded.get(name_key(path)):
                return found
        shown, remedy = name[-100:], "Put that file beside the model, and export it again with relative paths."
        if re.match(r"(?!file:)[a-z][a-z0-9+.-]+:|[/\\]{2}", name, re.IGNORECASE):
            raise Refused("invalid", f"The model names {shown}, which is on a network and is not fetched.", remedy)
        if _leaves(_joined(source, unquote(name))):
            raise Refused("invalid", f"The model names {shown}, which is outside its folder.", remedy)
        remedy = "Keep the model with the files that came with it, or add the whole zip or folder."
        raise Refused("not_found", f"The model needs the file {unquote(shown)}, which is missing.", remedy)

    def get(self, source: str, name: str) -> str | None:
        """The same for whoever only gathers files, and leaves it to the import to say what is missing."""
        with suppress(Refused):
            return self.find(source, name)
        return None


def places(source: str, name: str) -> list[str]:
    """Where a named file may be, in order. None is outside the pack."""
    paths = [_joined(source, it) for it in (unquote(name), name)]
    if source.lower().endswith((".obj", ".mtl")):  # these often keep the path that a file had on its maker's disk
        paths += [_joined(source, folder + posixpath.basename(paths[0])) for folder in ("", "textures/")]
    return [path for path in dict.fromkeys(paths) if not _leaves(path)]


def _joined(source: str, name: str) -> str:
    name = name.replace("\\", "/")
    return name if ":" in name else posixpath.normpath(posixpath.join(posixpath.dirname(source), name))


def _leaves(path: str) -> bool:
    return ":" in path or path.split("/")[0] in ("", "..")


def split_gltf(data: bytes) -> tuple[dict[str, Any], bytes]:
    """The JSON of a .gltf or a .glb, and the binary chunk of the latter."""
    binary = b""
    try:
        if data.startswith(b"glTF"):
            _, version, length = _GLB_HEADER.unpack_from(data)
            if version != 2:
                raise Refused("invalid", f"The file is glTF {version}.", "Export it as glTF 2.0.")
            if length > len(data):
                raise cut_off()
            start = _GLB_HEADER.size + _GLB_CHUNK.size
            end = start + _GLB_CHUNK.unpack_from(data, _GLB_HEADER.size)[0]
            data, binary = data[start:end], data[end + _GLB_CHUNK.size : length]
        document = json.loads(data)
    except (ValueError, struct.error, RecursionError):
        raise Refused("invalid", "The file is cut off, or is not glTF.", AGAIN) from None
    if not isinstance(document, dict) or "asset" not in document:
        raise Refused("invalid", "The file is not glTF.", AGAIN)
    return document, binary


def statements(data: bytes) -> Iterator[tuple[str, str]]:
    """Each line of an OBJ or of its materials, as its first word in lower case and the rest."""
    for line in re.sub(r"\\\r?\n", " ", data.decode("utf-8-sig", "replace")).splitlines():
        if len(words := line.split(None, 1)) == 2:
            yield words[0].lower(), words[1].strip()


def libraries(rest: str) -> list[str]:
    """The files of an `mtllib`. Spaces part them, but are also in their names."""
    return re.split(r"(?<=\.mtl)\s+", rest.replace('"', ""), flags=re.IGNORECASE)


def split_map(rest: str) -> tuple[str, str]:
    """The options of a material's texture, and its file."""
    options = _MAP_OPTIONS.match(rest)
    assert options
    return options[0], rest[options.end() :].strip('"')


def named_files(path: str, data: bytes) -> list[str]:
    """Those that a model or an OBJ's materials name. A damaged file names none, and is refused when it is imported."""
    if path.lower().endswith(".obj"):
        return [name for word, rest in statements(data) if word == "mtllib" for name in libraries(rest)]
    if path.lower().endswith(".mtl"):
        return [split_map(rest)[1] for word, rest in statements(data) if word in MAPS]
    if not path.lower().endswith(MODEL_SUFFIXES):
        return []
    try:
        document, _ = split_gltf(data)
        uris = [it["uri"] for key in ("buffers", "images") for it in document.get(key, ()) if "uri" in it]
        return [uri for uri in uris if not uri.startswith("data:")]
    except (Refused, TypeError, AttributeError):
        return []
