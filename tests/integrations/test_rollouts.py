"""What the adapters share, which needs no framework."""

import importlib
import json
import sys

import pytest
from typer.testing import CliRunner

import acworld_env as acw
from acworld_env.cli.main import app
from acworld_env.evaluation import play
from acworld_env.integrations.rollouts import Rollout, problems
from tests.integrations.stand_in import CATEGORIES, MARKET, Script


@pytest.mark.parametrize(
    ("extra", "package"), [("trl", "datasets"), ("verifiers", "openai"), ("inspect", "inspect_ai")]
)
def test_a_missing_framework_names_its_extra(extra, package, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    monkeypatch.delitem(sys.modules, f"acworld_env.integrations.{extra}", raising=False)
    with pytest.raises(ModuleNotFoundError, match=rf'pip install "\.\[{extra}\]"'):
        importlib.import_module(f"acworld_env.integrations.{extra}")


def test_the_splits_share_no_task_and_options_cannot_merge_them():
    train, test = ([*problems("task-discovery", {}, split, 6)] for split in ("train", "test"))
    assert not {str(each.briefs) for each in train} & {str(each.briefs) for each in test}
    with pytest.raises(ValueError, match="leave split out"):
        next(problems("task-discovery", {"split": "train"}, "test", 1))
    with pytest.raises(ValueError, match="at least 1 episode"):
        next(problems("task-discovery", {}, "test", 0))


def test_named_rewards_follow_the_weights_and_add_up_to_the_return():
    script = Script("task-discovery", {}, "train")
    weights = {"evidence": 3, "execution": 0.5, "success": 2}
    rollout = Rollout(acw.make_text("task-discovery", reward=weights), seed=0)
    plain = acw.make("task-discovery")
    observations, _ = plain.reset(seed=0)
    ((agent, brief),), replies = rollout.briefs.items(), []
    while rollout.text.agents:
        replies += rollout.play(
            {agent: [script.answer(f"\n\n{brief}", [r.text for r in replies])]}
        )[agent]
    act, terms = acw.policy("reference", plain, agent), dict.fromkeys((*CATEGORIES, "profit"), 0)
    while plain.agents:
        observations, *_, infos = plain.step({agent: act(observations[agent])})
        terms = {name: terms[name] + infos[agent]["reward_terms"][name] for name in terms}
    expected = {name: weights.get(name, 0) * term for name, term in terms.items()} | {"other": 2}
    assert rollout.rewards(agent) == pytest.approx(expected, abs=1e-6)
    assert rollout.turn_rewards(agent) == pytest.approx([it.reward for it in replies], abs=1e-6)


def transcripts(path, *words):
    line = ["transcripts", *words, "--out", str(path)]
    assert CliRunner().invoke(app, line, catch_exceptions=False).exit_code == 0
    return [json.loads(line) for line in path.read_bytes().splitlines()]


@pytest.mark.parametrize(
    ("env_id", "policy", "seeds"),
    [
        ("task-all", "reference", 24),
        ("task-all", "cheapest", 4),
        ("catalog-discovery", "reference", 4),
        ("catalog-multi-item", "reference", 2),
    ],
)
def test_a_chat_replays_to_its_policys_score_with_listed_tools(env_id, policy, seeds, tmp_path):
    written = transcripts(tmp_path / "chats", env_id, "--policy", policy, "--seeds", str(seeds))
    text, rows = acw.make_text(env_id), acw.evaluate(env_id, policy, range(seeds)).rows
    for chat, row in zip(written, rows, strict=True):
        agent, (system, _, *turns, _) = chat["agent"], chat["messages"]
        assert system["content"].endswith(text.reset(chat["seed"])[agent])
        listed = {tool["function"]["name"] for tool in chat["tools"]}
        for asked, told in zip(turns[::2], turns[1::2], strict=True):
            function = asked["tool_calls"][0]["function"]
            assert function["name"] in listed or policy != "reference"
            assert text.call(agent, function["name"], function["arguments"]).text == told["content"]
        assert text.results()[agent].score == chat["score"] == row["score"]


def test_a_market_gives_a_chat_for_each_seat(tmp_path):
    written = transcripts(tmp_path / "chats", "market-5x5", "--seeds", "1", "--periods", "1")
    env = acw.make("market-5x5", **MARKET)
    play(env, "reference", seed=0)
    scores = {agent: result.score for agent, result in env.results().items()}
    assert {chat["agent"]: chat["score"] for chat in written} == scores


def test_the_year_is_refused_and_leaves_the_file_as_it_was(tmp_path):
    (path := tmp_path / "chats").write_text('{"messages": []}')
    with pytest.raises(ValueError, match="an action stands for many calls"):
        transcripts(path, "ecom-365")
    assert path.read_text() == '{"messages": []}'
