"""The model runner, against a scripted service."""

import ast
import json
import signal
import subprocess
import sys
import threading
import time

import pytest

import acworld_env as acw
from acworld_env.evaluation import Fixture
from acworld_env.llm.answers import Answer
from acworld_env.llm.player import Settings
from acworld_env.llm.runner import Progress, Runner, losses
from acworld_env.llm.service import Service
from acworld_env.llm.window import Window
from acworld_env.scenarios.tasks.policies import reference_plan
from acworld_env.scenarios.trade.view import FINISH
from acworld_env.text.meanings import meanings
from tests.playing import python, variables
from tests.text.scripted_service import completion, service
from tests.text.trader import TextView, tool_call

TASK = "task-discovery"
SCENARIO = acw.make(TASK).scenario
KEY = "sk-not-a-real-key"


def next_call(request):
    """What the scripted trader does next, worked out afresh from the conversation."""
    brief, *rest = request["messages"]
    view = TextView(SCENARIO, brief["content"].partition("\n\n")[2])
    steps = reference_plan(view)
    for message in rest:
        if message["role"] != "assistant" and message["content"].startswith("ok"):
            next(steps)
            view.hear(message["content"])
    return tool_call(next(steps, FINISH))


def expert(request):
    return completion(next_call(request))


def first(*answers, then=expert):
    """Give these answers, and then those of `then`. A function among them is called."""
    queue = list(answers)

    def respond(request):
        answer = queue.pop(0) if queue else then
        return answer(request) if callable(answer) else answer

    return respond


def run(
    url, folder, seeds=1, parallel=1, retries=3, timeout=60, env_id=TASK, keep=False, **settings
):
    runner = Runner(
        Service(url, timeout, retries), Settings(model="m", **settings), folder, Progress()
    )
    return runner.run([Fixture(env_id, {}, seed) for seed in range(seeds)], parallel, keep)


def test_parallel_episodes_score_as_the_reference_and_keep_their_transcripts(tmp_path):
    with service(expert) as (url, requests):
        evaluation = run(url, tmp_path, seeds=4, parallel=4)
    assert [row["score"] for row in evaluation.rows] == [1, 1, 1, 1]
    assert sum(row["prompt_tokens"] for row in evaluation.rows) == 100 * len(requests)
    (transcript,) = acw.replay(tmp_path / "0002.acw").transcripts.values()
    assert sum(it["role"] == "assistant" for it in transcript) == evaluation.rows[2]["turns"]


def test_parallel_episodes_never_parse_source_at_once(tmp_path, monkeypatch):
    """Python 3.11.7 can raise a SystemError if they do, though seldom."""
    parsing, together, parse = set(), [], ast.parse

    def slowly(*arguments, **more):
        parsing.add(threading.get_ident())
        time.sleep(0.005)
        together.append(len(parsing))
        parsing.remove(threading.get_ident())
        return parse(*arguments, **more)

    meanings.cache_clear()
    with service(lambda _: completion(("finish", {}))) as (url, _), monkeypatch.context() as patch:
        patch.setattr(ast, "parse", slowly)
        run(url, tmp_path, seeds=4, parallel=4)
    assert set(together) == {1}


def test_each_of_several_calls_gets_its_own_reply_even_after_a_broken_one(tmp_path):
    def three(request):
        return completion(("read", '{"target": '), ("dance", {}), next_call(request))

    with service(first(three)) as (url, requests):
        (row,) = run(url, tmp_path).rows
    replies = [(it["tool_call_id"], it["content"][:5]) for it in requests[1]["messages"][3:]]
    assert replies == [("id0", "error"), ("id1", "error"), ("id2", "ok\nti")]
    assert row["score"] == 1


def test_a_429_a_500_and_a_time_out_are_retried(tmp_path):
    def slow(request):
        time.sleep(4)
        return completion(("finish", {}))

    with service(first(429, 500, slow)) as (url, requests):
        (row,) = run(url, tmp_path, timeout=3).rows
    assert row["score"] == 1
    assert len(requests) >= row["turns"] + 3


def test_the_model_is_told_of_a_cut_off_or_empty_answer(tmp_path):
    cut = completion(("search", '{"tar'), finish="length")
    with service(first(cut, completion())) as (url, requests):
        (row,) = run(url, tmp_path).rows
    assert "cut off" in requests[1]["messages"][-1]["content"]
    assert "called no tool" in requests[2]["messages"][-1]["content"]
    assert row["score"] == 1


@pytest.mark.parametrize(
    ("answer", "reason", "turns"),
    [
        (completion(content="Hmm."), "no_tool_calls", 3),
        (completion(("look", {})), "turn_limit", 48),
    ],
)
def test_a_model_that_does_not_play_is_stopped_and_scores_nothing(tmp_path, answer, reason, turns):
    with service(lambda _: answer) as (url, _):
        (row,) = run(url, tmp_path).rows
    assert (row["stop_reason"], row["turns"], row["score"]) == (reason, turns, 0)


def test_json_replies_may_have_prose_round_them(tmp_path):
    def chatty(request):
        name, arguments = next_call(request)
        call = json.dumps({"calls": [{"tool": name, "arguments": arguments}], "mood": "fine"})
        return completion(content=f"Let me see [1].\n```json\n{call}\n```\nDone.")

    with service(chatty) as (url, requests):
        (row,) = run(url, tmp_path, mode="json").rows
    assert row["score"] == 1
    assert "tools" not in requests[0]
    assert requests[0]["response_format"]["type"] == "json_schema"


