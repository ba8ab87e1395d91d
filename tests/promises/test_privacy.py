"""Private stays private.

An episode is played again with one hidden column changed. For as long as the same things happen, an
agent must see the same and its control must send the same commands. Once they do not (a supplier
with another floor names another price) it may learn from that.
"""

import re
from contextlib import closing
from itertools import islice

import numpy as np
import pytest

import acworld_env as acw
from acworld_kernels.engine import Op
from acworld_kernels.journal import Line
from acworld_kernels.trade.subjects import listings
from tests.playing import each_id, each_kind, make_small, small, steps
from tests.promises.secrets import disturbed, secrets_of

_MOVES_ON = ("wait", "finish", "wait_for_next_day")
_OPTIONS = {
    "market-5x5": {"buyers": 3, "merchants": 2, "periods": 2, "period_steps": 20},
    **{env_id: {"days": 36} for env_id in acw.ids() if env_id.startswith("ecom")},
}


def happenings(lines):
    """Less the hashes and credits, which no agent sees."""
    lines = lines[lines[:, 0] != Line.CREDIT]
    lines[lines[:, 0] == Line.VERDICT, 3] = 0
    return lines


class Rerun:
    """An episode, to play again half by half with the same actions."""

    def __init__(self, env, policy, seed, options=None):
        self.game, self.moments = env.game, []
        self._actions = [buffers.actions for buffers in env.game.buffers.values()]
        observations, _ = env.reset(seed=seed, options=options)
        acts = {agent: acw.policy(policy, env, agent, seed) for agent in env.agents}
        while env.agents:
            position = env.game.position()
            observations = env.step({it: acts[it](observations[it]) for it in env.agents})[0]
            self.moments.append((position, [it.copy() for it in self._actions]))

    def _views(self, agent, moments, secret=None):
        """What happens in each step, and what the agent then sees."""
        game = self.game
        game.resume(moments[0][0])
        with disturbed(game.worlds, secret, game.seats[agent].actor):
            yield game.run(Op.REFRESH), game.observe(0, agent)
            for _, actions in moments:
                for port, chosen in zip(self._actions, actions, strict=True):
                    port[:] = chosen
                yield happenings(game.run(Op.STEP)), game.observe(0, agent)

    def _leak(self, agent, plain, changed):
        own_command = [Line.COMMAND, self.game.seats[agent].actor]
        for (events, seen), (other_events, other) in zip(plain, changed, strict=True):
            if not np.array_equal(events, other_events):
                pairs = zip(events.tolist(), other_events.tolist(), strict=False)
                first = next((pair for pair in pairs if pair[0] != pair[1]), ([], []))
                return "its commands" if first[0][:2] == first[1][:2] == own_command else None
            for key in seen:
                if seen[key].tobytes() != other[key].tobytes():
                    return key
        return None

    def leaks(self, agent):
        middle = len(self.moments) // 2
        for moments in filter(None, (self.moments[:middle], self.moments[middle:])):
            plain = list(self._views(agent, moments))
            for secret in secrets_of(self.game.scenario.engine):
                with closing(self._views(agent, moments, secret)) as changed:
                    if where := self._leak(agent, plain, changed):
                        yield f"{secret} reaches {agent} through {where}"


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


_FOLLOW_UPS = {
    r"(?m)^(\w+ \d+) \|.*\bcan:.*\bread\b": ("target", ["read"]),
    r'"store_type": ?"([^"]+)"': ("store_type", ["market_search", "supplier_search"]),
    r'"store_id": ?"([^"]+)"': ("store_id", ["check_store_status"]),
    r'"product_id": ?"([^"]+)"': ("product_id", ["trace_return_sources"]),
}
"""For a pattern that finds names in a reply: the argument, and the tools that take such a name."""


def _all_it_can_read(text, agent):
    """The replies to each tool that needs no argument, and to looking up what they name."""
    tools = {it["function"]["name"]: it["function"]["parameters"] for it in text.tools(agent)}
    free = [name for name, it in tools.items() if not it.get("required") and name not in _MOVES_ON]
    replies = [text.call(agent, name).text for name in free]
    for pattern, (argument, readers) in _FOLLOW_UPS.items():
        for name in re.findall(pattern, "\n".join(replies))[-3:]:
            replies += [
                text.call(agent, it, {argument: name}).text for it in readers if it in tools
            ]
    return replies


@each_kind
def test_no_hidden_column_reaches_a_tools_text(env_id):
    text = acw.make_text(env_id, **small(env_id) | _OPTIONS.get(env_id, {}))
    text.reset(seed=0)
    env = text._env
    played = len(list(steps(env, "reference", 0)))
    for _ in islice(steps(env, "reference", 0), played // 2):
        pass
    start, game = text.snapshot(), env.game

    def read(agent, secret=None):
        text.restore(start)
        with disturbed(game.worlds, secret, game.seats[agent].actor):
            return _all_it_can_read(text, agent), happenings(game.journal).tobytes()

    for agent in (role.agents[0] for role in env.scenario.roles):
        replies, events = read(agent)
        assert len(replies) > 1
        for secret in secrets_of(env.scenario.engine):
            other_replies, other_events = read(agent, secret)
            assert other_replies == replies or other_events != events, str(secret)


def test_a_planted_leak_is_found(monkeypatch):
    monkeypatch.setattr("acworld_kernels.worlds.jit_enabled", lambda: False)
    monkeypatch.setattr(listings, "on_shelf", lambda world, row: world.listings[row].floor % 7 + 1)
    env = acw.make("market-5x5", buyers=1, merchants=1, period_steps=8)
    leaks = set(Rerun(env, "reference", 0).leaks("buyer_0"))
    assert leaks == {"listings.floor reaches buyer_0 through slots"}


@pytest.mark.parametrize(
    ("env_id", "expected"),
    [
        ("market-5x5", {"valuations", "listings.floor", "mandates.limit", "clauses.ref"}),
        ("ecom-365", {"vendors.fraud", "products.floor", "talks.haggle.reserve", "returns.due"}),
    ],
)
def test_the_hidden_columns_include_what_matters(env_id, expected):
    assert expected <= set(map(str, secrets_of(acw.make(env_id).scenario.engine)))
