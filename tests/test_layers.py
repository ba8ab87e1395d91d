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
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


@pytest.mark.parametrize("layer", ALLOWED)
def test_imports_point_downward(layer):
    allowed = ALLOWED[layer] | sys.stdlib_module_names
    sources = list((ROOT / layer).rglob("*.py"))
    assert sources
    assert [(it.name, name) for it in sources for name in imported(it) if name not in allowed] == []


def test_importing_the_package_and_its_command_loads_no_extra():
    program = "import acworld_env.cli.main, json, sys; print(json.dumps(list(sys.modules)))"
    assert EXTRAS.isdisjoint(json_from("-c", program))
