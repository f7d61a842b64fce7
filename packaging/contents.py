"""What goes into the bundle beyond what PyInstaller finds by following imports, and what stays out."""

import inspect
import re
import sys
from collections.abc import Iterator
from importlib.metadata import PackagePath, distributions
from pathlib import PurePath

# These import by name, from compiled code or on first use, or keep files beside their modules.
TAKEN_WHOLE = (
    "warpgarden",
    "confusable_homoglyphs",
    "iroh",
    "opuslib-next-bundled",
    "pyglet",
    "pyglm",
    "rapier3d",
    "trimesh",
    "truststore",
    "zeroconf",
)
IMPORTED_BY_COMPILED_CODE = ("_cffi_backend",)  # by miniaudio's
# Under the LGPL, so they stay as plain files that anyone can swap.
REPLACEABLE = ("zeroconf",)
# The core stays as plain files too, since it checks its compiled modules against its sources.
CORE = "warpgarden_shared.core"

_TOOLS = "_pytest hatchling mypy mypyc pip pkg_resources pytest setuptools _distutils_hack distutils"
_UNUSED_STANDARD = "_uuid curses doctest pdb pydoc pydoc_data readline tkinter unittest xmlrpc"
_UNUSED_EXTRAS = """PIL._avif PIL.AvifImagePlugin PIL._imagingtk PIL.ImageQt PIL.ImageTk confusable_homoglyphs.cli
    markdown_it numpy.f2py numpy.testing pydantic.mypy pyglet.experimental pyglet.media pygments rich
    psycopg trimesh.viewer"""
LEFT_OUT = f"{_TOOLS} {_UNUSED_STANDARD} {_UNUSED_EXTRAS}".split()

# The bundle's libraries shadow the system's, and a graphics or sound driver that is newer than ours would fail on them.
_LINUX_HAS = (
    r"lib(stdc\+\+|gcc_s|z|zstd|lzma|expat|tinfo|E?GL\w*|OpenGL|gbm|drm|X\w+|xcb[a-z0-9-]*?|fontconfig|freetype)\.so.*"
)
# Part of Windows since version 10.
_WINDOWS_HAS = r"(api-ms-win-.*|ucrtbase|bcryptprimitives)\.dll"
_FOR_DEVELOPERS = (".c", ".h", ".lib", ".md", ".pxd", ".pyc", ".pyi", ".pyx", ".typed")


def modules() -> list[str]:
    found = [*map(_module_of, _files_taken_whole()), *IMPORTED_BY_COMPILED_CODE]
    return [it for it in found if it and not any(f"{it}.".startswith(f"{out}.") for out in LEFT_OUT)]


def data() -> list[tuple[str, str]]:
    """Each file, and its folder in the bundle. PyInstaller sees for itself which of them are libraries."""
    return [
        (str(file.locate()), str(file.parent))
        for file in _files_taken_whole()
        if not _module_of(file) and file.suffix not in _FOR_DEVELOPERS
        if not file.parts[0].endswith(".dist-info") or file.name == "METADATA"
    ]


def is_left_to_the_system(place: str) -> bool:
    """Takes a library's place in the bundle. A wheel's copies have a hash in their names, and shadow nothing."""
    name = PurePath(place).name
    if sys.platform == "win32":
        return bool(re.fullmatch(_WINDOWS_HAS, name, re.IGNORECASE))
    return bool(re.fullmatch(_LINUX_HAS, name)) and not re.search(r"-[0-9a-f]{8}\.so", name)


def _files_taken_whole() -> Iterator[PackagePath]:
    for name in TAKEN_WHOLE:
        for distribution in distributions(name=name):  # none where it has no build for this platform
            yield from (file for file in distribution.files or () if file.parts[0] != "..")


def _module_of(file: PackagePath) -> str | None:
    is_plain_library = file.name.startswith("lib") and file.suffixes == [".so"]
    if file.parent.as_posix() == f"{CORE.replace('.', '/')}/compiled":
        return None
    if file.suffix == ".pyc" or is_plain_library or not (name := inspect.getmodulename(file.name)):
        return None
    return ".".join((*file.parent.parts, name)).removesuffix(".__init__")
