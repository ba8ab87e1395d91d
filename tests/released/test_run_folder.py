"""A folder of `acworld llm` from the first release: one episode finished, one lost at turn 5."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import acworld_env as acw
from acworld_tasks.registry import SPECS, find_spec
from tests.text.scripted_service import completion, refusal, service
from tests.text.test_runner import expert, run


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).parent / "llm-run", tmp_path / "run")


def thinking_quitter(request):
    answers = [message for message in request["messages"] if message["role"] == "assistant"]
    if not all(answer.get("reasoning_content") for answer in answers):
        return refusal("The reasoning_content in the thinking mode must be passed back to the API")
    return completion(("finish", {}))


def test_it_resumes_on_version_0_and_pays_for_no_turn_again(folder, monkeypatch):
    newer = replace(find_spec("task-discovery"), version=99)
    monkeypatch.setitem(SPECS, newer.id, newer)
    digest = acw.replay(folder / "0000.acw").digest()
    with service(thinking_quitter) as (url, requests):
        rows, again = (run(url, folder, seeds=2).rows for _ in range(2))
    assert rows == again
    assert {row["env_id"] for row in rows} == {"acworld/task-discovery-v0"}
    assert [(row["turns"], row["stop_reason"]) for row in rows] == [
        (14, "finished"),
        (5, "finished"),
    ]
    assert (rows[0]["score"], acw.replay(folder / "0000.acw").digest()) == (1, digest)
    assert [len(request["messages"]) for request in requests] == [2 + 2 * 4] * 2


def test_answers_that_would_now_play_otherwise_replace_no_episode(folder):
    saved = [path.read_bytes() for path in sorted(folder.glob("*.acw"))]
    for path in folder.glob("*.answers.jsonl"):
        path.write_text(path.read_text().replace(json.dumps("search"), json.dumps("wait"), 1))
    with service(thinking_quitter) as (url, requests):
        finished, lost = run(url, folder, seeds=2).rows
    assert (finished["score"], lost["score"], lost["stop_reason"]) == (1, None, "answers_mismatch")
    assert not requests
    assert saved == [path.read_bytes() for path in sorted(folder.glob("*.acw"))]


def test_errors_that_were_kept_as_silence_are_asked_again(tmp_path):
    """The service failed inside an HTTP 200 at turn 2, and then from turn 5 until the end."""
    folder = shutil.copytree(Path(__file__).parent / "llm-run-errors", tmp_path / "run")
    with service(expert) as (url, requests):
        (row,), (again,) = (run(url, folder).rows for _ in range(2))
    assert row == again
    assert (row["score"], row["stop_reason"], row["turns"]) == (1, "finished", 14 + 1)
    assert len(requests) == row["turns"] - 4
    assert acw.replay(folder / "0000.acw").results()[row["agent"]].score == 1
