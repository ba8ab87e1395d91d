"""One Ray on loopback serves the whole file, as a cluster for the command too."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import ClassVar

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.learning.saved import checkpoints, load_policy
from acworld_kernels.trade.codes import Deed
from acworld_tasks.registry import SPECS, find_spec
from acworld_tasks.trade.rubric import Pattern
from tests.playing import ROOT, python, variables

rllib = pytest.importorskip("acworld_env.rllib")

import ray  # noqa: E402
from ray import tune  # noqa: E402
from ray.rllib.algorithms.algorithm import Algorithm  # noqa: E402
from ray.rllib.algorithms.ppo import PPOConfig  # noqa: E402
from ray.rllib.core.rl_module.rl_module import RLModuleSpec  # noqa: E402

MARKET = {"buyers": 2, "merchants": 2, "period_steps": 8}
SHOP = {"days": 21, "days_per_step": 7, "slots": 1}


@pytest.fixture(scope="module")
def cluster():
    before = dict(os.environ)
    rllib.start_ray(cpus=3)
    changed = {name for name, value in os.environ.items() if before.get(name) != value}
    yield {"address": ray.get_runtime_context().gcs_address, "changed": changed}
    ray.shutdown()


def brief(env_id, steps=64, **more):
    config = rllib.ppo_config(env_id, **more).env_runners(num_envs_per_env_runner=4)
    config.reporting(min_sample_timesteps_per_iteration=0)
    return config.training(train_batch_size_per_learner=steps, minibatch_size=32, num_epochs=1)


def weights(algorithm):
    modules = algorithm.learner_group.get_weights()
    return np.concatenate([it.ravel() for _, own in sorted(modules.items()) for it in own.values()])


def rows(folder):
    return [json.loads(line) for line in (folder / "progress.jsonl").read_text().splitlines()]


def test_ray_is_on_loopback_and_leaves_the_home_alone(cluster):
    assert cluster["address"].startswith("127.0.0.1:")
    assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
    assert cluster["changed"] <= {"RAY_AUTH_TOKEN"}


def test_two_remote_runners_play_different_episodes_and_a_checkpoint_restores(cluster, tmp_path):
    algorithm = brief("market-5x5", runners=2, **MARKET).build_algo()
    untrained, result = weights(algorithm), algorithm.train()

    def look(runner):
        seeds = runner.batch.step(runner.batch.sample())[-1]["seed"].tolist()
        return os.getpid(), str(Path.home()), seeds

    seen = algorithm.env_runner_group.foreach_env_runner(look, local_env_runner=False)
    processes, homes, seeds = zip(*seen, strict=True)
    assert len({os.getpid(), *processes}) == 3
    assert set(homes) == {str(Path.home())}
    assert len({seed for own in seeds for seed in own}) == 8
    for role in ("buyer", "merchant"):
        assert {"score", "surplus", "efficiency"} <= result["env_runners"]["acworld"][role].keys()
    trained, config = weights(algorithm), algorithm.config.copy(copy_frozen=False)
    assert np.isfinite(trained).all()
    assert (trained != untrained).any()

    algorithm.save_to_path(tmp_path)
    algorithm.stop()
    restored = config.env_runners(num_env_runners=0).build_algo()
    restored.restore_from_path(tmp_path)
    assert (weights(restored) == trained).all()
    assert restored.train()["training_iteration"] == 2
    restored.stop()

    seated = {"opponents": {"merchant_1": str(tmp_path)}, **MARKET}
    assert len(acw.evaluate("market-5x5", str(tmp_path), range(2), **seated).rows) == 6


@pytest.mark.parametrize(
    ("env_id", "options"),
    [("ecom-365", SHOP), ("task-all", {"levels": 64}), ("ecom-arena", SHOP)],
)
def test_the_runner_samples_with_the_weights_that_were_learned(cluster, env_id, options):
    config = brief(env_id, **options).training(lr=[[0, 1e-2], [1000, 0.0]], minibatch_size=None)
    algorithm = config.build_algo()
    untrained, learners = weights(algorithm), algorithm.train()["learners"]
    assert (weights(algorithm) != untrained).any()
    for role, learned in algorithm.learner_group.get_weights().items():
        assert learners[role]["entropy"] > 0
        for name, tensor in algorithm.get_module(role).state_dict().items():
            assert (tensor.numpy() == learned[name]).all()
    algorithm.stop()


def test_rllibs_own_ppo_trains_the_masked_module_within_the_masks(cluster):
    options = {"levels": 16}
    module = RLModuleSpec(
        rllib.MaskedModule, model_config={"env_id": "task-discovery", "options": options}
    )
    algorithm = (
        PPOConfig()
        .environment("acworld/task-discovery-v0", env_config=options)
        .env_runners(
            num_env_runners=0,
            num_envs_per_env_runner=8,
            gym_env_vectorize_mode="vector_entry_point",
        )
        .rl_module(rl_module_spec=module)
        .training(train_batch_size_per_learner=256, num_epochs=1)
        .callbacks(rllib.LogResults)
        .debugging(seed=0)
        .build_algo()
    )
    untrained = weights(algorithm)
    assert 0 <= algorithm.train()["env_runners"]["acworld"]["buyer"]["score"] <= 1
    assert (weights(algorithm) != untrained).any()
    for episode in algorithm.env_runner.sample(num_timesteps=64):
        masks, operations = episode.get_observations()["action_mask"], episode.get_actions()[:, 0]
        assert masks[np.arange(len(episode)), operations].all()
    algorithm.stop()


class NoteSeeds(rllib.LogResults):
    seeds: ClassVar[list[set[int]]] = []

    def on_train_result(self, *, algorithm, **_):
        self.seeds.append(set(algorithm.env_runner.collector._info["seed"].tolist()))


def test_a_resumed_run_keeps_its_weights_and_plays_new_episodes(cluster, tmp_path):
    config = brief("ecom-365", **SHOP).training(lr=1e-7).callbacks(NoteSeeds)
    *_, last = rllib.train(config, tmp_path, steps=100)
    (more,) = rllib.train(config, tmp_path, steps=last["steps"] + 1, resume=True)
    assert more["iteration"] == last["iteration"] + 1
    assert len(set().union(*NoteSeeds.seeds)) == 4 * len(NoteSeeds.seeds) > 8
    earlier, later = (Algorithm.from_checkpoint(it) for it in checkpoints(tmp_path))
    assert weights(later) == pytest.approx(weights(earlier), abs=1e-5)
    earlier.stop()
    later.stop()

    with pytest.raises(FileExistsError, match="holds a run; resume it"):
        next(rllib.train(config, tmp_path))
    with pytest.raises(ValueError, match=r"holds a run of .*'slots': 1.*, not of .*'slots': 2"):
        next(rllib.train(brief("ecom-365", **SHOP | {"slots": 2}), tmp_path, resume=True))


def test_a_folder_takes_one_run_at_a_time(cluster, tmp_path):
    config = brief("market-5x5", **MARKET)
    first = rllib.train(config, tmp_path)
    row = next(first)
    with pytest.raises(ValueError, match="another run is using"):
        next(rllib.train(config, tmp_path, resume=True))
    first.close()
    assert next(rllib.train(config, tmp_path, resume=True))["steps"] == 2 * row["steps"]
    with pytest.raises(NotADirectoryError, match="is a file"):
        next(rllib.train(config, tmp_path / "progress.jsonl"))


def test_a_damaged_run_is_refused_or_keeps_its_weights(cluster, tmp_path):
    config = brief("market-5x5", **MARKET)
    list(rllib.train(config, tmp_path / "whole", steps=1))
    (whole,) = checkpoints(tmp_path / "whole")
    for part in ("progress.jsonl", f"{whole.name}/algorithm_state.pkl"):
        cut = shutil.copytree(whole.parent, tmp_path / "cut", dirs_exist_ok=True)
        os.truncate(cut / part, 20)
        with pytest.raises(ValueError, match=f"{Path(part).parts[0]} is damaged"):
            next(rllib.train(config, cut, resume=True))
    lacking = shutil.copytree(whole.parent, tmp_path / "lacking")
    shutil.rmtree(lacking / whole.name / "learner_group")
    list(
        rllib.train(brief("market-5x5", **MARKET).training(lr=1e-7), lacking, steps=65, resume=True)
    )
    assert len(checkpoints(lacking)) == 2
    assert_same_weights(whole, checkpoints(lacking)[-1])


def test_a_run_of_the_released_trainer_resumes_from_its_weights_on_its_version(cluster, tmp_path):
    released = ROOT / "tests/released/policies/market-5x5"
    shutil.copytree(released, tmp_path / "checkpoint-000002")
    earlier = [{"iteration": n, "steps": 400 * n, "seconds": n, "cpu_seconds": n} for n in (1, 2)]
    (tmp_path / "progress.jsonl").write_text("".join(json.dumps(row) + "\n" for row in earlier))
    config = brief("market-5x5", width=8).training(lr=1e-7)
    (row,) = rllib.train(config, tmp_path, steps=801, resume=True)
    assert (row["iteration"], row["steps"]) == (3, 864)
    assert load_policy(tmp_path).recipe.env_id == "acworld/market-5x5-v0"
    assert_same_weights(released, checkpoints(tmp_path)[-1])


def test_a_new_run_starts_from_a_checkpoints_weights(cluster, tmp_path):
    released = ROOT / "tests/released/policies/market-5x5"
    config = brief("market-5x5", width=8).training(lr=1e-7)
    (row,) = rllib.train(config, tmp_path / "run", steps=1, start_from=released)
    assert (row["iteration"], row["steps"]) == (1, 64)
    assert_same_weights(released, checkpoints(tmp_path / "run")[-1])
    with pytest.raises(ValueError, match="width 8, not 32"):
        next(rllib.train(brief("market-5x5"), tmp_path / "wider", start_from=released))


def assert_same_weights(before, after):
    with np.load(before / "policy.npz") as old, np.load(after / "policy.npz") as new:
        for name in set(old.files) - {"recipe"}:
            assert new[name] == pytest.approx(old[name], abs=1e-5)


def test_a_users_task_reaches_the_runners_of_a_tune_trial(cluster, tmp_path):
    def dearest(task):
        """Buy the dearest item."""
        need, shop = task.need(task.me, product=1, value=20_000), task.shop()
        _, dear = (task.listing(shop, 1, price) for price in (5_000, 9_000))
        task.rubric.answers("dearest", 100, [Pattern(Deed.BUY, need, aux=dear)])

    env_id = acw.register_task("dearest-on-runners", dearest)
    try:
        config = brief(env_id, runners=1, levels=4, steps=256)
        run = tune.RunConfig(stop={"training_iteration": 1}, storage_path=str(tmp_path), verbose=0)
        (trial,) = tune.Tuner(config.algo_class, param_space=config, run_config=run).fit()
    finally:
        del SPECS[find_spec(env_id).id]
    assert trial.error is None
    played = trial.metrics["env_runners"]
    assert played["episode_return_mean"] == pytest.approx(played["acworld"]["buyer"]["score"])
    assert load_policy(Path(trial.checkpoint.path)).recipe.env_id == f"acworld/{env_id}-v0"


def test_evaluation_and_inference_use_rllibs_own_episodes(cluster):
    config = brief("task-discovery", levels=4).evaluation(
        evaluation_interval=1, evaluation_duration=2
    )
    algorithm = config.build_algo()
    assert 0 <= algorithm.train()["evaluation"]["env_runners"]["acworld"]["buyer"]["score"] <= 1
    algorithm.stop()


def test_a_run_on_a_cluster_is_killed_midway_and_resumes(cluster, tmp_path):
    command = ["-m", "acworld_env", "train", "task-discovery", "--out", str(tmp_path)]
    command += ["--ray-address", cluster["address"]]
    killed = subprocess.Popen([sys.executable, *command, "--levels", "16"], env=variables())
    try:
        while not (checkpoints(tmp_path) and len(rows(tmp_path)) > 1):
            assert killed.poll() is None
            time.sleep(0.1)
    finally:
        killed.kill()
        killed.wait()
    saved = int(checkpoints(tmp_path)[-1].name.rpartition("-")[2])
    kept = rows(tmp_path)[:saved]

    resumed = python(*command, "--resume", "--steps", kept[-1]["steps"] + 1, "--json")
    assert resumed.returncode == 0, resumed.stderr
    assert json.loads(resumed.stdout)["checkpoint"] == str(checkpoints(tmp_path)[-1])
    *earlier, last = rows(tmp_path)
    assert earlier == kept
    assert last["iteration"] == saved + 1
    assert last["steps"] > kept[-1]["steps"]
    assert len(list(tmp_path.glob("events.out.tfevents.*"))) == 2
