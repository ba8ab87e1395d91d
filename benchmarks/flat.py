"""Stable-Baselines3 with all its defaults on the flat views: what it learns, and how fast it runs.

python -m benchmarks.flat [CASE ...] [--seed N] [--masked]
"""

import argparse
import time
from typing import NamedTuple

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO

import acworld_env as acw

ROLLOUT = 2_048
"""Stable-Baselines3's default number of steps between updates."""


class Case(NamedTuple):
    env_id: str
    agent: str
    measure: str
    updates: int
    episodes: int
    options: dict = {}  # noqa: RUF012


def _among_references(agent: str) -> Case:
    opponents = {"buyer": "reference", "merchant": "reference", agent: None}
    return Case("market-5x5", agent, "surplus", 30, 200, {"opponents": opponents})


CASES = {
    "year": Case("ecom-365", "merchant_0", "final_assets", 40, 50),
    "buyer": _among_references("buyer_0"),
    "merchant": _among_references("merchant_0"),
    "negotiation": Case("task-negotiation", "trader_0", "score", 20, 400),
}


def measure(case: Case, policy, flat: bool = True) -> str:
    seeds, options = range(case.episodes), case.options | {"split": "test", "flat": flat}
    found = acw.evaluate(case.env_id, policy, seeds, progress=False, **options).summary()
    mean, low, high = found[case.measure][:3]
    scale = 1000 if case.measure == "final_assets" else 1
    return f"{mean / scale:,.4g} ({low / scale:,.4g} to {high / scale:,.4g})"


def learn(name: str, seed: int, masked: bool) -> None:
    case, began = CASES[name], time.process_time()
    torch.distributions.Distribution.set_default_validate_args(False)  # it changes only the speed
    env = gymnasium.make(f"acworld/{case.env_id}-v1", flat=True, **case.options)
    model = (MaskablePPO if masked else PPO)("MlpPolicy", env, seed=seed)
    model.learn(case.updates * ROLLOUT)
    seconds = time.process_time() - began

    def learned(env, agent, seed):
        def act(observation):
            masks = {"action_masks": env.action_masks(agent)} if masked else {}
            return model.predict(observation, deterministic=True, **masks)[0]

        return act

    cells = [measure(case, learned), measure(case, "random"), measure(case, "reference", False)]
    print(f"| {name} | {model.num_timesteps:,} | {seconds:.0f} | {' | '.join(cells)} |", flush=True)


def speed() -> None:
    """One rollout and its update."""
    torch.distributions.Distribution.set_default_validate_args(True)
    envs = gymnasium.make("CartPole-v1"), gymnasium.make("acworld/ecom-365-v1", flat=True)
    models = {MaskablePPO("MlpPolicy", env, seed=0): 0.0 for env in (Unmasked(envs[0]), envs[1])}
    for model in models:
        for _ in range(64):  # loads the engine, and generates the pool of markets
            model.get_env().reset()
        began = time.process_time()
        model.learn(ROLLOUT)
        models[model] = time.process_time() - began
    cartpole, year = (ROLLOUT / seconds for seconds in models.values())
    print(f"MaskablePPO, steps a CPU-second: CartPole {cartpole:.0f}, the flat year {year:.0f}")
    print(f"Ratio: {year / cartpole:.2f}")


class Unmasked(gymnasium.Wrapper):
    def action_masks(self) -> list[bool]:
        return [True] * self.action_space.n


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=[*CASES, "speed"])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--masked", action="store_true", help="use MaskablePPO, not PPO")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    print("| Case | Steps | CPU-seconds | Learned | Flat `random` | `reference` |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in arguments.cases:
        speed() if name == "speed" else learn(name, arguments.seed, arguments.masked)


if __name__ == "__main__":
    main()
