"""From a zip of one model with its files, to a packed mesh. Any bytes give that or a refusal."""

import io
import re
import zipfile
import zlib

import numpy as np

from warpgarden_shared.errors import Refused
from warpgarden_shared.models.kinds import MAX_CREDIT_LENGTH
from warpgarden_shared.models.mesh import pack, unpack
from warpgarden_shared.models.references import (
    AGAIN,
    LICENCE,
    MAX_FILE_BYTES,
    MAX_FILES,
    ZIP_METHODS,
    cut_off,
    is_model_name,
    too_large,
)
from warpgarden_shared.text import plain

from .assembly import assembled
from .caps import too_much_memory
from .gltf import read_gltf
from .surfaces import Files


def read_bundle(bundle: bytes) -> tuple[bytes, float, int, str]:
    """The fields of an `Imported`."""
    try:
        contents = _unzipped(bundle)
        if not (path := next(filter(is_model_name, contents), None)):
            raise Refused("invalid", "The zip holds no model.", "Use a .glb, .gltf or .obj file.")
        with np.errstate(all="ignore"):  # what is not finite is refused by name
            if path.lower().endswith(".obj"):
                from .obj import read_obj  # trimesh takes longer to load than most models do

                model = read_obj(Files(path, contents))
            else:
                model = read_gltf(Files(path, contents))
            mesh, metres = assembled(model)
        unpack(packed := pack(mesh))  # as every client will
    except MemoryError:
        raise too_much_memory() from None
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        what = f"it lacks {error}" if isinstance(error, KeyError) else "its parts do not fit together"
        raise Refused("invalid", f"The model is damaged: {what[:100]}.", AGAIN) from error
    credit = plain(model.credit or _credit(contents.get(LICENCE, b"")))[:MAX_CREDIT_LENGTH].strip()
    return packed, metres, sum(len(it.faces) for it in model.surfaces), credit


def _unzipped(bundle: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(bundle)) as archive:
            entries = archive.infolist()
            if len(entries) > MAX_FILES + 2:
                raise Refused("limit", f"The model has over {MAX_FILES:,} files.", "Export it as one .glb.")
            if sum(it.file_size for it in entries) > MAX_FILE_BYTES + 10_000:  # with room for a licence
                raise too_large()
            if any(it.compress_type not in ZIP_METHODS for it in entries):
                raise Refused("invalid", "The zip is packed in an unusual way.", "Unpack it, and add the folder.")
            return {it.filename: archive.open(it).read(it.file_size) for it in entries}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError):
        raise cut_off("The zip") from None


def _credit(licence: bytes) -> str:
    """The maker and the terms, as packs' licences usually give them."""
    text = licence.decode("utf-8-sig", "replace")
    maker = re.search(r"(?:(?:created|distributed|made|models) by|author:)[ \t]*(\S[^\r\n]*)", text, re.IGNORECASE)
    terms = re.search(r"\bCC(0|[- ]BY[-A-Z]*([- ]\d\.\d)?)", text)
    return ", ".join(filter(None, (maker and maker[1].strip(), terms and terms[0])))
