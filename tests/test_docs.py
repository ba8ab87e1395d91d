"""The quick checks of the manual. `make docs-check` runs all of its blocks."""

import re
import shlex

from typer.testing import CliRunner

from acworld_env.cli.main import app
from docs.generate import regenerated
from tests.manual import blocks, commands, each_page, program, write_readers_files

SLOW_PROGRAMS = {"training.md"}
QUICK_COMMANDS = {"data.md", "files.md", "tasks.md", "usage.md"}
SCENARIOS = {"catalog.md", "market.md", "tasks.md", "year.md"}
SECTIONS = [
    *("Rules", "Options", "Observation", "Actions"),
    *("Rewards and predicates", "Metrics", "Policies", "Measured"),
]


@each_page()
def test_generated_tables_are_current(page):
    text = page.read_text(encoding="utf-8")
    assert text == regenerated(text), "run `make docs`"


@each_page()
def test_links_lead_somewhere(page):
    targets = re.findall(
        r"(?<!\w)\[[^\]]+\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")
    )
    assert [target for target in targets if not (page.parent / target).exists()] == []


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page()
def test_links_to_a_section_find_it(page):
    links = re.findall(r"\]\(([^)#:]*)#([^)]+)\)", page.read_text(encoding="utf-8"))
    lost = [link for link in links if link[1] not in anchors(page.parent / (link[0] or page.name))]
    assert lost == []


@each_page(lambda page: page.name in SCENARIOS)
def test_scenario_pages_have_one_shape(page):
    headings = re.findall(r"^## (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    assert headings[: len(SECTIONS)] == SECTIONS


@each_page()
def test_every_block_is_fenced_so_that_it_gets_run(page):
    """Only a diagram, which has arrows, may be plain text."""
    diagrams = [block for block in blocks(page, "text") if "→" in block]
    known = blocks(page, "python") + blocks(page, "sh") + diagrams
    assert page.read_text(encoding="utf-8").count("```") == 2 * len(known)


@each_page(lambda page: program(page) and page.name not in SLOW_PROGRAMS)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile(program(page), page.name, "exec"), {"__name__": "example"})


@each_page(lambda page: page.name in QUICK_COMMANDS)
def test_quick_commands_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_readers_files(tmp_path)
    for name, *arguments in map(shlex.split, commands(page)):
        if name != "pip":
            result = CliRunner().invoke(app, arguments, catch_exceptions=False)
            assert (name, result.exit_code) == ("acworld", 0), result.output
