"""`acworld bench`."""

import sys
from importlib.util import find_spec
from typing import Annotated

import typer

from acworld_env.cli.arguments import AsJson
from acworld_env.cli.printing import print_json, print_table
from acworld_env.core.formatting import number
from acworld_env.evaluation.speed import CARTPOLE, Paths, engine_paths, measure

_EXTRAS = {"mpe2": "bench", "stable_baselines3": "bench", "torch": "train", "ray": "rllib"}


def _training_paths(worlds: int) -> Paths:
    """Those whose extras are installed."""
    if not find_spec("torch"):
        return {}
    import torch

    from acworld_env.evaluation import training_speed

    torch.set_num_threads(1)
    frozen = training_speed.frozen_opponents(worlds)
    paths: Paths = {"market-5x5, nine frozen networks": (frozen, CARTPOLE)}
    if find_spec("stable_baselines3"):
        paths["Stable-Baselines3's PPO on CartPole"] = training_speed.sb3_on_cartpole(), CARTPOLE
    for env_id, options in training_speed.TRAINED_IDS.items():
        paths[f"compact PPO on {env_id}"] = training_speed.compact_ppo(env_id, **options), CARTPOLE
    if find_spec("ray"):
        from acworld_env.rllib import quieten, speed, start_ray

        quieten()
        start_ray(cpus=1)
        if find_spec("mpe2"):
            paths["RLlib's PPO on simple_spread"] = speed.ppo_on_simple_spread(), CARTPOLE
        for env_id, options in training_speed.TRAINED_IDS.items():
            work = speed.acworld_train(env_id, **options)
            paths[f"acworld train on {env_id}"] = work, f"compact PPO on {env_id}"
    return paths


def bench(
    rounds: Annotated[int, typer.Option(min=1, max=100, help="Timings of each path.")] = 7,
    worlds: Annotated[int, typer.Option(min=1, help="The size of an engine's batch.")] = 256,
    training: Annotated[bool, typer.Option(help="Time the trainers too.")] = True,
    as_json: AsJson = False,
) -> None:
    """Time the engine, opponents and training beside their peers, by CPU time."""
    if missing := sorted({extra for module, extra in _EXTRAS.items() if not find_spec(module)}):
        print(f'to time every path, run pip install ".[{",".join(missing)}]"', file=sys.stderr)
    speeds = measure(engine_paths(worlds) | (_training_paths(worlds) if training else {}), rounds)
    if as_json:
        print_json([speed._asdict() for speed in speeds])
        return
    rows = [
        [path, number(per_second), f"{spread:.0%}", f"{ratio:.3g} x {peer}"]
        for path, per_second, spread, ratio, peer in speeds
    ]
    title = f"Median of {rounds} rounds on one thread; batches of {worlds}; training in agent-steps"
    print_table(title, ["path", "per CPU-second", "spread", "ratio"], rows)
