"""Following docs/adding-a-task.md changes no released version."""

import shutil

from tests.playing import ROOT, json_from
from tests.released.fingerprints import RECORDED

MOVE = """
from acworld_kernels.native import kernel
from acworld_kernels.platform import BUYERS
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.moves import Move

@kernel
def admire(world, command):
    pass

MOVES = (Move(Do.ADMIRE, Noun.LISTING, BUYERS, "Admire a listing.", admire),)
"""
CAPABILITY = """
@DISCOVERY.capability(Side.BUYER, size=(1,))
def window_shopping(task):
    "Admire the listing."
    listing = task.listing(task.shop(), 1, 5_000)
    task.hand(task.me, listing)
    task.rubric.did("admired", 100, [Pattern(Do.ADMIRE, listing)])
"""
VERSION = """
VERSIONS["task-discovery"].append(
    TaskVersion(
        moves=V0.moves | {Noun.LISTING: (*V0.moves[Noun.LISTING], Do.ADMIRE)},
        capabilities={"discovery": (*V0.capabilities["discovery"], "window_shopping")},
    )
)
"""
CHECK = """
import json, re
import acworld_env as acw
from tests.released.fingerprints import fingerprint

ids = ("task-discovery", "task-all", "catalog-discovery", "market-5x5")
text = acw.make_text("task-discovery", capability="window_shopping")
brief = text.reset(0)["buyer_0"]
target = re.search(r"(?m)^listing [0-9]+", brief)[0]
assert (reply := text.call("buyer_0", "admire", {"target": target})).ok, (reply, brief)
text.call("buyer_0", "finish")
print(json.dumps({
    "released": {f"acworld/{name}-v0": fingerprint(f"{name}-v0") for name in ids},
    "score": text.results()["buyer_0"].score,
}))
"""


def append(path, text):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


def test_a_new_capability_and_move_leave_version_0_as_it_was(tmp_path):
    for folder in ("kernels", "tasks"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__py*"))
    trade, tasks = tmp_path / "kernels/acworld_kernels/trade", tmp_path / "tasks/acworld_tasks"
    codes = (trade / "codes.py").read_text(encoding="utf-8")
    codes = codes.replace("    NEW_PERIOD = 37\n", "    NEW_PERIOD = 37\n    ADMIRE = 62\n")
    (trade / "codes.py").write_text(codes, encoding="utf-8")
    (trade / "subjects/admiring.py").write_text(MOVE, encoding="utf-8")
    append(tasks / "capabilities/families/discovery.py", CAPABILITY)
    append(tasks / "capabilities/versions.py", VERSION)

    paths = f"{tmp_path / 'kernels'}:{tmp_path / 'tasks'}:{ROOT}"
    found = json_from("-c", CHECK, PYTHONPATH=paths, NUMBA_DISABLE_JIT="1")
    assert found["score"] == 1
    assert found["released"] == {name: RECORDED["ids"][name] for name in found["released"]}
