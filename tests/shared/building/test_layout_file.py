import json
from random import Random

import pytest
from pytest import approx

from tests.scenes import CATALOGUE, applied, direction, planet, put_down, room, with_item
from tests.worlds import refused
from warpgarden_shared.building import layout_file, layout_import
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.building.placement import Selection
from warpgarden_shared.geometry import FORWARD, UP, turned, xyz, xyzw
from warpgarden_shared.zones.zone import Edit

ADA, ADMIN = Builder("ada", False), Builder(None, True)
HALF = 0.5**0.5


def entry(name="chair", x=1, y=0, z=3, **more):
    return {"name": name, "pos": {"x": x, "y": y, "z": z}, **more}


def file(*entries, **more):
    return json.dumps({"savePlace": entries, **more}).encode()


def load(zone, data, builder=ADMIN, **options):
    edit, report, _ = layout_import.load(zone, builder, layout_file.parse(data), **options)
    return applied(zone, edit), report


def furnished_planet(radius=20):
    random, zone = Random(5), planet(radius)
    for _ in range(40):
        point = direction(random) * (radius + random.choice([0, 1]))
        rotation = xyzw(zone.shape.upright(point) * turned(random.uniform(0, 360)))
        zone = with_item(zone, random.choice([kind for kind in CATALOGUE if not kind.fixture]).name, point, rotation)
    return zone


def test_unitys_axes_are_converted_both_ways():
    # In Unity this chair is 3 m ahead and has turned a quarter to the right.
    zone, _ = load(room(), file(entry(y=-8.5e-8, rot={"x": 0, "y": 0.707, "z": 0, "w": 0.707})))
    assert zone.items[1].position == (1, 0, -3)
    assert xyz(zone.items[1].pose.rotation * FORWARD) == approx((1, 0, 0))
    assert json.loads(layout_file.dump(zone)) == {
        "format": 1,
        "surface": {"kind": "room", "size": [40, 10, 40]},
        "savePlace": [entry(index=0, rot=approx({"x": 0, "y": HALF, "z": 0, "w": HALF}))],
    }


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({"name": "Table (1)(Clone)", "index": 4}, "table"),
        ({"name": " LAMP "}, "lamp"),
        ({"name": "Tree(Clone) (12)"}, "tree"),
        ({"name": "", "index": 4}, "crate"),
        ({"name": None, "index": 5.0}, "wall"),
    ],
)
def test_the_name_decides_the_kind_and_the_index_only_without_one(fields, kind):
    assert layout_file.parse(file(entry(**fields))).entries[0].kind(CATALOGUE) == kind


def test_a_file_from_notepad_reads_like_a_clean_one():
    clean = file(entry(), entry("tree", note="by the door"))
    typed = "\ufeff" + json.dumps(json.loads(clean), indent=4).replace("\n", "\r\n").replace(": 3", ": 0.3E+1")
    assert layout_file.parse(typed.encode()) == layout_file.parse(clean)


@pytest.mark.parametrize("fields", [{"name": "Рояль(Clone)", "index": 31}, {"name": "Harp"}, {"index": 777}])
def test_an_unknown_kind_is_reported_and_saved_again_as_it_came(fields):
    zone, report = load(room(), file({"pos": {"x": 3, "y": 0, "z": 0}, **fields}))
    (saved,) = json.loads(layout_file.dump(zone))["savePlace"]
    assert {key: saved[key] for key in saved.keys() - {"pos", "rot"}} == fields
    assert report.unknown == (zone.items[1].kind,)
    assert zone.boxes(zone.items[1])


@pytest.mark.parametrize("rot", [None, {"x": 0, "y": 0, "z": 0, "w": 0}])
def test_with_no_surface_or_rotation_items_stand_upright_on_the_ground(rot):
    data = file(entry(x=0, y=-150, z=0, rot=rot), entry(x=0, y=0, z=2, rot=rot))
    zone, _ = load(planet(), data)
    for item, up in zip(zone.items.values(), [(0, -1, 0), (0, 0, -1)], strict=True):
        assert item.position == approx([20 * value for value in up])
        assert xyz(item.pose.rotation * UP) == approx(up)
    assert [item["rotation"] for item in layout_file.parse(data).describe(CATALOGUE)] == [(0, 0, 0, 1)] * 2


@pytest.mark.parametrize("value", [None, ["hello"], "x" * 1001], ids=["null", "a list", "too long"])
def test_a_setting_of_no_known_type_is_told_all_the_types(value):
    with refused("invalid", "settings.text: a setting is a number, true, false or a text"):
        layout_file.parse(file(entry("sign", settings={"text": value})))


def test_items_keep_direction_and_height_on_another_planet():
    zone, _ = load(planet(50), file(entry(x=21, y=0, z=0), surface={"kind": "planet", "radius": 20}))
    assert zone.items[1].position == approx((51, 0, 0))


@pytest.mark.parametrize("merge", [False, True])
@pytest.mark.parametrize("radius", [10, 200])
def test_loading_what_is_there_changes_nothing(merge, radius):
    zone = furnished_planet(radius)
    edit, report, _ = layout_import.load(zone, ADMIN, layout_file.parse(layout_file.dump(zone)), merge=merge)
    assert edit == Edit()
    assert report == (0, 0, 40, (), 0, 0, 0, 0, False, False, "")


def test_whatever_was_saved_loads_back_whole_even_if_it_overlaps():
    zone = with_item(with_item(furnished_planet(), "crate", (20, 0, 0)), "crate", (20, 0.00001, 0))
    loaded, _ = load(planet(), layout_file.dump(zone))
    for ours, theirs in zip(loaded.items.values(), zone.items.values(), strict=True):
        assert ours.kind == theirs.kind
        assert (*ours.position, *ours.rotation) == approx((*theirs.position, *theirs.rotation), abs=1e-5)


