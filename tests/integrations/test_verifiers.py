"""verifiers' own command plays against a scripted service. `make integrations` runs this."""

import json

import pytest

from tests.integrations.stand_in import CASES, EPISODES, MARKET, Script
from tests.playing import python
from tests.text.scripted_service import completion, refusal, service

pytestmark = pytest.mark.long

VF_EVAL = "from verifiers.v1.cli.eval.main import main; main()"


def evaluate(respond, folder, env_id, options, *more, episodes=EPISODES):
    """Each episode's traces, and the requests that were made."""
    taskset = {"env-id": env_id, "options": json.dumps(options), "episodes": episodes}
    words = [word for key, it in taskset.items() for word in (f"--env.taskset.{key}", str(it))]
    with service(respond) as (url, requests):
        local = ["--no-push", "--client.base-url", url, "--client.api-key-var", "NO_KEY"]
        words += ["-m", "scripted", "-o", str(folder), "--no-rich", *local, *more]
        process = python("-c", VF_EVAL, "acworld-verifiers", *words)
    assert process.returncode == 0, process.stderr
    (saved,) = folder.rglob("traces.jsonl")
    played = [json.loads(line) for line in saved.read_bytes().splitlines()]
    assert all(episode["ok"] for episode in played), process.stderr
    return played, requests


def check(script, played):
    for episode in played:
        for trace in episode["traces"]:
            rewards = {name: it["score"] * it["weight"] for name, it in trace["rewards"].items()}
            seed, details = episode["task"]["data"]["seed"], trace["info"]
            script.check(seed, details["seat"], trace["metrics"]["score"], rewards, details)


@pytest.mark.parametrize("env_id", CASES)
def test_scores_are_those_of_make_text_in_every_rollout(env_id, tmp_path):
    script = Script(env_id, CASES[env_id], "train")
    played, requests = evaluate(script.respond, tmp_path, env_id, CASES[env_id], "-r", "2")
    assert [len(episode["traces"]) for episode in played] == [1] * 2 * EPISODES
    check(script, played)
    assert all(request["tools"] in script.tools.values() for request in requests)


def test_ten_seats_of_two_models_share_a_market(tmp_path):
    script = Script("market-5x5", MARKET, "test")
    more = ["--env.taskset.split", "test", "--env.merchant.model", "other"]
    played, requests = evaluate(script.respond, tmp_path, "market-5x5", MARKET, *more, episodes=1)
    assert len({trace["info"]["seat"] for trace in played[0]["traces"]}) == 10
    check(script, played)
    assert script.expected[0, "buyer_0"]["result"].metrics["units_sold"] > 0
    for request in requests:
        selling = "You are a merchant" in request["messages"][0]["content"]
        assert request["model"] == ("other" if selling else "scripted")


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (completion(content="Hello."), "no_tool_calls"),
        (completion(("search", "{nonsense")), "max_turns"),
        (refusal("This model's maximum context length is 100 tokens"), "context_full"),
    ],
)
def test_an_episode_that_is_stopped_is_scored_as_it_stands(answer, reason, tmp_path):
    limit = "--env.buyer.max-turns", "5"
    played, _ = evaluate(lambda _: answer, tmp_path, "task-discovery", {"role": "buyer"}, *limit)
    for episode in played:
        (trace,) = episode["traces"]
        assert (trace["metrics"]["score"], trace["info"]["stop_reason"]) == (0, reason)
