"""The released commands and flags. They only grow."""

import re

import pytest

from tests.processes import succeed

# A word in capitals is a flag's value, or by itself an argument.
RELEASED = {
    "play": "--world DIR, --name N, --open",
    "host": "--world DIR, --bind ADDR, --port N",
    "join": "ADDRESS, --name N, --moved",
    "screenshot": "FILE, --zone Z, --eye P, --look P, --view V, --size S, --world DIR, --server A, --name N, --moved",
    "backup": "FILE, --world DIR",
    "restore": "FILE, --world DIR",
    "bots": "ADDRESS, --count N, --seconds S, --zones AB, --still, --json",
    "console": "COMMAND, --world DIR",
    "layout save": "FILE, --zone Z, --world DIR, --server A, --name N, --moved",
    "layout load": "FILE, --zone Z, --merge, --dry-run, --rename OLD, --world DIR, --server A, --name N, --moved",
    "layout check": "FILE, --json",
    "secret show": "ADDRESS, --name N",
    "secret set": "ADDRESS, --name N",
}
REQUIRED = {"bots": {"--count", "--seconds"}, "layout save": {"--zone"}, "layout load": {"--zone"}}


@pytest.mark.parametrize("command", RELEASED)
def test_a_released_command_has_its_arguments_and_flags_and_requires_no_more(command):
    page = succeed(*command.split(), "--help")
    released = [entry.split() for entry in RELEASED[command].split(", ")]
    arguments = re.search(rf"Usage: warpgarden {command} \[OPTIONS\](.*)", page)[1].split()
    count = sum(not name.startswith("--") for name, *_ in released)
    assert len(arguments) >= count and all(it.startswith("[") for it in arguments[count:])
    flags = re.findall(r"^  (?:-\w, )?(--[\w-]+)( [^\s/])?(.*(?:\n {3,}.*)*)", page, re.MULTILINE)
    takes_value = {flag: bool(value) for flag, value, _ in flags}
    assert {name: bool(value) for name, *value in released if name.startswith("--")}.items() <= takes_value.items()
    assert {flag for flag, _, words in flags if "required]" in words} <= REQUIRED.get(command, set())
