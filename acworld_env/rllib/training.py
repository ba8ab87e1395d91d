"""A run: a folder of logs and checkpoints that can be killed at any moment, and resumed."""

import json
import logging
import math
import os
import pickle
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from ray.rllib.algorithms.algorithm import Algorithm
from ray.rllib.algorithms.ppo import PPOConfig
from torch.utils.tensorboard import SummaryWriter

from acworld_env.core.locking import claiming
from acworld_env.learning.saved import CHECKPOINT, checkpoints, load_policy
from acworld_env.rllib.config import recipe_of, runner_seed
from acworld_env.rllib.envs import RESULTS
from acworld_tasks.atomic import replacing

Row = dict[str, float]

PROGRESS_FILE = "progress.jsonl"
_FORMAT_FILE = "format-2"
"""Without it, a checkpoint is from an earlier trainer, and only its weights can be used."""
_CLOCKS = {"seconds": time.monotonic, "cpu_seconds": time.process_time}
_LOSSES = ("policy_loss", "vf_loss", "entropy")


def check_folder(config: PPOConfig, folder: Path, resume: bool) -> Path | None:
    """The checkpoint to go on from, if there is one."""
    if not (saved := checkpoints(folder)):
        return None
    if not resume:
        raise FileExistsError(f"{folder} holds a run; resume it, or choose another folder")
    before, now = load_policy(saved[-1]).recipe, recipe_of(config)
    if config.model_config["any_version"] and before.is_for(now.env_id):
        now.env_id = before.env_id
    if before != now:
        raise ValueError(f"{folder} holds a run of {before}, not of {now}")
    return saved[-1]


def _damaged(path: Path) -> ValueError:
    advice = f"restore it, or start a new run from the weights in {path.parent}"
    return ValueError(f"{path} is damaged or incomplete; {advice}")


def _build(config: Any, checkpoint: Path | None, iterations: int) -> Any:
    if checkpoint is None:
        return config.build_algo()
    config = config.copy(copy_frozen=False)
    config.environment(load_policy(checkpoint).recipe.env_id)  # a run stays on its version
    if config.seed is not None:  # or it would play its first episodes again
        config.debugging(seed=runner_seed(config.seed, iterations))
    algorithm = config.build_algo()
    try:
        if (checkpoint / _FORMAT_FILE).exists():
            algorithm.restore_from_path(checkpoint)
    except (pickle.UnpicklingError, EOFError):
        algorithm.stop()
        raise _damaged(checkpoint) from None
    # RLlib passes over a part that is missing, which would leave new weights.
    algorithm.load_weights(checkpoint)
    algorithm.set_state({"training_iteration": iterations})
    return algorithm


def _earlier_rows(folder: Path, iterations: int) -> list[Row]:
    """Rows logged after the checkpoint are dropped, since that training is lost."""
    path = folder / PROGRESS_FILE
    path.touch()
    lines = path.read_bytes().splitlines(keepends=True)[:iterations]
    try:
        rows = [json.loads(line) for line in lines if line.endswith(b"\n")]
    except ValueError:
        raise _damaged(path) from None
    if len(rows) < iterations:  # the budget that was spent is unknown
        raise _damaged(path)
    with replacing(path) as file:
        file.writelines(lines)
    return rows


def _measures(result: Mapping[str, Any], roles: Iterable[str]) -> Row:
    """A mean is left out if no episode ended in this iteration."""
    row: Row = {}
    for role in roles:
        played = result["env_runners"].get(RESULTS, {}).get(role, {})
        losses = {k: v for k, v in result["learners"].get(role, {}).items() if k in _LOSSES}
        row |= {f"{role}/{name}": float(value) for name, value in (played | losses).items()}
    return {name: value for name, value in row.items() if not math.isnan(value)}


def _save(algorithm: Algorithm, folder: Path) -> None:
    """Write under a temporary name, so no checkpoint is ever partial. Keep the last two."""
    partial = folder / ".partial"
    shutil.rmtree(partial, ignore_errors=True)
    algorithm.save_to_path(partial)
    (partial / _FORMAT_FILE).touch()
    partial.rename(folder / f"{CHECKPOINT}{algorithm.iteration:06}")
    for old in checkpoints(folder)[:-2]:
        shutil.rmtree(old.rename(partial))


def train(
    config: PPOConfig,
    folder: str | os.PathLike[str],
    *,
    steps: float = math.inf,
    minutes: float = math.inf,
    resume: bool = False,
    start_from: str | os.PathLike[str] | None = None,
    save_seconds: float = 30,
) -> Iterator[Row]:
    """Train a `ppo_config`, and yield each iteration's row of `progress.jsonl`.

    It stops when the whole run, earlier parts included, has taken `steps` or `minutes`. A new run
    takes its first weights from the checkpoint `start_from`, if there is one.
    """
    folder = Path(folder).absolute()
    with claiming(folder):
        checkpoint = check_folder(config, folder, resume)
        yield from _iterate(config, folder, checkpoint, steps, minutes, start_from, save_seconds)


def _iterate(
    config: PPOConfig,
    folder: Path,
    checkpoint: Path | None,
    steps: float,
    minutes: float,
    start_from: str | os.PathLike[str] | None,
    save_seconds: float,
) -> Iterator[Row]:
    iterations = int(checkpoint.name.removeprefix(CHECKPOINT)) if checkpoint else 0
    row = [dict.fromkeys(("steps", *_CLOCKS), 0.0), *_earlier_rows(folder, iterations)][-1]

    def spent() -> bool:
        return row["steps"] >= steps or row["seconds"] >= 60 * minutes

    if spent():
        return
    algorithm = _build(config, checkpoint, iterations)
    try:
        if start_from is not None and checkpoint is None:
            algorithm.load_weights(start_from)
        origins = {name: clock() - row[name] for name, clock in _CLOCKS.items()}
        saved_at = -math.inf
        with closing(SummaryWriter(folder, purge_step=int(row["steps"]) + 1)) as board:
            while not spent():
                result = algorithm.train()
                measures = _measures(result, algorithm.config.policies)
                done = int(row["steps"] + result["env_runners"]["num_env_steps_sampled"])
                times = {name: round(clock() - origins[name], 2) for name, clock in _CLOCKS.items()}
                row = {"iteration": algorithm.iteration, "steps": done, **times, **measures}
                with (folder / PROGRESS_FILE).open("a", encoding="utf-8") as file:
                    print(json.dumps(row), file=file)
                for name, value in measures.items():
                    board.add_scalar(name, value, done)
                if spent() or row["seconds"] - saved_at >= save_seconds:
                    board.flush()
                    _save(algorithm, folder)
                    saved_at = row["seconds"]
                yield row
    finally:
        algorithm.stop()
        with suppress(OSError):  # RLlib makes a folder in ~/ray_results, and leaves it empty
            Path(algorithm.logdir).rmdir()


def quieten() -> None:
    """Silence the loggers that warn about RLlib's own code, on every run."""
    for name in ("ray.rllib.algorithms.algorithm_config", "ray._common.deprecation"):
        logging.getLogger(name).setLevel(logging.ERROR)
