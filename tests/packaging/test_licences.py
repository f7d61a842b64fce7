import json
from importlib.metadata import distribution, distributions
from pathlib import Path

import pytest

from licences import MissingLicence, Origins, gather


@pytest.fixture
def home(tmp_path):
    return tmp_path / "python"


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def install(home, name, extras):
    """A distribution with one module, whose path is returned, and those files in its .dist-info."""
    site, info = home / "site-packages", f"{name}-1.0.dist-info"
    files = {f"{name}/license.py": "", f"{info}/METADATA": f"Name: {name}\nVersion: 1.0\n"}
    files |= {f"{info}/{path}": text for path, text in extras.items()}
    for path, text in files.items():
        write(site / path, text)
    write(site / info / "RECORD", "".join(f"{path},,\n" for path in files))
    return site / name / "license.py"


def gathered(home, *files):
    folder = home.parent / "licences"
    gather(files, Origins(distributions(path=[str(home / "site-packages")]), home), folder)
    return {it.relative_to(folder).as_posix(): it.read_text("utf-8") for it in folder.rglob("*") if it.is_file()}


def test_only_what_is_bundled_is_gathered_with_every_one_of_its_texts(home):
    used = install(home, "used", {"licenses/LICENSE": "ours", "licenses/vendored/LICENSE": "theirs"})
    install(home, "unused", {"LICENSE": "not shipped"})
    texts = gathered(home, used)
    assert texts.pop("INDEX.txt").endswith("\n\nused 1.0\n")
    assert texts == {"used/LICENSE": "ours", "used/vendored-LICENSE": "theirs"}


def test_a_distribution_with_no_text_and_a_library_from_nowhere_fail_the_build(home):
    files = install(home, "bare", {}), write(home / "lib" / "libmystery.so.1"), write(home / "site-packages/stray.py")
    with pytest.raises(MissingLicence) as failure:
        gathered(home, *files)
    assert all(name in str(failure.value) for name in ("bare", "libmystery.so.1", "stray.py"))


def test_the_lgpl_library_is_said_to_be_replaceable(home):
    texts = gathered(home, install(home, "zeroconf", {"licenses/COPYING": "LGPL"}))
    assert texts["zeroconf/COPYING"] == "LGPL" and "_internal/zeroconf" in texts["zeroconf/REPLACING.txt"]


def test_what_is_built_into_a_wheel_is_listed(home):
    bill = {"components": [{"name": "crate", "version": "2", "licenses": [{"expression": "MPL-2.0"}]}]}
    texts = gathered(home, install(home, "rusty", {"LICENSE": "MIT", "sboms/rusty.json": json.dumps(bill)}))
    assert "crate 2; MPL-2.0\n" in texts["rusty/COMPONENTS.txt"]


def test_python_and_the_libraries_that_come_with_it(home):
    write(home.parent / "cache/info/licenses/LICENSE", "zlib's")
    record = {"name": "libzlib", "version": "1", "files": ["zlib.dll"], "link": {"source": str(home.parent / "cache")}}
    write(home / "conda-meta/libzlib.json", json.dumps(record))
    write(home / "LICENSE.txt", "Python's")
    texts = gathered(home, *(write(home / name) for name in ("python313.dll", "zlib.dll", "DLLs/libssl-3.dll")))
    assert "Python's" in [text for path, text in texts.items() if path.startswith("Python/")]
    assert texts["libzlib/LICENSE"] == "zlib's" and "Apache License" in texts["OpenSSL/Apache-2.0.txt"]


def test_the_text_that_stands_in_for_rapiers_is_the_one_that_it_names(tmp_path):
    module, wheel = pytest.importorskip("rapier3d"), distribution("rapier3d")
    gather([Path(module.__file__)], Origins([wheel], tmp_path), tmp_path)
    assert (tmp_path / "rapier3d" / f"{wheel.metadata['License']}.txt").exists()
