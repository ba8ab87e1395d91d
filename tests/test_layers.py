"""Imports point downward, and the core loads no extra."""

import ast
import sys

import pytest

from tests.playing import ROOT, json_from

ALLOWED = {
    "kernels": {"acworld_kernels", "numpy", "numba", "llvmlite"},
    "tasks": {"acworld_kernels", "acworld_tasks", "numpy", "pydantic", "pydantic_core", "duckdb"},
}
EXTRAS = {"ray", "torch", "openai", "mcp", "fastapi", "duckdb", "plotly", "matplotlib", "pandas"}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


@pytest.mark.parametrize("layer", ALLOWED)
def test_imports_point_downward(layer):
    allowed = ALLOWED[layer] | sys.stdlib_module_names
    sources = list((ROOT / layer).rglob("*.py"))
    assert sources
    packages = {(it.name, name.partition(".")[0]) for it in sources for name in imported(it)}
    assert [(source, name) for source, name in packages if name not in allowed] == []


def test_learning_does_not_import_the_policies_that_import_it():
    names = {name for it in (ROOT / "acworld_env/learning").rglob("*.py") for name in imported(it)}
    assert names
    assert [name for name in names if name.startswith("acworld_env.policies")] == []


def test_importing_the_package_and_its_command_loads_no_extra():
    program = "import acworld_env.cli.main, json, sys; print(json.dumps(list(sys.modules)))"
    assert EXTRAS.isdisjoint(json_from("-c", program))