def test_an_entry_that_is_listed_twice_gives_one_item_and_is_reported():
    upright = {"x": 0, "y": 0, "z": 0, "w": -1}
    data = file(entry(), entry("table", x=4), entry(), entry("Chair (1)", rot=upright), entry(None, index=0))
    zone, report = load(room(), data, ADA)
    assert [item.kind for item in zone.items.values()] == ["chair", "table"]
    assert (report.added, report.repeated) == (2, 3)
    assert "3 repeats" in str(report) and load(zone, data, merge=True)[1].added == 0
    assert len(layout_import.blueprint_of(zone, layout_file.parse(data)).flattened()) == 2


def test_entries_on_one_spot_that_differ_in_anything_all_load():
    turned_round = {"x": 0, "y": 1, "z": 0, "w": 0}
    _, report = load(room(), file(entry(), entry("stool"), entry(rot=turned_round), entry(tint="#112233")))
    assert (report.added, report.repeated) == (4, 0)


def test_other_programs_keys_are_passed_over_and_listed():
    unitys = {"scale": {"x": 1}, "color": {"r": 1}, "root": {"instanceID": 0}, "tag": "Untagged", "links": []}
    data = file(entry(**unitys), entry("lamp", rot=None, rotation=[0, 90, 0]), version=7)
    layout = layout_file.parse(data.replace(b'"version"', b'"//": "a", "//": "b", "version"'))
    assert layout.entries == layout_file.parse(file(entry(), entry("lamp"))).entries
    assert layout.ignored == ("//", "version", *unitys, "rotation")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32"])
def test_a_file_in_another_form_of_unicode_is_read(encoding):
    text = json.dumps({"savePlace": [entry("Рояль")]}, ensure_ascii=False)
    assert layout_file.parse(text.encode(encoding)).entries[0].name == "Рояль"


def test_a_pose_rounded_the_other_way_is_still_the_same_pose():
    zone = with_item(room(), "chair", (1.004999, 0, -3))
    _, report = load(zone, file(entry(x=1.005001, rot={"x": 0, "y": 0, "z": 0, "w": -1})), merge=True)
    assert report.added == 0


def test_replacing_spares_a_friends_work_and_never_doubles_it():
    zone = with_item(with_item(room(), "chair", (1, 0, -3), owner="bob"), "lamp", (8, 0, 0), owner="bob")
    zone, _ = load(with_item(zone, "crate", (5, 0, 5), owner="ada"), file(entry(), entry("tree", x=-9)), ADA)
    assert sorted((it.kind, it.owner) for it in zone.items.values()) == [
        ("chair", "bob"),
        ("lamp", "bob"),
        ("tree", "ada"),
    ]


@pytest.mark.parametrize(
    ("data", "code", "cause"),
    [
        (b"", "invalid", "not valid JSON"),
        (file(entry())[:-9], "invalid", "not valid JSON.*line 1"),
        (b"[" * 100_000, "invalid", "not valid JSON"),
        (b'{"savePlace": [{"name": "caf\xe9"}]}', "invalid", "UTF-8"),
        (b"[]", "invalid", "savePlace"),
        (b"{}", "invalid", "savePlace: it is missing"),
        (file(entry(), entry(x=float("nan"))), "invalid", r"savePlace\[1\].pos.x: .*finite"),
        (file(entry(y="1,5")), "invalid", r"savePlace\[0\].pos.y: .*number"),
        (file(entry(z=True)), "invalid", r"savePlace\[0\].pos.z"),
        (file(entry(z=10**400)), "invalid", r"savePlace\[0\].pos.z"),
        (file(entry(name="\ud800")), "invalid", r"savePlace\[0\].name"),
        (file(entry(name=None)), "invalid", r"savePlace\[0\]: needs a name or an index"),
        (file({"name": "chair"}), "invalid", r"savePlace\[0\].pos"),
        (file(entry(), entry("lamp", x=30)), "invalid", r"savePlace\[1\], a lamp, is out of bounds in lab"),
        (file(entry(), entry(), entry(x=30)), "invalid", r"savePlace\[2\], a chair, is out of bounds"),
        (file(entry(y=-1)), "invalid", "out of bounds"),
        (file(entry(), surface={"kind": "planet", "radius": 20}), "invalid", "of a planet, and lab is a room"),
        (file(entry(), surface={"kind": "planet"}), "invalid", "needs its radius"),
        (file({"later": 1}, format=2), "version", "format 2"),
        (file(*[entry()] * 10_001), "limit", "10,001 items"),
        (file(entry(), note="x" * 8_000_000), "limit", "8 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_entry_and_the_cause(data, code, cause):
    with refused(code, cause):
        load(room(), data)


def test_a_stamp_never_leaves_an_origin_under_the_ground_where_no_load_would_take_it():
    tilted = {"x": 1, "y": 0, "z": 1, "w": 0}
    entries = entry("platform", x=0, y=4.55, z=-2), entry("bush", x=0, y=5, z=0, rot=tilted)
    layout = layout_file.parse(file(*entries, surface={"kind": "room"}))
    zone = planet(5)
    with refused("blocked", "would not fit"):
        put_down(Selection(layout_import.blueprint_of(zone, layout), zone), (5, 0, 0))


def test_kinds_can_be_renamed():
    renamed = layout_file.parse(file(entry("Piano(Clone)"), entry())).renamed({"piano": "table"}, CATALOGUE)
    assert [it.kind(CATALOGUE) for it in renamed.entries] == ["table", "chair"]
