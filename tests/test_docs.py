import re

import pytest

from docs.generate import PAGES, regenerated

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@each_page
def test_generated_tables_are_current(page):
    text = page.read_text(encoding="utf-8")
    assert text == regenerated(text), "run `make docs`"


@each_page
def test_python_examples_run(page, tmp_path, monkeypatch):
    """A page's blocks share their variables, as they do for someone reading down it."""
    monkeypatch.chdir(tmp_path)
    variables = {"__name__": "example"}
    for block in re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL):
        exec(compile(block, page.name, "exec"), variables)


@each_page
def test_links_lead_somewhere(page):
    targets = re.findall(
        r"(?<!\w)\[[^\]]+\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")
    )
    assert [target for target in targets if not (page.parent / target).exists()] == []
