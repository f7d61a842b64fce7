"""Compiles the core with mypyc when a wheel is built. With no C compiler, the wheel is plain Python.

Run by itself, it compiles the core of this checkout.
"""

import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "warpgarden_shared/core"
CORE = Path(__file__).parents[1] / "shared" / PACKAGE
LOADER = runpy.run_path(str(CORE / "__init__.py"), {"__path__": []})
REQUIREMENTS = ["mypy>=2.5,<2.6", "setuptools>=70"]

SETUP = f"""
import sys
from mypyc.build import mypycify
from setuptools import setup

extensions = mypycify(sys.argv[1:], group_name="{PACKAGE.replace("/", ".")}.all", opt_level="3", debug_level="0")
for extension in extensions if sys.platform != "win32" else ():
    # On ARM a compiler would fuse a multiplication with an addition, and get other numbers than Python does.
    # Hidden functions can be inlined, which those that another library might replace cannot.
    extension.extra_compile_args = [*extension.extra_compile_args, "-ffp-contract=off", "-fvisibility=hidden"]
setup(name="core", packages=[], ext_modules=extensions, script_args=["build_ext", "--inplace", "--parallel", "2"])
"""


def compile_core(target: Path) -> bool:
    """Put the compiled modules in that folder, or else say why not."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, PACKAGE)
        fingerprint = LOADER["fingerprint"]()  # first, so that an edit meanwhile makes the result count as stale
        shutil.copytree(CORE, folder, ignore=shutil.ignore_patterns("compiled", "__pycache__"))
        (folder.parent / "__init__.py").touch()
        modules = [f"{PACKAGE}/{it.name}" for it in sorted(folder.glob("*.py")) if it.stem != "__init__"]
        build = subprocess.run([sys.executable, "-c", SETUP, *modules], cwd=temporary, capture_output=True, check=False)
        if build.returncode:
            why = (build.stdout + build.stderr).decode(errors="replace").strip().splitlines()[-20:]
            print(*why, "The core could not be compiled, and will run as plain Python.", sep="\n", file=sys.stderr)
            return False
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(folder, target, ignore=shutil.ignore_patterns("*.py"))
        (target / LOADER["STAMP"]).write_text(fingerprint)
    return True


class CompileCore(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        return [] if LOADER["is_plain_wanted"]() else REQUIREMENTS

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._output = tempfile.TemporaryDirectory()
        if LOADER["is_plain_wanted"]():
            return
        if version == "editable":
            if not LOADER["IS_COMPILED"]:
                compile_core(LOADER["COMPILED"])
        elif compile_core(target := Path(self._output.name, "compiled")):
            build_data["force_include"][str(target)] = f"{PACKAGE}/compiled"
            build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._output.cleanup()


if __name__ == "__main__":
    sys.exit(not compile_core(LOADER["COMPILED"]))
