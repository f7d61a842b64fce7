"""A bundle: one model with just the files that it names, as a zip."""

import io
import posixpath
import zipfile
from collections.abc import Callable

from .references import LICENCE, MAX_FILE_BYTES, MAX_FILES, named_files, too_large

Read = Callable[[str, int], bytes]  # at most so many bytes of the file at a path in a pack


def gathered(model: str, find: Callable[[str, str], str | None], read: Read, licence: bytes = b"") -> bytes:
    """The same files always give the same bytes."""
    paths, room, output = [model], MAX_FILE_BYTES, io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for path in paths:
            data = read(path, room + 1)
            if (room := room - len(data)) < 0:
                raise too_large().about(posixpath.basename(model))
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED, 1)
            named = dict.fromkeys(find(path, name) for name in named_files(path, data)[:MAX_FILES])
            paths += [it for it in named if it and it not in paths]
        if licence:
            archive.writestr(zipfile.ZipInfo(LICENCE), licence)
    return output.getvalue()
