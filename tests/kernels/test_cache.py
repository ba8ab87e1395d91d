"""Numba's disk cache must never hand one process another's code."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor

from acworld_env.cli.compile_ import COMPILED
from tests.playing import ROOT, python

KERNELS = ROOT / "kernels/acworld_kernels"
PROGRAM = """
import importlib, sys
from acworld_kernels.engine import Op
for name in sys.argv[1:]:
    worlds = importlib.import_module(name).start()
    for _ in range(9):
        worlds.run(Op.STEP)
    print(name, worlds.view().header.hash, worlds.tables["accounts"]["balance"].tolist())
"""


def second_engine(folder):
    """The toy again, under the same function and row names but with other tables."""
    source = (ROOT / "tests/kernels/toy.py").read_text(encoding="utf-8")
    (folder / "first.py").write_text(source, encoding="utf-8")
    changed = source.replace("class Dice(Row):", "class Dice(Row):\n    spare: int")
    changed = changed.replace("amount=3", "amount=2").replace('"toy"', '"second"')
    (folder / "second.py").write_text(changed, encoding="utf-8")


def own_kernels(folder):
    """A copy of the kernels, which a process started in that folder imports."""
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(KERNELS, folder / KERNELS.name, ignore=ignored)


def run(folder, *engines, **variables):
    cache = {"NUMBA_CACHE_DIR": str(folder / "cache"), "NUMBA_DISABLE_JIT": "0"}
    process = python("-c", PROGRAM, *engines, cwd=folder, **cache | variables)
    assert process.returncode == 0, process.stderr
    return process


def test_a_third_process_can_load_what_two_others_cached(tmp_path):
    second_engine(tmp_path)
    plain = run(tmp_path, "first", "second", NUMBA_DISABLE_JIT="1").stdout
    first, second = run(tmp_path, "first"), run(tmp_path, "second")
    third = run(tmp_path, "first", "second")
    assert "compiling" in first.stderr
    assert "compiling" in second.stderr
    assert "compiling" not in third.stderr
    assert third.stdout == first.stdout + second.stdout == plain


def test_four_processes_can_start_at_once_on_a_cold_cache(tmp_path):
    second_engine(tmp_path)
    with ThreadPoolExecutor(4) as pool:
        outputs = set(pool.map(lambda _: run(tmp_path, "first").stdout, range(4)))
    outputs.add(run(tmp_path, "first").stdout)
    assert outputs == {run(tmp_path, "first", NUMBA_DISABLE_JIT="1").stdout}


def test_an_edit_to_any_kernel_or_the_bounds_flag_compiles_again(tmp_path):
    second_engine(tmp_path)
    journal = own_kernels(tmp_path) / "journal.py"
    before = run(tmp_path, "first", NUMBA_BOUNDSCHECK="0").stdout
    assert "compiling" in run(tmp_path, "first", NUMBA_BOUNDSCHECK="1").stderr
    journal.write_text(journal.read_text().replace("kind << 56", "kind << 55"))
    assert run(tmp_path, "first", NUMBA_BOUNDSCHECK="0").stdout != before


def test_with_nowhere_to_write_it_compiles_in_memory(tmp_path):
    """Permissions do not bind root, so a plain file stands where each cache folder would go."""
    second_engine(tmp_path)
    blocked = own_kernels(tmp_path) / "native/__pycache__"
    blocked.touch()
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(blocked))
    plain = run(tmp_path, "first", NUMBA_DISABLE_JIT="1").stdout
    assert run(tmp_path, "first", **nowhere).stdout == plain
    assert not list(tmp_path.rglob("*.nbi"))


def test_a_read_only_install_uses_the_cache_beside_the_package(tmp_path):
    """Permissions do not bind root, so the process is told that it cannot write there."""
    second_engine(tmp_path)
    own_kernels(tmp_path)
    built = run(tmp_path, "first", NUMBA_CACHE_DIR="")
    assert "compiling" in built.stderr
    (tmp_path / "read_only.py").write_text(
        "import os\nos.access = lambda *_: False\nfrom first import start\n", encoding="utf-8"
    )
    later = run(tmp_path, "read_only")
    assert "compiling" not in later.stderr
    assert later.stdout == built.stdout.replace("first", "read_only")


def test_acworld_compile_names_every_engine_and_program():
    declared = {
        f"{'.'.join(path.relative_to(KERNELS).with_suffix('').parts)}:{name}"
        for path in KERNELS.rglob("*.py")
        for name in re.findall(r"(?m)^(\w+) = (?:Engine|Program)\(", path.read_text("utf-8"))
    }
    assert declared == set(COMPILED)
