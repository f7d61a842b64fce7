import asyncio
import re
import subprocess
import sys
from pathlib import Path

import pytest

from scripts import protocol_page
from tests.worlds import running

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_protocol_page_is_current():
    assert protocol_page.PAGE.read_text(encoding="utf-8") == protocol_page.page(), "run scripts/protocol_page.py"


@pytest.mark.parametrize("name", ["step", "seen"])
def test_the_protocol_page_promises_no_result_for_a_message_that_is_never_answered(name):
    section = protocol_page.PAGE.read_text(encoding="utf-8").partition(f"### `{name}`")[2].partition("###")[0]
    assert "has no response" in section and "Result" not in section


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page for page in PAGES[1:] if f"]({page.relative_to(ROOT).as_posix()})" not in readme] == []


def test_every_source_path_that_a_page_names_exists():
    def exists(top, rest):
        return any((folder / rest).exists() for folder in (ROOT / top, *(ROOT / top).glob("warpgarden*")))

    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    paths = re.findall(r"`(cli|client|network|server|shared|scripts|tests|docs)/([\w/.]*)`", manual)
    assert paths and [path for path in paths if not exists(*path)] == []


async def test_every_slash_command_is_in_the_reference(world):
    page = (ROOT / "docs/reference/commands.md").read_text(encoding="utf-8")
    assert set(re.findall(r"`/(\w+)", page)) == set(world.server.slash.commands)


async def test_the_scripting_example_runs(tmp_path):
    page = (ROOT / "docs/reference/scripting.md").read_text(encoding="utf-8")
    example = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    async with running(tmp_path / "new") as world:
        script = example.replace("ws://127.0.0.1:7470", world.address)
        printed = await asyncio.to_thread(subprocess.check_output, [sys.executable, "-c", script], text=True)
    assert printed.startswith("1 (") and "kind='chair'" in printed


async def test_the_example_builds_the_house_that_ships_and_every_example_layout_can_be_stamped(tmp_path):
    async with running(tmp_path / "new") as world:
        command = [sys.executable, ROOT / "examples/build_house.py", world.address, "ada"]
        await asyncio.to_thread(subprocess.run, command, cwd=tmp_path, check=True)
        built = (tmp_path / "house.json").read_text().replace('"author": "ada", ', "")
        assert built == (ROOT / "assets/warpgarden_assets/layouts/examples/house.json").read_text()
    (tmp_path / "bare").mkdir()
    (tmp_path / "bare/world.toml").write_text('[zones.moon]\nradius = 30\nbuild = "everyone"')
    async with running(tmp_path / "bare") as world:
        ada = await world.join("ada")
        for name in ("campsite", "house", "picnic", "snug", "village_green"):
            assert (
                len(await ada.stamp_layout(ROOT / f"assets/warpgarden_assets/layouts/examples/{name}.json", (30, 0, 0)))
                > 15
            )
            await ada.undo()
