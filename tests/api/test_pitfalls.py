"""Faults that have been reported against other environments, each as a check on ours.

That it runs with nowhere to write is for tests/test_install.py.
"""

import copy
import json
import random
import re
from collections import Counter
from itertools import islice

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import acworld_env as acw
from acworld_env.core.rewards import TERM_NAMES
from acworld_env.evaluation import play
from acworld_env.llm.answers import Answer, ToolCall
from acworld_env.llm.match import Match
from acworld_env.llm.player import Player, Settings
from acworld_kernels.journal import Line
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Stop
from tests.audit import audit, mismatches
from tests.playing import each_id, each_kind, make_small, pooled, presets, small, steps, unmasked
from tests.text.test_trade_text import reference_calls


@each_kind
def test_global_generators_and_other_environments_change_nothing(env_id):
    alone, other = list(steps(make_small(env_id), "random", 3)), make_small(env_id)
    disturbed = []
    for step in steps(make_small(env_id), "random", 3):
        disturbed.append(step)
        np.random.seed(len(disturbed))
        random.seed(len(disturbed))
        next(steps(other, "random", len(disturbed)))
    assert data_equivalence(disturbed, alone, exact=True)


def _market(tables, world):
    """What an episode is about. Unlike a digest, it owes nothing to the moves made."""
    about = ("mandates", "tastes", "listings", "orders", "records", "messages", "rules", "wants")
    return b"".join(tables[name][world].tobytes() for name in about if name in tables)


@each_kind
def test_unseeded_resets_and_batch_slots_vary_and_repeat(env_id):
    env, batch = make_small(env_id), acw.make_batch(env_id, 4, **pooled(env_id))

    def resets():
        for seed in (0, None, None, None):
            env.reset(seed=seed)
            yield _market(env.game.worlds.tables, 0)

    def slots():
        batch.reset(seed=0)
        return [_market(batch._simulation.worlds.tables, world) for world in range(4)]

    for markets in (resets, slots):
        assert list(markets()) == list(markets())
        assert len(set(markets())) == 4


def _overwrite(returned):
    if isinstance(returned, np.ndarray):
        returned[...] = 7
    elif isinstance(returned, dict | tuple):
        for part in returned.values() if isinstance(returned, dict) else returned:
            _overwrite(part)
        if isinstance(returned, dict):
            returned.clear()


@each_kind
@pytest.mark.parametrize("batched", [False, True], ids=["single", "batch"])
def test_returned_values_neither_change_later_nor_reach_back(env_id, batched):
    env = acw.make_batch(env_id, 2, **pooled(env_id)) if batched else make_small(env_id)
    if batched:
        env.reset(seed=0)
        actions = []
        for _ in range(8):
            actions.append(env.sample())
            env.step(actions[-1])
    else:
        actions = [step[0] for step in islice(steps(env, "random", 0), 8)]

    def episode():
        yield env.reset(seed=0)
        yield from map(env.step, actions)

    kept, copies = zip(*((it, copy.deepcopy(it)) for it in episode()), strict=True)
    np.testing.assert_equal(kept, copies)  # which takes NaN for equal to itself
    for returned, expected in zip(episode(), copies, strict=True):
        np.testing.assert_equal(returned, expected)
        _overwrite(returned)


def _last_choices(env, agent, seed):
    """The dearest, the most and the longest of everything, whenever it is legal."""
    heads = env.action_space(agent).nvec
    return lambda seen: np.array(
        [mask.nonzero()[0][-1] for mask in np.split(seen["action_mask"], np.cumsum(heads)[:-1])]
    )


def _check_observations(env, policy):
    episode = [env.reset(seed=4)[0], *(step[1] for step in steps(env, policy, 4))]
    for observations in episode:
        for agent, observation in observations.items():
            space, heads = env.observation_space(agent), env.action_space(agent).nvec
            assert observation in space
            for key, table in observation.items():
                assert table.dtype == space[key].dtype and np.isfinite(table).all(), key
            assert observation["action_mask"][np.cumsum(heads) - heads].all()


@each_id
@pytest.mark.parametrize("policy", ["reference", "random", unmasked], ids=["best", "legal", "any"])
def test_observations_lie_in_their_space_and_every_head_has_a_legal_choice(env_id, policy):
    _check_observations(make_small(env_id), policy)


_EXTREME_OPTIONS = {
    "ecom-365-paper": {"days_per_step": 28},
    "ecom-arena": {
        "days_per_step": 28,
        "mandates": {
            "merchant_0": {"cash_reserve": 1e9, "exposure_limit": 0, "sales_target": 1},
            "buyer_0": {"basket": 1e6, "value": 10, "price_limit": 10},
            "buyer_1": {"basket": 1},
        },
    },
    "market-5x5": {
        "mandates": {
            "buyer_0": {"budget": 1e4, "value": 0.01, "quantity": 8},
            "merchant_0": {"floor": 0.01, "price": 1e4, "stock": 8},
        },
    },
    "task-all": {"difficulty": 5},
}


