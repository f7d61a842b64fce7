"""In each text, ▶ stands where the refusal must put its mark."""

import re

import pytest

from tests.worlds import refused
from warpgarden_server.config import WorldConfig
from warpgarden_shared.building import layout_file
from warpgarden_shared.errors import Refused
from warpgarden_shared.text import plain
from warpgarden_shared.text_files.reading import read_toml
from warpgarden_shared.zones.catalogue import Catalogue

POS = '"pos": {"x": 1, "y": 0, "z": 2}'
BLOCK = "at = [0, 1, 0], size = [1, 2, 1]"
SOLIDS = f"solids = [{{ {BLOCK} }}]\n"
PART = 'at = [0, 1, 0]\nsize = [1, 2, 1]\ncolour = "#112233"\n'


def check(read, text, cause):
    before, after = text.split("▶")
    line, column = before.count("\n") + 1, len(before.split("\n")[-1]) + 1
    excerpt = plain(before.split("\n")[-1].lstrip()[-20:] + "▶" + after.split("\n")[0][:20])
    for newline in ("\n", "\r\n"):
        with refused("invalid", f"{cause}.*line {line}, column {column}: `.*{re.escape(excerpt)}"):
            read((before + after).replace("\n", newline).encode())


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (f'{{"name": "chair", {POS}}}▶,', "comma after the last entry"),
        (f'{{"name": "chair", {POS}▶, }}', "comma after the last entry"),
        ("▶// by the door", "a comment"),
        ("▶/* by the door */", "a comment"),
        ('{"name": "chair", "locked": ▶False}', "small letters"),
        ('{"name": "chair", "rot": ▶None}', "written null"),
        ("{▶“name”: “chair”}", "curly quote"),
        (f'{{"name": "chair▶”, {POS}}}', "curly quote"),
        ('{"name":▶\xa0"chair"}', "no-break space"),
        ('{"pos": {"x": ▶−1}}', "minus sign"),
        ("{▶'name': 'chair'}", "single quote"),
        ('{▶name: "chair"}', "needs double quotes"),
        ('{"name": ▶chair}', "needs double quotes"),
        ('{"pos": {"x": 1▶,5, "y": 0}}', "decimal comma"),
        ('{"pos": {"x": ▶.5}}', "digit before its point"),
        ('{"pos": {"x": ▶1.5f}}', "number is written"),
        (f'{{"name": "chair" ▶{POS}}}', "comma or a closing bracket is missing"),
        ('{"name": "chair}▶', "closing quote is missing"),
        ('{"name": "C:▶\\Users"}', "backslash"),
        ('{"name": "chair", "pos": {"x": 1, "y": ▶"0", "z": 2}}', r"savePlace\[1\].pos.y: .*number, with no quotes"),
        ('{"name": "chair", "pos": ▶{"x": 1, "y": 0}}', r"savePlace\[1\].pos.z: it is missing"),
        ('{"name": "chair", "pos": ▶[1, 0, 2]}', "keys and values between"),
        (f'{{"name": "chair", {POS}, "tint": ▶"red"}}', "colour is written like"),
        (f'{{"name": "chair", {POS}, ▶"name": "table"}}', "name: this key is given twice"),
        ('{"name": "chair", "pos": {"x": 1, "y": 0, ▶"y": 2}}', "pos.y: this key is given twice"),
        (f'{{"name": "chair", {POS}, ▶"Rot": {{}}}}', 'write "rot"'),
        (f'{{"name": "chair", {POS}, ▶"rotation": 90}}', 'write "rot"'),
        (f'{{"name": "chair", {POS}, "tint": "#112233", ▶"Tint": "#445566"}}', 'write "tint"'),
        (f'{{"name": "chair", {POS}, ▶"tnit": "#112233"}}', 'write "tint"'),
        (f'{{"name": "chair", {POS}, ▶"color": "#112233"}}', 'write "tint"'),
        (f'{{"index": 0, ▶"nmae": "table", {POS}}}', 'write "name"'),
        (f'{{"index": 0, ▶"name ": "table", {POS}}}', 'write "name"'),
        (f'{{"name": "gate", {POS}, "link": {{▶"Zone": "moon", {POS}}}}}', 'write "zone"'),
        (f'{{"name": "chair", {POS}, "rot": ▶{{"x": 0, "y": 90, "z": 0, "w": 1}}}}', "not degrees"),
    ],
)
def test_a_fault_in_a_layouts_entry_is_named_and_marked(entry, cause):
    first = f'{{"name": "lamp", "note": "a \\"[#{{\\" b", "more": [[], {{"pos": 1}}], {POS}}}'
    check(layout_file.parse, f'{{"savePlace": [\n  {first},\n  {entry}\n]}}', cause)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"savePlace": [1],\n▶"savePlace": []}', "given twice"),
        ('{"savePlace": [], ▶"Surface": {}}', 'write "surface"'),
        ('{"savePlace": [], ▶"surfce": {"kind": "planet", "radius": 9}}', 'write "surface"'),
        ('{"savePlace": [], "surface": {"kind": "planet", "radius": 9, ▶"radius": 20}}', "given twice"),
        ('{"savePlace": []}\n▶{"savePlace": []}', "more after the last"),
        ('{"savePlace": [▶\n', "a value should come next"),
        ('▶```json\n{"savePlace": []}\n```', "Markdown fence"),
        ("▶", "empty"),
    ],
)
def test_a_fault_around_a_layouts_entries_is_named_and_marked(text, cause):
    check(layout_file.parse, text, cause)


