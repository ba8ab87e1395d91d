"""Why `mixed` teaches less than `profit`: how much of a slot's advantage is that slot's profit."""

import numpy as np

import acworld_env as acw
from acworld_env.learning.advantages import estimate_advantages
from acworld_env.learning.networks import make_networks
from acworld_env.learning.ppo import train
from acworld_env.learning.rollouts import Collector
from acworld_env.learning.settings import tuning_for

WORLDS, STEPS, WEEKS = 64, 24_576, 53


def own_share(reward: str) -> float:
    """Of the variance of the advantage of a slot's heads, over a year after a short training."""
    options = {"reward": reward, "days_per_step": 7}
    env, batch = acw.make("ecom-365", **options), acw.make_batch("ecom-365", WORLDS, **options)
    networks, settings = make_networks(env), tuning_for(env).settings
    list(train(batch, networks, STEPS, settings))
    played = Collector(batch, networks, seed=1).collect(WEEKS).experience["merchant"]
    parts = estimate_advantages(
        played.rewards, played.values, played.not_done, settings.gamma, settings.gae_lambda
    )[played.acting]
    credit = networks["merchant"].architecture.credit()
    slot_heads = credit[:, np.count_nonzero(credit[:-1] > credit.min(), axis=0) == 1]
    own = parts[:, slot_heads[:-1].argmax(axis=0)]
    return float(own.var(axis=0).sum() / (parts @ slot_heads).var(axis=0).sum())


if __name__ == "__main__":
    for preset in ("profit", "mixed"):
        print(f"{preset}: {own_share(preset):.1%} of the variance is the slot's own profit")
