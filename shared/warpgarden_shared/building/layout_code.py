"""A layout file made small: packed into bytes for the wire, or into a code that can be pasted in a chat."""

import re
import zlib
from base64 import b64decode, b64encode

from ..errors import Refused
from .layout_file import MAX_FILE_BYTES

PREFIX = "warpgarden-layout-1:"
MAX_NAME_BYTES = 240
MAX_MODEL_BYTES = 1_000_000  # the most of a file's models that go into a code, which has to fit a clipboard
MAX_CODE_LENGTH = 2 * MAX_FILE_BYTES  # base64 adds a third, and a chat adds its quotes

_NOT_BASE64 = re.compile(r"[^A-Za-z0-9+/]+")


def packed(data: bytes) -> bytes:
    return zlib.compress(data)


def unpacked(data: bytes, most: int = MAX_FILE_BYTES) -> bytes:
    """It never unpacks more than `most` bytes. Whatever follows the packed data is ignored."""
    stream = zlib.decompressobj()
    try:
        whole = stream.decompress(data, most + 1)
    except zlib.error:
        raise _damaged() from None
    if len(whole) > most:
        raise Refused("limit", f"That layout is over {most // 10**6} MB once it is unpacked.", "Split it.")
    if not stream.eof:
        raise _damaged()
    return whole


def _damaged() -> Refused:
    return Refused("invalid", "That layout is damaged or cut short.", "Copy all of it again.")


def code_of(name: str, file: bytes) -> str:
    title = name.encode(errors="replace")[:MAX_NAME_BYTES].ljust(MAX_NAME_BYTES)
    return PREFIX + b64encode(packed(title + file)).decode()


def read_code(text: str) -> tuple[str, bytes]:
    """The name and the file. The code may have words around it, and a chat's quotes and line breaks in it."""
    if len(text) > MAX_CODE_LENGTH:
        raise Refused("limit", f"That is longer than the code of any layout of {MAX_FILE_BYTES // 10**6} MB.")
    _, found, letters = _NOT_BASE64.sub("", text).rpartition(_NOT_BASE64.sub("", PREFIX))
    if not found:
        raise Refused("invalid", "What you copied is no layout's code.", f"Copy one that starts with {PREFIX}")
    # The packed data knows its own end, so padding and any words after it do no harm.
    whole = unpacked(b64decode(letters + "A" * (-len(letters) % 4)), MAX_NAME_BYTES + MAX_FILE_BYTES)
    return whole[:MAX_NAME_BYTES].decode(errors="ignore").strip(), whole[MAX_NAME_BYTES:]
