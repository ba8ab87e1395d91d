"""A served episode's file: it follows the play, resumes, and is never replaced by another."""

import time

import pytest

import acworld_env as acw
from acworld_env.servers import saving
from acworld_env.servers.session import Turn
from acworld_env.servers.solo import Solo
from tests.playing import ROOT
from tests.text.shopkeeper import play_year

TASK, WAIT = "task-discovery", ("wait", {})


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.acw"


def launched(path, env_id=TASK, options=(), **choices):
    solo = Solo(env_id, dict(options), save=path, **choices)
    solo.start()
    solo.keep_opening()
    return solo


def play(solo, *calls):
    return [reply.text for reply in solo.session.step({solo.agent: Turn(calls)})[solo.agent]]


def saved_turns(path):
    (entries,) = acw.replay(path).transcripts.values()
    return entries[-1].get("turn", 0)


def test_a_resumed_year_goes_on_as_if_it_had_never_stopped(path):
    options = {"days": 14, "merchants": 2, "buyers": 1}
    whole = acw.make_text(
        "ecom-arena", **options, opponents={"merchant_1": "reference", "buyer_0": "reference"}
    )
    calls = play_year(whole, seed=5, days=4)["merchant_0"].calls
    memo = ("operate_memory", {"action": "add", "title": "plan", "content": "é\n'so'"})
    too_long = ("operate_memory", '{"action": "list"}' + " " * 70_000)
    turns = [[call] for call in calls] + [[("wait_for_next_day", {}), memo, too_long]]
    whole.step({"merchant_0": turns[-1]})
    first = launched(path, "ecom-arena", options, seed=5)
    for turn in turns:
        play(first, *turn)
    first.flush()
    second = launched(path, "ecom-arena", options)
    more = [("operate_memory", {"action": "list"}), ("ship_orders", {}), ("wait_for_next_day", {})]
    told = [reply.text for reply in whole.step({"merchant_0": more})["merchant_0"]]
    assert play(second, *more) == told
    assert "é" in told[0]
    assert acw.replay(path).digest() == whole.digest()
    assert saved_turns(path) == len(turns) + 1
    assert f"Turns played since: {len(turns) + 1}." in second.session.brief("merchant_0")


def test_a_finished_episode_stays_finished_and_its_file_untouched(path):
    first = launched(path)
    play(first, WAIT)
    first.session.end(first.agent, "external_runtime_closed")
    stamp, second = saving.stamp_of(path), launched(path)
    play(second, WAIT)
    second.flush()
    assert second.session.stop_reason(second.agent) == "external_runtime_closed"
    assert saving.stamp_of(path) == stamp


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"env_id": "task-timing"}, "of acworld/market-5x5"),
        ({"seed": 2}, "another seed"),
        ({"options": {"periods": 2}}, "another value of periods"),
        ({"agent": "buyer_1"}, "another seat"),
    ],
)
def test_another_episode_is_refused(path, change, cause):
    play(launched(path, "market-5x5", seed=1), WAIT)
    before = path.read_bytes()
    with pytest.raises(ValueError, match=f"{cause}.*--save"):
        launched(path, **{"env_id": "market-5x5"} | change)
    assert path.read_bytes() == before


@pytest.mark.parametrize("source", ["README.md", "tests/released/format-1/task-discovery.acw"])
def test_a_file_that_cannot_be_resumed_is_left_as_it_is(path, source):
    path.write_bytes(before := (ROOT / source).read_bytes())
    with pytest.raises(ValueError, match="--save"):
        launched(path, f"{TASK}-v0")
    assert path.read_bytes() == before


def test_an_empty_file_is_only_a_name(path):
    path.touch()
    play(launched(path), WAIT)
    assert saved_turns(path) == 1


def test_two_servers_on_one_file_lose_nothing(path):
    first, idle, second = (launched(path) for _ in range(3))
    play(first, WAIT)
    for _ in range(2):
        play(second, WAIT)
    idle.flush()
    assert {file.name: saved_turns(file) for file in path.parent.iterdir()} == {
        "run.acw": 1,
        "run-2.acw": 2,
    }


def test_turns_that_outrun_the_saving_are_saved_soon_after(path, monkeypatch):
    monkeypatch.setattr(saving, "BURST", 0)
    solo = launched(path)
    for _ in range(5):
        play(solo, WAIT)
    deadline = time.monotonic() + 60
    while saved_turns(path) < 5 and time.monotonic() < deadline:
        time.sleep(0.05)
    assert saved_turns(path) == 5


def test_a_failed_save_costs_no_turn(tmp_path, capsys):
    (folder := tmp_path / "runs").mkdir()
    solo = launched(folder / "run.acw")
    folder.rename(tmp_path / "away")
    play(solo, WAIT)
    assert "could not save" in capsys.readouterr().err
    (tmp_path / "away").rename(folder)
    solo.flush()
    assert saved_turns(folder / "run.acw") == 1