def test_of_a_minified_file_only_a_little_is_shown():
    entry = f'{{"name": "chair", {POS}}}'
    with pytest.raises(Refused, match="▶//") as caught:
        layout_file.parse(f'{{"savePlace": [{",".join([entry] * 500)}//,{",".join([entry] * 500)}]}}'.encode())
    assert len(caught.value.message) < 200


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f'name = ▶"Ada\'s lamp"\n{SOLIDS}parts = []', "name is 1 to 40 letters"),
        (f'▶Name = "lamp"\n{SOLIDS}parts = []', "Name: there is no such key"),
        ("holds_items = ▶False", "small letters"),
        ("name = ▶“lamp”", "curly quote"),
        ('name = "lamp▶”\nprice = 1', "curly quote"),
        ("name = ▶lamp", "needs quotes"),
        ('name▶\xa0= "lamp"', "no-break space"),
        ("price = 1\n▶// cheap", "starts with #"),
        ("price = 1▶,5", "decimal comma"),
        ("price▶: 1", "have = between"),
        ("price = ▶\n", "value is missing"),
        ("price = 1\nprice = 2▶\n", "given twice"),
        ("colour = ▶#112233", "colour needs quotes"),
        (f"solids = [{{ {BLOCK}▶, }}]", "comma after the last entry"),
        (
            f'name = "a"\n{SOLIDS}[[parts]]\n{PART}\n[[parts]] # "[\n{PART}glow = ▶"day"',
            r'parts\[1\].glow: it is true, false or "night"',
        ),
        (
            f'name = "a"\nparts = []\nsolids = [\n{{ {BLOCK} }}, # ]\n{{ at = ▶[0, 0,5, 0], size = [1, 1, 1] }},\n]',
            r"solids\[1\].at: it has 4 entries, and the most is 3",
        ),
    ],
)
def test_a_fault_in_a_kind_is_named_and_marked(text, cause):
    check(lambda data: Catalogue.from_toml({"mine.toml": data}), text, f"mine.toml: .*{cause}")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('name = """a\n[zones.x]\n"b" = 1"""\nzones . "x".radius = ▶1', "zones.x.radius: .* 5"),
        ("[zones.a]\nradius = 9\n▶spawn = 'a'", "zones.a.spawn: there is no such key"),
        ("▶[Zones.a]\nradius = 9", "Zones: there is no such key"),
        ("▶spawn = 'mars'", "there is no zone"),
        ("[zones.a]\n▶[zones.'ａ']", "differ only by"),
        ("[zones.a]\n[zones.a▶]", "table is given twice"),
        ('network.certificate = "C:▶\\certs"', "backslash"),
        ("invite_only = ▶'yes'", "true or false"),
        ("[zones.a]\nprops = [▶{ kind = 'ball', position = [0, 0, 0] }]", r"zones.a.props\[0\]"),
    ],
)
def test_a_fault_in_a_worlds_settings_is_named_and_marked(text, cause):
    check(lambda data: read_toml(WorldConfig, data), text, cause)


@pytest.mark.parametrize(
    ("encoding", "shown"), [("cp1252", 'line 2, column 12: `name = "Caf▶'), ("utf-16", "line 1"), ("utf-16-le", "line")]
)
def test_toml_in_another_encoding_is_refused_and_never_misread(encoding, shown):
    with refused("invalid", f"{shown}.*Save it as UTF-8"):
        read_toml(WorldConfig, 'invite_only = true\nname = "Café"'.encode(encoding))