@pytest.mark.parametrize("env_id", _EXTREME_OPTIONS)
@pytest.mark.parametrize("policy", ["reference", _last_choices], ids=["best", "most"])
def test_observations_lie_in_their_space_under_extreme_options_and_play(env_id, policy):
    _check_observations(acw.make(env_id, **_EXTREME_OPTIONS[env_id]), policy)


def _verdicts(env, agent):
    """On the agent's commands in the latest step. None is an acceptance, as in an info."""
    lines = env.game.latest_lines
    actors, reasons = (lines[lines[:, 0] == kind, 1] for kind in (Line.COMMAND, Line.VERDICT))
    own = reasons[actors == env.game.seats[agent].actor]
    return [Reason(reason).name.lower() if reason else None for reason in own]


@pytest.mark.parametrize("env_id", ["market-5x5", "task-all", "catalog-multi-item"])
def test_every_move_that_the_masks_allow_is_carried_out_or_refused_and_counted(env_id):
    """In the year every plan is valid, and tests/year/test_control.py covers work left undone."""
    env, verdicts = make_small(env_id), Counter()
    for seed in range(4):
        refusals = Counter()
        for actions, *_, infos in steps(env, "random", seed):
            for agent, (operation, *_) in actions.items():
                refusal = infos[agent]["refusal"]
                assert _verdicts(env, agent) == ([refusal] if operation else [])
                refusals[agent] += refusal is not None
                verdicts[refusal] += 1
        assert refusals == Counter({a: it.metrics["refusals"] for a, it in env.results().items()})
    assert verdicts[None] > verdicts.total() / 2


@each_kind
def test_play_that_ignores_the_masks_keeps_the_books_and_hears_of_refusals(env_id):
    """A day of the year is many commands, and its info names the last that was refused."""
    env = make_small(env_id, **({"days": 40} if env_id.startswith("ecom") else {}))
    heard = set()
    for *_, infos in steps(env, unmasked, 0):
        for agent, info in infos.items():
            assert info["refusal"] == [None, *filter(None, _verdicts(env, agent))][-1]
            heard.add(info["refusal"])
    books = audit(env.game.journal.tolist(), env.scenario.engine.name)
    assert books.findings + mismatches(books, env.game.worlds.tables) == []
    assert heard - {None}


@pytest.mark.parametrize("env_id", ["market-5x5", "task-all"])
def test_each_refusal_is_reported_in_the_info(env_id, tmp_path):
    env = make_small(env_id)
    reported = [
        (agent, info["refusal"])
        for *_, infos in steps(env, unmasked, 0)
        for agent, info in infos.items()
        if info["refusal"]
    ]
    env.save(tmp_path / "run.acw")
    refused = [
        (decision["actor"], decision["verdict"])
        for decision in acw.replay(tmp_path / "run.acw").lineage
        if decision["verdict"] != "ok" and decision["actor"] in env.possible_agents
    ]
    assert sorted(reported) == sorted(refused) != []


_CALLS = {
    "ecom-365": ("list_products", '{"page": NUMBER}'),
    "ecom-arena": ("set_terms", '{"lowest_share": NUMBER, "refuse_returns": true}'),
    "market-5x5": ("search", '{"target": "NEED", "quantity": NUMBER}'),
    "task-discovery": ("search", '{"target": "NEED", "quantity": NUMBER}'),
    "catalog-discovery": ("browse", '{"target": "NEED", "max_price": NUMBER}'),
}


@pytest.mark.parametrize("env_id", _CALLS)
def test_each_malformed_call_gets_a_short_error_under_its_id_and_moves_nothing(env_id):
    (tool, form), text = _CALLS[env_id], acw.make_text(env_id, **small(env_id))
    agent, brief = next(iter(text.reset(seed=0).items()))
    form = form.replace("NEED", "".join(re.findall(r"(?m)^need \d+", brief)[:1]))
    written = [(tool, form[:12]), (tool, "[1, 2]"), ("dance", "{}")]
    written += [(tool, form.replace("NUMBER", it)) for it in ('"many"', "NaN", "-5", "1e300")]
    calls = [ToolCall(id=f"id{n}", name=it[0], arguments=it[1]) for n, it in enumerate(written)]
    player = Player(Settings(model="m"), agent, brief, text.tools(agent))
    tables = text._env.game.worlds.tables

    def state():
        return [tables[it].tobytes() for it in ("accounts", "stocks", "shops") if it in tables]

    before = state(), _market(tables, 0)
    replies = text.step({agent: player.decide(lambda *_: Answer(calls=calls))})[agent]
    player.hear(replies)

    assert [reply.ok for reply in replies] == [False] * len(calls)
    for call, message in zip(calls, player.window.prompt()[-len(calls) :], strict=True):
        assert message["tool_call_id"] == call.id
        assert "error" in message["content"] and len(message["content"]) < 600
    assert (state(), _market(tables, 0)) == before
    assert text.call(agent, tool, form.replace("NUMBER", "1")).ok


