"""Runs the benchmarks that are named, or all of them. Nothing else should run meanwhile."""

import argparse
import platform
from importlib import import_module

from warpgarden_shared.core import BUILD

NAMES = (
    "server",
    "cluster",
    "cluster_growth",
    "step",
    "smoothness",
    "mechanisms",
    "ground",
    "tunnel",
    "bystander",
    "stored",
    "garden",
    "models",
    "voice",
    "client",
    "ground_drawing",
    "model_drawing",
    "sound",
    "layouts",
    "cone",
    "churn",
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser("scripts/benchmark", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(("quick", *NAMES)))
    names = parser.parse_args().names or NAMES
    if unknown := set(names) - {"quick", *NAMES}:
        parser.error(f"there is no benchmark {unknown.pop()!r}; choose from quick, {', '.join(NAMES)}")
    print(f"Python {platform.python_version()} on {platform.system()} ({BUILD})")
    for name in names:
        module = import_module(f"tests.benchmarks.{name}")
        print(f"\n{module.__doc__}", flush=True)
        module.main()
