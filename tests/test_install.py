"""The package as a stranger installs it: outside the checkout, and with no extras."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.playing import ROOT

pytestmark = pytest.mark.long


def run(*command, cwd, check=True, **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=inherited | variables,
        capture_output=True,
        text=True,
        check=check,
    )


def installed(folder, source):
    run(sys.executable, "-m", "venv", folder / "venv", cwd=folder)
    run(folder / "venv/bin/pip", "install", source, cwd=folder)
    return folder / "venv/bin/acworld"


def test_from_a_git_url_it_plays_and_names_each_missing_extra(tmp_path):
    acworld = installed(tmp_path, f"git+{ROOT.as_uri()}")
    played = run(acworld, "run", "ecom-365", "--save", "run.acw", cwd=tmp_path)
    assert "final_assets" in played.stdout
    for extra, line in {
        "plot": "report run.acw",
        "llm": "llm ecom-365 --model m --base-url http://127.0.0.1:1/v1",
        "mcp": "mcp ecom-365",
        "serve": "serve ecom-365 --port 0",
        "rllib": "train ecom-365",
    }.items():
        (message,) = run(acworld, *line.split(), cwd=tmp_path, check=False).stderr.splitlines()
        assert f'pip install ".[{extra}]"' in message


def test_from_a_wheel_it_plays_with_nowhere_to_write(tmp_path):
    """Permissions do not bind root, so a plain file stands where each cache folder would go."""
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, cwd=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    acworld = installed(tmp_path, wheel)
    for cache in list(Path(tmp_path, "venv").glob("lib/*/site-packages/acworld_*/**/__pycache__")):
        shutil.rmtree(cache)
        cache.touch()
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(wheel))
    assert "final_assets" in run(acworld, "run", "ecom-365", cwd=tmp_path, **nowhere).stdout
    assert not list(tmp_path.rglob("year_*.nbi")) + list(tmp_path.rglob("entry.*.nbi"))