def _always_invalid(env, agent, seed):
    """In each head, a masked choice if there is one."""
    heads = env.action_space(agent).nvec
    return lambda seen: np.array(
        [mask.argmin() for mask in np.split(seen["action_mask"], np.cumsum(heads)[:-1])]
    )


@each_id
def test_idle_and_invalid_play_earn_less_than_the_reference_under_every_reward(env_id, tmp_path):
    env = make_small(env_id, **({"days": 90} if env_id.startswith("ecom") else {}))

    def returns(policy):
        totals = dict.fromkeys(presets(env_id), 0.0)
        for seed in range(3):
            play(env, policy, seed)
            env.save(tmp_path / "run.acw")
            episode = acw.replay(tmp_path / "run.acw")
            for preset in totals:
                totals[preset] += np.mean(list(episode.rescore(preset).values())) / 3
        return totals

    reference = returns("reference")
    for policy in ("idle", _always_invalid):
        lazy = returns(policy)
        assert lazy.get("success", 0) == lazy["process"] == 0
        for preset in lazy.keys() - {"success", "profit"}:
            assert lazy[preset] < reference[preset] - 0.1, preset
        if not acw.capabilities(env_id):  # for tasks, see the next test
            assert lazy["profit"] < 0.1 * reference["profit"]


_FAMILIES = [it for it in acw.ids() if acw.capabilities(it) and it != "task-all"]
_ABOUT_GAIN = ("discovery", "preference", "negotiation")


@pytest.mark.parametrize("env_id", _FAMILIES)
def test_profit_alone_puts_the_reference_above_idling_only_in_the_families_about_gain(env_id):
    """Elsewhere some tasks trade nothing or rightly give money back. `mixed` holds up in all."""
    env, gains = make_small(env_id, reward="profit"), []
    for capability in acw.capabilities(env_id):
        posed, profits = {"capability": capability}, []
        for seed in range(2):
            (profit,) = play(env, "reference", seed, posed).values()
            (result,) = env.results().values()
            assert profit + result.score > 0.1, capability
            profits.append(profit)
        for policy in ("idle", _always_invalid):
            assert set(play(env, policy, 0, posed).values()) == {0}, capability
        gains.append(sum(profits))
    assert (min(gains) > 0) == env_id.endswith(_ABOUT_GAIN)


_WEIGHTS = dict(zip(TERM_NAMES, (1.0, 2.0, 3.0, 4.0, 0.5), strict=True))


def _endings(env, policy):
    """Each agent's stop reason, once its terms are seen to add up to its rewards and its score."""
    process = dict.fromkeys(env.possible_agents, 0.0)
    for _, _, rewards, _, _, infos in steps(env, policy, 1):
        for agent, reward in rewards.items():
            terms = infos[agent]["reward_terms"]
            assert reward == pytest.approx(sum(_WEIGHTS[name] * terms[name] for name in _WEIGHTS))
            process[agent] += sum(terms.values()) - terms["profit"]
    assert process == pytest.approx({agent: it.score for agent, it in env.results().items()})
    return {it.stop_reason for it in env.results().values()}


@each_id
@pytest.mark.parametrize("policy", ["reference", "random", "idle"])
def test_every_ending_has_a_reason_and_terms_that_add_up_to_the_return(env_id, policy):
    assert None not in _endings(make_small(env_id, reward=_WEIGHTS), policy)


def test_that_holds_for_each_reason_that_the_engines_have():
    year, task = (acw.make(it, reward=_WEIGHTS) for it in ("ecom-365", "task-all"))
    market = acw.make("market-5x5", reward=_WEIGHTS)
    played = (year, "idle"), (market, "reference"), (task, "reference"), (task, "idle")
    reasons = set().union(*(_endings(*it) for it in played))
    assert reasons == {it.name.lower() for it in Stop if it}


@pytest.mark.parametrize("reason", ["turn_limit", "no_tool_calls"])
def test_a_model_that_is_stopped_early_keeps_the_parts_of_its_score(reason):
    text = acw.make_text("task-discovery", reward=_WEIGHTS)
    *begun, _ = reference_calls("task-discovery", 1)[0]
    answers = (
        Answer(calls=[ToolCall(id="id", name=name, arguments=json.dumps(arguments))])
        for name, arguments in begun
    )
    settings = Settings(model="m", max_turns=len(begun) if reason == "turn_limit" else None)
    match = Match(text, text.reset(seed=1), settings)
    match.play(lambda *_: next(answers, Answer()))
    result = text.results()["buyer_0"]
    assert match.referee.stop_reasons == {"buyer_0": reason}
    assert result.categories.keys() == _WEIGHTS.keys() - {"profit"}
    paid = text._env.game.world.actors[1].paid[: len(_WEIGHTS)]
    assert 0 < sum(paid[:-1]) == pytest.approx(result.score)
    assert text.returns["buyer_0"] == pytest.approx(np.dot(paid, [*_WEIGHTS.values()]))
