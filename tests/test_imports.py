"""The core loads no extra. `lint-imports` checks the direction of imports."""

from tests.playing import json_from

EXTRAS = {"ray", "torch", "openai", "mcp", "fastapi", "plotly", "matplotlib", "pandas"}


def test_importing_the_package_and_its_command_loads_no_extra():
    program = "import acworld_env.cli.main, json, sys; print(json.dumps(list(sys.modules)))"
    assert EXTRAS.isdisjoint(json_from("-c", program))
