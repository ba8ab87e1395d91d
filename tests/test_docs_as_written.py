"""Every block of the manual, as a newcomer runs it: each page in a new clone and environment."""

import os
import re
import subprocess
import sys

import pytest

from docs.generate import ROOT
from tests.manual import commands, each_page, program, write_readers_files
from tests.text.scripted_service import completion, service

pytestmark = pytest.mark.long

SERVERS = ("acworld serve", "tensorboard")
ASKING_A_MODEL = ("acworld llm", "vf-eval", "inspect eval")
MODEL_PORT = 8080


def run(command, **where):
    subprocess.run(command, shell=True, stdin=subprocess.DEVNULL, check=True, **where)


def run_with_a_model(command, **where):
    with service(lambda request: completion(("finish", {})), MODEL_PORT) as (_, requests):
        run(command, **where)
    assert requests


def run_until_it_listens_on_loopback(command, **where):
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(f"exec {command}", shell=True, **output, **where) as server:
        try:
            assert any(re.search(r"http://(127\.0\.0\.1|localhost):", it) for it in server.stdout)
        finally:
            server.terminate()


def runner_of(command):
    if command.startswith(SERVERS):
        return run_until_it_listens_on_loopback
    return run_with_a_model if command.startswith(ASKING_A_MODEL) else run


@each_page(lambda page: commands(page) or program(page))
def test_a_page_works_after_a_plain_install(page, tmp_path):
    clone, venv = tmp_path / "clone", tmp_path / "venv"
    subprocess.run(["git", "clone", "-q", ROOT, clone], check=True)
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    page = clone / page.relative_to(ROOT)
    write_readers_files(clone)
    (tmp_path / "page.py").write_text(program(page), encoding="utf-8")
    variables = os.environ | {
        "PATH": f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PIP_CONSTRAINT": str(clone / "constraints.txt"),
        "PYTHONPATH": "",
    }
    for command in ("pip install .", *commands(page), "python ../page.py"):
        print("$", command, flush=True)
        runner_of(command)(command, cwd=clone, env=variables)
