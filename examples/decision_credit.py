"""What was one decision worth? Replay its alternatives under the same luck, and compare.

On day 30 the reference merchant sets its prices. Each world of a batch takes another markup, and
keeps it for two weeks. All of them meet the same customers, so only the decision differs.
"""

import numpy as np

import acworld_env as acw
from acworld_kernels.year.control.plan import Head

AGENT, OPTIONS = "merchant_0", {"days": 60, "reward": "profit"}
MARKUPS = [None, 0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.3, 1.4, 1.5]  # by choice; None is the reference's
FUTURES, DAYS = 8, 14

env = acw.make("ecom-365", **OPTIONS)
observations, _ = env.reset(seed=0)
act = acw.policy("reference", env, AGENT)
for _ in range(30):
    observations, *_ = env.step({AGENT: act(observations[AGENT])})

# One world for each future and choice. Worlds with the same seed get the same random events.
futures, choices = np.divmod(np.arange(FUTURES * len(MARKUPS)), len(MARKUPS))
batch = acw.make_batch("ecom-365", len(choices), **OPTIONS)
batch.restore(env.snapshot(), seed=futures)

actions = np.tile(act(observations[AGENT]), (batch.worlds, 1, 1))
actions[choices > 0, 0, env.scenario.heads[Head.PRICE]] = choices[choices > 0, None]
returns = np.zeros(batch.worlds)
for _ in range(DAYS):
    returns += batch.step({"merchant": actions})[1]["merchant"][:, 0]
    actions[:] = 0  # which keeps every setting

returns = returns.reshape(FUTURES, len(MARKUPS))
gains = returns[:, :1] - returns[:, 1:]
for markup, gain in zip(MARKUPS[1:], gains.T, strict=True):
    error = gain.std(ddof=1) / np.sqrt(FUTURES)
    print(f"against a markup of {markup}: {gain.mean():+.4f} (standard error {error:.4f})")
print(f"credit of the decision: {gains.mean():+.4f}")
