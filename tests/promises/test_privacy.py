"""Private stays private.

An episode's commands are sent again with one hidden column changed. For as long as the same things
happen, an agent must see the same. Once they do not (a supplier with another floor names another
price) it may learn from that.
"""

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.evaluation import play
from acworld_kernels.engine import Op
from acworld_kernels.journal import Line
from acworld_kernels.trade.subjects import listings
from tests.playing import each_id, make_small
from tests.promises.secrets import disturb, secrets_of

_MOST_STEPS = 64
_OPTIONS = {"market-5x5": {"buyers": 3, "merchants": 2, "periods": 2, "period_steps": 20}}


def happenings(lines):
    """Less the hashes and credits, which no agent sees."""
    lines = lines[lines[:, 0] != Line.CREDIT]
    lines[lines[:, 0] == Line.VERDICT, 3] = 0
    return lines.tobytes()


class Rerun:
    def __init__(self, env, policy, seed, options=None):
        play(env, policy, seed, options)
        self.game, self.seed, self.options = env.game, seed, options or {}
        journal = self.game.journal
        steps = np.split(journal, np.flatnonzero(journal[:, 0] == Line.STEP))[:_MOST_STEPS]
        self.steps = [step[step[:, 0] == Line.COMMAND, 1:] for step in steps]

    def views(self, agent, secret=None):
        """What happens in each step, and what the agent then sees."""
        game, actor = self.game, self.game.seats[agent].actor
        game.reset(self.seed, self.options)
        original = game.worlds.shared(secret.table) if secret and secret.shared else None
        if secret:
            disturb(game.worlds, secret, actor)
        try:
            for commands in [[], *self.steps]:
                written = [game.submit(command) for command in commands]
                lines = np.concatenate([*written, game.run(Op.REFRESH)])
                seen = {key: it.tobytes() for key, it in game.observe(0, agent).items()}
                yield happenings(lines), seen
        finally:
            if original is not None:
                game.worlds.share(secret.table, original)

    def leaks(self, agent):
        plain = list(self.views(agent))
        for secret in secrets_of(self.game.scenario.engine):
            changed = list(self.views(agent, secret))
            for (events, seen), (other_events, other) in zip(plain, changed, strict=True):
                if events != other_events:
                    break
                if seen != other:
                    yield f"{agent} sees {secret} in {[k for k in seen if seen[k] != other[k]]}"
                    break


@each_id
def test_no_hidden_column_reaches_an_observation_or_a_mask(env_id):
    env = make_small(env_id, **_OPTIONS.get(env_id, {}))
    # Each capability is met once, under its own family's id.
    posed = acw.capabilities(env_id) if env_id != "task-all" else []
    episodes = [("reference", {"capability": it, "difficulty": 1}) for it in posed]
    for seed, (policy, options) in enumerate(episodes or [("reference", None), ("random", None)]):
        rerun = Rerun(env, policy, seed, options)
        for role in env.scenario.roles:
            assert list(rerun.leaks(role.agents[0])) == [], options


def test_a_planted_leak_is_found(monkeypatch):
    monkeypatch.setattr("acworld_kernels.worlds.jit_enabled", lambda: False)
    monkeypatch.setattr(listings, "on_shelf", lambda world, row: world.listings[row].floor % 7 + 1)
    env = acw.make("market-5x5", buyers=1, merchants=1, period_steps=8)
    assert list(Rerun(env, "reference", 0).leaks("buyer_0")) == [
        "buyer_0 sees listings.floor in ['slots']"
    ]


@pytest.mark.parametrize("env_id", ["market-5x5"])
def test_the_hidden_columns_include_what_matters(env_id):
    found = {str(secret) for secret in secrets_of(acw.make(env_id).scenario.engine)}
    assert {"valuations", "listings.floor", "mandates.limit", "clauses.ref"} <= found
