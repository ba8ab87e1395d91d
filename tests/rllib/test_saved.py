"""A checkpoint as a policy."""

import json

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.learning.saved import POLICY_FILE, Recipe, save_policy
from tests.playing import python

pytest.importorskip("torch")

from acworld_env.learning.acting import as_policy
from acworld_env.learning.networks import make_networks

SHOP = {"days": 21, "days_per_step": 7, "slots": 2}


def saved(folder, env_id, seed=0, **options):
    networks = make_networks(acw.make(env_id, **options), seed, width=8)
    for weight in (it for network in networks.values() for it in network.parameters()):
        weight.data *= 3  # new networks are all near uniform, and would play alike
    weights = {role: dict(it.state_dict()) for role, it in networks.items()}
    folder.mkdir(exist_ok=True)
    save_policy(folder / POLICY_FILE, Recipe.of(env_id, options, 8), weights)
    return as_policy(networks)


def test_a_run_stands_for_its_latest_checkpoint_which_plays_as_it_did(tmp_path):
    earlier = saved(tmp_path / "checkpoint-9", "ecom-365", 1, **SHOP)
    latest = saved(tmp_path / "checkpoint-10", "ecom-365", 2, **SHOP)

    def played(policy):
        return acw.evaluate("ecom-365", policy, range(4), **SHOP).rows

    assert played(str(tmp_path)) == played(latest) != played(earlier)
    assert played(tmp_path / "checkpoint-9" / POLICY_FILE) == played(earlier)


def test_eval_uses_the_test_split_the_trained_options_and_the_reference_without_ray(tmp_path):
    policy = saved(tmp_path, "ecom-365", **SHOP)
    program = "import sys; sys.modules['ray'] = None; from acworld_env.cli.main import main; main()"
    words = ["eval", "ecom-365", "--policy", tmp_path, "--seeds", 3, "--days", 14, "--json"]
    process = python("-c", program, *words)
    assert process.returncode == 0, process.stderr
    printed = json.loads(process.stdout)
    ours, reference = (
        acw.evaluate("ecom-365", it, range(3), split="test", **SHOP | {"days": 14})
        for it in (policy, "reference")
    )
    assert printed["rows"] == ours.rows
    assert printed["difference"]["score"]["mean"] == ours.compare(reference)["score"].mean


def test_a_policy_for_either_side_takes_a_fixed_one(tmp_path):
    saved(tmp_path, "task-negotiation")
    (row,) = acw.evaluate("task-negotiation", str(tmp_path), [0], role="merchant").rows
    assert row["role"] == "merchant"


def test_what_is_not_a_fitting_checkpoint_is_refused(tmp_path):
    def refusal(path, env_id="ecom-365"):
        with pytest.raises((ValueError, FileNotFoundError)) as caught:
            acw.evaluate(env_id, str(path), [0])
        return str(caught.value)

    assert "no checkpoint at" in refusal(tmp_path)
    assert "no checkpoint at" in refusal(tmp_path / "absent")
    saved(tmp_path, "ecom-365", **SHOP)
    assert "does not fit this buyer" in refusal(tmp_path, "market-5x5")
    (tmp_path / "cut.npz").write_bytes((tmp_path / POLICY_FILE).read_bytes()[:2000])
    (tmp_path / "empty").touch()
    np.savez(tmp_path / "other.npz", recipe=np.array([{}]))
    for name in ("cut.npz", "empty", "other.npz"):
        assert "not a saved policy" in refusal(tmp_path / name)