def test_each_seat_can_have_its_own_model(tmp_path):
    with service(lambda _: completion(("wait", {}))) as (url, requests):
        run(url, tmp_path, env_id="market-5x5", max_turns=1, seat_models={"merchant_1": "other"})
    others = [sent["messages"][0]["content"] for sent in requests if sent["model"] == "other"]
    assert len(requests) == 10
    assert ["You are a merchant, party 7" in brief for brief in others] == [True]


def test_eviction_frees_whole_turns_from_the_oldest_as_the_paper_says():
    window = Window([{"role": "system", "content": "s"}, {"role": "user", "content": "Begin."}])
    window.measured(Answer(prompt_tokens=1000))
    for turn in range(1, 13):
        assert len(window.prompt()) == 2 * turn
        window.add([{"role": "assistant", "content": turn}, {"role": "tool", "content": turn}])
        window.measured(Answer(prompt_tokens=1000 + 10_000 * turn))
    system, notice, *turns = window.prompt()
    assert [message["content"] for message in turns[::2]] == [7, 8, 9, 10, 11, 12]
    assert (system["content"], window.usage) == ("s", 61_000)
    assert "6 turns were dropped" in notice["content"]


def test_the_runner_evicts_and_keeps_the_two_newest_turns(tmp_path):
    def growing(request):
        return completion(("look", {}), prompt_tokens=30_000 * len(request["messages"]))

    with service(growing) as (url, requests):
        run(url, tmp_path, max_turns=8)
    assert [len(it["messages"]) for it in requests] == [2, 4, 6, 6, 6, 6, 6, 6]
    (transcript,) = acw.replay(tmp_path / "0000.acw").transcripts.values()
    assert len(transcript) == 2 + 2 * 8


def test_a_lost_episode_is_counted_keeps_no_key_and_resumes(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with service(first(expert, expert, 500, 500)) as (url, requests):
        evaluation = run(url, tmp_path, seeds=2, retries=1)
        assert [row["stop_reason"] for row in evaluation.rows] == ["service_error", "finished"]
        assert losses(evaluation).total() == 1
        assert evaluation.summary()["score"] == (1, 1, 1, 1)
        assert KEY not in repr(evaluation.rows)
        evaluation = run(url, tmp_path, seeds=2)
    assert [row["score"] for row in evaluation.rows] == [1, 1]
    assert len(requests) == sum(row["turns"] for row in evaluation.rows) + 2
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.iterdir())
    with pytest.raises(ValueError, match="other settings"):
        run(url, tmp_path, temperature=1)


def test_a_killed_run_resumes_without_asking_for_any_answer_twice(tmp_path):
    stalled, killed = threading.Event(), threading.Event()

    def stall(request):
        stalled.set()
        killed.wait()
        return 500

    with service(first(expert, expert, expert, stall)) as (url, requests):
        command = ["-m", "acworld_env", "llm", TASK, "--model", "m", "--base-url", url]
        command += ["--seeds", "1", "--out", str(tmp_path), "--json"]
        with subprocess.Popen([sys.executable, *command], env=variables()) as process:
            reached = stalled.wait(240)
            process.kill()
        killed.set()
        assert reached
        with (tmp_path / "0000.answers.jsonl").open("a") as answers:
            answers.write('{"content": "half a li')
        (row,) = json.loads(python(*command).stdout)["rows"]
    assert row["score"] == 1
    assert len(requests) == row["turns"] + 1


def test_ctrl_c_stops_a_waiting_run_which_no_other_may_join(tmp_path):
    stalled, over = threading.Event(), threading.Event()

    def stall(request):
        stalled.set()
        over.wait()
        return 500

    def default_signal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits "ignore"

    with service(first(expert, stall)) as (url, requests):
        command = [sys.executable, "-m", "acworld_env", "llm", TASK, "--model", "m"]
        command += ["--base-url", url, "--seeds", "1", "--out", str(tmp_path)]
        with subprocess.Popen(
            command, env=variables(), stderr=subprocess.PIPE, text=True, preexec_fn=default_signal
        ) as process:
            try:
                assert stalled.wait(240)
                with pytest.raises(ValueError, match="another run is using"):
                    run(url, tmp_path)
                process.send_signal(signal.SIGINT)
                _, said = process.communicate(timeout=120)
            finally:
                over.set()
        assert process.returncode == 130
        assert said.strip() == f"Stopped. The same command resumes from {tmp_path}."
        (row,) = run(url, tmp_path).rows
    assert (row["score"], len(requests)) == (1, row["turns"] + 1)


def test_one_services_answers_are_not_passed_off_as_anothers(tmp_path):
    with service(first(expert, 400)) as (url, _), service(expert) as (other, requests):
        run(url, tmp_path)
        with pytest.raises(ValueError, match=r"base_url was.*--keep-answers"):
            run(other, tmp_path)
        with pytest.raises(ValueError, match="mode was"):
            run(other, tmp_path, keep=True, mode="json")
        (row,) = run(other, tmp_path, keep=True).rows
    assert (row["score"], len(requests)) == (1, row["turns"] - 1)


def test_answers_given_in_another_world_are_not_played(tmp_path):
    with service(expert) as (url, _):
        run(url, tmp_path, seeds=2)
        saved = (tmp_path / "0001.acw").read_bytes()
        (tmp_path / "0001.answers.jsonl").write_text((tmp_path / "0000.answers.jsonl").read_text())
        _, row = run(url, tmp_path, seeds=2).rows
        assert (row["stop_reason"], row["score"]) == ("answers_mismatch", None)
        assert (tmp_path / "0001.acw").read_bytes() == saved
        (tmp_path / "0001.answers.jsonl").unlink()
        assert run(url, tmp_path, seeds=2).summary()["score"] == (1, 1, 1, 2)
