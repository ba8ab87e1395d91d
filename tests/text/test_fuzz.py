"""Whatever a model writes, nothing is raised, the books balance and secrets stay secret."""

import json
import re

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.scenarios.year.text import research
from acworld_kernels.journal import Line
from acworld_kernels.year.codes import Happening
from tests.audit import audit_env
from tests.promises.secrets import disturbed, secrets_of
from tests.promises.test_privacy import happenings
from tests.text.babbler import Babbler
from tests.text.shopkeeper import play_year

OPTIONS = {
    "ecom-365": {"days": 60},
    "ecom-365-paper": {"days": 60},
    "ecom-arena": {"days": 60, "merchants": 2, "buyers": 2, "opponents": {"buyer_1": "reference"}},
    "market-5x5": {"buyers": 2, "merchants": 2},
    "task-all": {},
    "catalog-multi-item": {},
}
each_id = pytest.mark.parametrize("env_id", OPTIONS)


def warmed_up(text, seed):
    """A babbler for each seat. In the year, they take over going concerns."""
    if "max_day" in text.settings:
        callers = play_year(text, seed, days=20).items()
        told = {agent: [it.text for it in call.replies] for agent, call in callers}
    else:
        told = {agent: [brief] for agent, brief in text.reset(seed).items()}
    babblers = {agent: Babbler(f"{seed} {agent}") for agent in told}
    for agent, babbler in babblers.items():
        babbler.hear("\n".join(told[agent]))
    return babblers


def babble(text, babblers, turns):
    """Yields each turn's calls and replies."""
    tools = {agent: text.tools(agent) for agent in babblers}
    while text.agents and (turns := turns - 1) >= 0:
        calls = {agent: babblers[agent].turn(tools[agent]) for agent in text.due}
        replies = text.step(calls)
        for agent, heard in replies.items():
            babblers[agent].hear("\n".join(reply.text for reply in heard))
        yield calls, replies


@each_id
def test_fuzzed_calls_raise_nothing_and_pass_the_auditor(env_id, tmp_path):
    text, year = acw.make_text(env_id, **OPTIONS[env_id]), env_id.startswith("ecom")
    verdicts = []
    for seed in range(1 if year else 10):
        played = babble(text, warmed_up(text, seed), 300 if year else 40)
        replies = [it for _, turn in played for heard in turn.values() for it in heard]
        verdicts += [reply.ok for reply in replies]
        told = " ".join(reply.text for reply in replies).encode().decode()
        secret = {"reward", "score", "predicate"}
        secret |= {name for it in text.results().values() for name in it.predicates if "_" in name}
        assert secret.isdisjoint(re.findall(r"\w+", told))
        assert not year or all("current_time" in json.loads(reply.text) for reply in replies)
        for agent in text.agents:
            text.retire(agent)
        assert audit_env(text._env) == []
    assert 0.1 < np.mean(verdicts) < 0.9
    text.save(tmp_path / "run.acw")
    assert acw.replay(tmp_path / "run.acw").digest() == text.digest()


def _rerun(text, snapshot, turns, agent, secret=None):
    """What happens in each turn, and what the agent is told."""
    game = text._env.game
    text.restore(snapshot)
    steps = []
    with disturbed(game.worlds, secret, game.seats[agent].actor):
        vars(game.world).update(vars(game.worlds.view()))  # the dialect holds the old view
        for calls in turns:
            game._journal = []
            told = [reply.text for reply in text.step(calls).get(agent, ())]
            lines = happenings(game.journal)
            if game.scenario.engine.name == "year":  # a floor is journalled for reports alone
                lines = lines[(lines[:, 0] != Line.EVENT) | (lines[:, 1] != Happening.FLOOR)]
            steps.append((lines.tobytes(), told))
    vars(game.world).update(vars(game.worlds.view()))
    return steps


def leaks(env_id, seed):
    """The hidden columns that change a reply before they have changed what happens."""
    text = acw.make_text(env_id, **OPTIONS[env_id])
    babblers = warmed_up(text, seed)
    list(babble(text, babblers, 2))
    snapshot, found = text.snapshot(), set()
    turns = [calls for calls, _ in babble(text, babblers, 6)]
    for agent in {name.split("_")[0]: name for name in babblers}.values():
        readings = [{agent: [call]} for call in _readings(text, agent)]
        plain = _rerun(text, snapshot, readings + turns, agent)
        for secret in secrets_of(text._env.scenario.engine):
            changed = _rerun(text, snapshot, readings + turns, agent, secret)
            one, other = next(
                (it for it in zip(plain, changed, strict=True) if it[0] != it[1]), "ab"
            )
            if one[0] == other[0]:
                found.add(f"{secret} reaches {agent}")
    return found


def _readings(text, agent):
    """Calls that show all that an agent can see, and move nothing."""
    market = (
        text._env.scenario.market_of(text._env.game.world) if "max_day" in text.settings else None
    )
    calls = [("look", {})]
    if market:
        scope = {"category": market.category_names[2]}
        calls += [(name, scope) for name in ("market_search", "list_products", "supplier_search")]
        calls += [("chatbox", {"uids": market.supplier_emails[1:20], "content": "Hello"})]
        calls += [("check_store_status", {"store_id": "store_001"}), ("browse_stores", {})]
        plain = "market_search check_balance check_warehouse trace_return_sources check_need"
        calls += [(name, {}) for name in plain.split()] + [("ship_orders", {"action": "list"})]
    offered = {tool["function"]["name"] for tool in text.tools(agent)}
    return [call for call in calls if call[0] in offered]


@pytest.mark.parametrize("env_id", [it for it in OPTIONS if it != "ecom-365"])
def test_no_hidden_column_reaches_a_reply(env_id):
    for seed in range(1 if env_id.startswith("ecom") else 2):
        assert leaks(env_id, seed) == set()


def test_a_planted_leak_is_found(monkeypatch):
    monkeypatch.setattr(research, "_interest", lambda view, _: {"x": view.world.products[1].floor})
    assert leaks("ecom-365-paper", 0) == {"products.floor reaches merchant_0"}
