import json
import textwrap
import tracemalloc
from base64 import b64encode

import pytest

from tests.worlds import refused
from warpgarden_shared.building import layout_code, layout_file

FILE = json.dumps({"savePlace": [{"name": "chair", "pos": {"x": x, "y": 0, "z": x * x}} for x in range(30)]}).encode()
CODE = layout_code.code_of("Zoë's 家", FILE)


@pytest.mark.parametrize(
    "pasted",
    [
        CODE,
        f"“{CODE}”",
        f"ada: try this ```{CODE}``` and tell me",
        "\r\n".join(f"> {line}" for line in textwrap.wrap(CODE, 13)),
        CODE.rstrip("="),
    ],
    ids=["plain", "quoted", "among words", "in a reply", "unpadded"],
)
def test_a_code_survives_a_chat(pasted):
    assert layout_code.read_code(pasted) == ("Zoë's 家", FILE)


def test_a_code_that_is_cut_changed_or_missing_is_refused():
    for text in (CODE[:-12], CODE[:60] + CODE[61:], layout_code.PREFIX):
        with refused("invalid", "damaged or cut short"):
            layout_code.read_code(text)
    with refused("invalid", "no layout's code"):
        layout_code.read_code("hello")


def test_a_small_code_of_a_huge_file_is_refused_without_unpacking_it():
    code = layout_code.PREFIX + b64encode(layout_code.packed(bytes(24_000_000))).decode()
    tracemalloc.start()
    with refused("limit", "over 8 MB"):
        layout_code.read_code(code)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20_000_000


@pytest.mark.parametrize(("value", "author"), [(" ada\n", "ada"), ("", None), ({"id": 3}, None), ("x" * 99, "x" * 24)])
def test_whatever_a_file_has_as_its_author_it_is_read(value, author):
    assert layout_file.parse(json.dumps({"author": value, "savePlace": []}).encode()).author == author
