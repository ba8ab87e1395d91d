"""Inspect itself plays against a scripted service. `make integrations` runs this."""

import pytest

from tests.integrations.stand_in import CASES, CATEGORIES, EPISODES, Script
from tests.text.scripted_service import completion, service

pytestmark = pytest.mark.long


@pytest.fixture
def evaluate(tmp_path):
    from inspect_ai import eval as inspect_eval
    from inspect_ai.model import get_model

    from acworld_env.integrations.inspect import acworld

    def run(respond, env_id, limits=None, **arguments):
        with service(respond) as (url, requests):
            model = get_model("openai-api/scripted/m", base_url=url, api_key="none")
            settings = {"log_dir": str(tmp_path), "display": "none", **(limits or {})}
            (log,) = inspect_eval(acworld(env_id, **arguments), model, **settings)
        assert log.status == "success", log.error.traceback
        return log, requests

    return run


@pytest.mark.parametrize("env_id", CASES)
def test_scores_are_those_of_make_text_in_every_epoch(env_id, evaluate):
    script, arguments = Script(env_id, CASES[env_id], "test"), {"options": CASES[env_id]}
    log, requests = evaluate(script.respond, env_id, {"epochs": 2}, episodes=EPISODES, **arguments)
    assert len(log.samples) == 2 * EPISODES
    for sample in log.samples:
        (score,) = sample.scores.values()
        rewards = {name: score.value[name] for name in (*CATEGORIES, "profit", "other")}
        script.check(
            sample.id, score.metadata["seat"], score.value["score"], rewards, score.metadata
        )
    scores = [expected["result"].score for expected in script.expected.values()]
    means = {each.name: each.metrics["mean"].value for each in log.results.scores}
    assert means["score"] == pytest.approx(sum(scores) / EPISODES)

    def names(tools):
        return tuple(tool["function"]["name"] for tool in tools)

    assert {names(each["tools"]) for each in requests} == {*map(names, script.tools.values())}


@pytest.mark.parametrize(
    ("answer", "limits", "reason", "told"),
    [
        (completion(content="Hello."), {}, "no_tool_calls", "error: you called no tool"),
        (completion(("search", "{nonsense")), {}, "turn_limit", "error: broken JSON"),
        (completion(("look", {})), {"message_limit": 6}, "abandoned", "tick: 0"),
    ],
)
def test_an_episode_that_is_stopped_is_scored_as_it_stands(answer, limits, reason, told, evaluate):
    log, requests = evaluate(lambda _: answer, "task-discovery", limits, episodes=1, max_turns=5)
    (score,) = log.samples[0].scores.values()
    assert (score.value["score"], score.metadata["stop_reason"]) == (0, reason)
    assert requests[1]["messages"][-1]["content"].startswith(told)
