"""Gathering the licence of each file that the bundle holds, by finding out where that file came from."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import Distribution
from pathlib import Path

from contents import REPLACEABLE

TEXTS = Path(__file__).parent / "licence_texts"
# For what comes with no text of its own, by the name of the distribution or of the library's file.
WHEELS_WITHOUT_TEXT = {"rapier3d": "Apache-2.0.txt"}
WHEELS_WITH_PART_OF_THEIR_TEXTS = {"opuslib-next-bundled": "Opus.txt"}  # it only names the codec's licence
LIBRARIES_WITHOUT_TEXT = {
    r"lib(ssl|crypto)[-.](so\.)?3\b.*": ("OpenSSL", "Apache-2.0.txt"),
    r"(lib)?sqlite3\..*": ("SQLite", "SQLite.txt"),
    r"(vcruntime|msvcp)140.*\.dll": ("Visual-C++", "Visual-C++.txt"),
}
PYTHONS_OWN = r".*\.(py|pyd)|.*\.cpython-.*\.so|(lib)?python[\d.]*(\.dll|\.dylib|\.so[\d.]*)?|Info\.plist"
# python.org's licence for Windows has these libraries' terms appended.
IN_PYTHONS_LICENCE_ON_WINDOWS = r"(libffi-\d+|zlib1)\.dll"

REPLACING = """{name} is under the GNU Lesser General Public License, whose text is here. It is used unchanged.

You may replace it. Its Python source and its compiled modules are ordinary files, in the folder _internal/{name}; on a
Mac they are in the app's Contents/Resources/{name} and Contents/Frameworks/{name}. Put another version for Python
{python} there, or edit the source and delete the compiled modules, which only make it faster.
"""


class MissingLicence(Exception):
    """The bundle must not be shipped."""


@dataclass(frozen=True)
class Component:
    name: str
    version: str
    texts: tuple[Path, ...]
    bills_of_materials: tuple[Path, ...] = ()


class Origins:
    """Tells what a file is part of: a distribution, a conda or Debian package, or Python."""

    def __init__(self, distributions: Iterable[Distribution], python_home: Path) -> None:
        self._distributions, self._python_home = list(distributions), python_home.resolve()

    def component_of(self, file: Path) -> Component | None:
        file = file.resolve()
        if packaged := self._packaged.get(file):
            return packaged
        in_python = file.is_relative_to(self._python_home) and "site-packages" not in file.parts
        if in_python and re.fullmatch(f"{PYTHONS_OWN}|{IN_PYTHONS_LICENCE_ON_WINDOWS}", file.name, re.IGNORECASE):
            return self._python
        return _debian_package(file) or _known_library(file)

    @cached_property
    def _packaged(self) -> dict[Path, Component]:
        found: dict[Path, Component] = {}
        for component, files in (*self._conda_packages(), *map(_from_distribution, self._distributions)):
            found |= {file.resolve(): component for file in files}
        return found

    @cached_property
    def _python(self) -> Component:
        places = (Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), self._python_home / "LICENSE.txt")
        return Component("Python", sys.version.split()[0], tuple(it for it in places if it.exists()))

    def _conda_packages(self) -> Iterator[tuple[Component, list[Path]]]:
        for path in self._python_home.glob("conda-meta/*.json"):
            record = json.loads(path.read_bytes())
            unpacked = self._python_home / record["link"]["source"]  # under Wine it is absolute, but has no drive
            texts = tuple(it for it in (unpacked / "info" / "licenses").rglob("*") if it.is_file())
            if texts:
                files = [self._python_home / it for it in record["files"]]
                yield Component(record["name"], record["version"], texts), files


def gather(files: Iterable[Path], origins: Origins, folder: Path) -> None:
    """Fill the folder with the licences of those files, and an index. Raises `MissingLicence`."""
    components = {file: origins.component_of(file) for file in files}
    missing = {it.name if it else str(file) for file, it in components.items() if not it or not it.texts}
    if missing:
        raise MissingLicence(
            f"No licence was found for {', '.join(sorted(missing))}. "
            "Leave it out in packaging/contents.py, or give its licence in packaging/licences.py."
        )
    found = sorted({it for it in components.values() if it}, key=lambda it: it.name.lower())
    for component in found:
        _write(component, folder / component.name)
    lines = [f"{it.name} {it.version}".strip() for it in found]
    heading = "This program holds the following. Each has its licence in the folder of its name."
    (folder / "INDEX.txt").write_text("\n".join([heading, "", *lines, ""]), encoding="utf-8")


def _write(component: Component, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for text in component.texts:
        name, parents = text.name, iter(text.parents)
        while (folder / name).exists():  # numpy has many of one name
            name = f"{next(parents).name}-{name}"
        shutil.copyfile(text, folder / name)
    if parts := sorted({line for bill in component.bills_of_materials for line in _parts_in(bill)}):
        heading = f"The makers of {component.name} list these as built into it, under these licences."
        (folder / "COMPONENTS.txt").write_text("\n".join([heading, "", *parts, ""]), encoding="utf-8")
    if component.name in REPLACEABLE:
        note = REPLACING.format(name=component.name, python=sysconfig.get_python_version())
        (folder / "REPLACING.txt").write_text(note, encoding="utf-8")


def _parts_in(bill: Path) -> Iterator[str]:
    """A line for each part in a CycloneDX bill of materials, which is all that wheels tell of their Rust crates."""
    for part in json.loads(bill.read_bytes()).get("components", ()):
        terms = [
            it.get("expression") or it["license"].get("id") or it["license"]["name"] for it in part.get("licenses", ())
        ]
        links = [it["url"] for it in part.get("externalReferences", ()) if it["type"] == "vcs"]
        yield "; ".join(filter(None, [f"{part['name']} {part.get('version', '')}", *terms, part.get("author"), *links]))


def _from_distribution(distribution: Distribution) -> tuple[Component, list[Path]]:
    files = {file: Path(str(file.locate())) for file in distribution.files or ()}
    texts = [
        path
        for file, path in files.items()
        if file.parts[1:2] == ("licenses",) or re.match("licen[cs]e|copying|notice", file.name, re.IGNORECASE)
        if file.suffix not in (".py", ".pyc", ".pyi")
    ]
    if not texts and (text := WHEELS_WITHOUT_TEXT.get(distribution.name)):
        texts = [TEXTS / text]
    if text := WHEELS_WITH_PART_OF_THEIR_TEXTS.get(distribution.name):
        texts.append(TEXTS / text)
    bills = [path for file, path in files.items() if file.parts[1:2] == ("sboms",) and file.suffix == ".json"]
    return Component(distribution.name, distribution.version, tuple(texts), tuple(bills)), list(files.values())


def _debian_package(file: Path) -> Component | None:
    if not shutil.which("dpkg-query"):
        return None
    # dpkg knows some of /usr/lib's files by their older names in /lib.
    command = ["dpkg-query", "--search", str(file), str(file).removeprefix("/usr")]
    owners = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return _debian_component(owners.partition(":")[0]) if owners else None


@cache
def _debian_component(package: str) -> Component:
    notice = Path("/usr/share/doc", package, "copyright")
    if not notice.exists():
        return Component(package, "", ())
    cited = {
        Path(it) for it in re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice.read_text("utf-8", "replace"))
    }
    return Component(package, "", (notice, *sorted(it for it in cited if it.exists())))


def _known_library(file: Path) -> Component | None:
    for pattern, (name, text) in LIBRARIES_WITHOUT_TEXT.items():
        if re.fullmatch(pattern, file.name, re.IGNORECASE):
            return Component(name, "", (TEXTS / text,))
    return None
