import json
import sys

import pytest

import acworld_env as acw
from acworld_env.cli.main import main
from acworld_env.evaluation import speed
from tests.manual import write_readers_files

YEAR_METRICS = [
    "final_assets",
    "cse_plus",
    "bad_spend_pct",
    "drawdown_to_peak",
    "profit_per_call",
    "controllable_return_rate",
    "anchor_ratio",
]


def forgetful(env, agent, seed):
    """A factory that returns no policy."""


@pytest.fixture
def acworld(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["acworld", *line.split()])
        with pytest.raises(SystemExit) as stopped:
            main()
        printed = capsys.readouterr()
        assert (stopped.value.code or 0) == status, printed.err
        return printed.err if status else printed.out

    return run


def test_run_prints_the_years_seven_metrics(acworld):
    printed = acworld("run ecom-365 --days 30")
    assert all(name in printed for name in YEAR_METRICS)


def test_bench_sets_each_path_beside_a_peer(acworld, monkeypatch):
    monkeypatch.setattr(speed, "_ROUND_SECONDS", 0.01)
    rows = {
        row["path"]: row
        for row in json.loads(acworld("bench --rounds 1 --worlds 2 --no-training --json"))
    }
    assert len(rows) == 11
    for row in rows.values():
        assert row["ratio"] == pytest.approx(row["per_second"] / rows[row["peer"]]["per_second"])


def test_a_saved_run_replays_to_the_same_output(acworld):
    played = acworld("run market-5x5 --buyers=3 --seed 4 --save run.acw --json")
    assert acworld("replay run.acw --json") == played
    assert len(json.loads(played)["results"]) == 8
    assert "search need" in acworld("replay run.acw --lineage")


def test_a_moved_market_goes_only_to_the_episodes_played_on_it(acworld, tmp_path):
    write_readers_files(tmp_path)
    acworld("run ecom-365 --days 2 --market E-CommerceBench/data --save own.acw")
    acworld("run ecom-365 --days 2 --save generated.acw")
    acworld("run task-all --save task.acw")
    (tmp_path / "E-CommerceBench/data").rename(tmp_path / "moved")
    assert "wrote" in acworld("report own.acw generated.acw task.acw --market moved")
    assert "replayed exactly" in acworld("replay own.acw --market moved")
    assert "did you mean 'market'" in acworld("replay own.acw --markt moved", status=2)


@pytest.mark.parametrize("line", ["replay run.acw --path x", "report run.acw --market x"])
def test_a_moved_file_that_no_episode_used_is_refused(acworld, line):
    acworld("run task-all --save run.acw")
    (message,) = acworld(line, status=2).splitlines()
    assert message.endswith("was used in run.acw; leave it out")


def test_eval_gives_what_the_library_does(acworld):
    printed = json.loads(acworld("eval task-all --policy random --against idle --seeds 9 --json"))
    expected = acw.evaluate("task-all", "random", range(9)).summary()["score"]._asdict()
    assert printed["summary"]["score"] == printed["difference"]["score"] == expected


def test_a_suite_is_broken_down_by_family_role_and_category(acworld):
    printed = acworld("eval --suite capability --policy always-refuse")
    assert all(word in printed for word in ("lifecycle", "merchant", "authority"))


def test_list_names_every_id_and_an_ids_options(acworld):
    assert [it["id"] for it in json.loads(acworld("list --json"))] == acw.ids()
    assert "--days" in acworld("list ecom-365")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("run ecom", "did you mean"),
        ("run ecom-365 --dayz 3", "did you mean 'days'"),
        ("run task-all --env-id x", "has no option 'env_id'"),
        ("eval task-all --env-id x", "has no option 'env_id'"),
        ("llm task-all --model m --base-url none --voice x", "has no option 'voice'"),
        ("run ecom-365 --economy {commission:0}", "--economy is not valid JSON"),
        ("audit task-timing --reference idel", "did you mean 'idle'"),
        ("run ecom-365 --days", "--days needs a value"),
        ("run ecom-365 --notes --days 3", "--notes needs a value"),
        ("run task-all --policy ./mine.py:act", "such as my_policy:factory"),
        ("run task-all --policy math:sqrt", "sqrt must take (env, agent, seed)"),
        ("eval task-all --against math:sqrt", "sqrt must take (env, agent, seed)"),
        ("run task-all --policy tests.api.test_cli:forgetful", "forgetful must return a function"),
        ("eval ecom-365 --seeds 100000 --against idel", "did you mean 'idle'"),
        ("llm task-all --model m --base-url http://127.0.0.1:port/v1", "--base-url takes a URL"),
        ("llm task-all --model m --base-url none --temperature inf", "--temperature takes a"),
        ("llm task-all --model m --base-url none --timeout inf", "--timeout takes a finite"),
        ("eval", "give either an id"),
        ("eval --suite capabilities", "did you mean 'capability'"),
        ("replay nothing.acw", "No such file"),
    ],
)
def test_a_mistake_is_one_line_without_a_traceback(acworld, line, advice):
    (message,) = acworld(line, status=2).splitlines()
    assert advice in message


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rnu", "Did you mean 'run'"),
        ("run", "Missing argument"),
        ("run ecom-365 --seed x", "--seed"),
    ],
)
def test_a_usage_error_takes_one_line(acworld, line, cause):
    (printed,) = acworld(line, status=2).splitlines()
    assert printed.startswith("acworld: ") and cause in printed


def test_eval_takes_a_policy_for_each_role_and_a_predicates_weight(acworld):
    line = "eval market-5x5 --seeds 2 --policy buyer=reference --policy merchant=idle --json"
    printed = json.loads(acworld(line + ' --reward {"kept_to_floor":1}'))
    policies, reward = {"buyer": "reference", "merchant": "idle"}, {"kept_to_floor": 1}
    assert printed["rows"] == acw.evaluate("market-5x5", policies, range(2), reward=reward).rows
    assert "buyer/score" in printed["summary"]
