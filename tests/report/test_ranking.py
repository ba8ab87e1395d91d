"""Repeats, and the ranking of run folders, against figures worked out here."""

import html
import json
import shutil
from collections import Counter
from itertools import combinations

import pytest
from typer.testing import CliRunner

from acworld_env.cli.main import app
from acworld_env.llm.ranking import rank
from acworld_env.llm.saved import read_run
from tests.playing import ROOT
from tests.text.scripted_service import completion, service
from tests.text.test_runner import TASK, expert

HOSTILE = "<script>alert(1)</script>"
SEEDS, EASY = 10, ("--difficulty", "1")


def acworld(*words):
    return CliRunner().invoke(app, [*map(str, words)], catch_exceptions=False)


def play(respond, folder, *more, seeds=SEEDS):
    with service(respond) as (url, requests):
        asking = "--model", folder.name, "--base-url", url, "--parallel", 1, "--keep-answers"
        printed = acworld("llm", TASK, "--seeds", seeds, *asking, "--out", folder, "--json", *more)
    return json.loads(printed.stdout), requests


def quitter(request):
    return completion(("finish", {}), content=HOSTILE)


def erratic():
    """It gives up at once in every third episode that it begins."""
    begun = Counter()

    def respond(request):
        begun["episodes"] += len(request["messages"]) == 2
        return (expert if begun["episodes"] % 3 else quitter)(request)

    return respond


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    printed = {
        "quitter": play(quitter, folder / "quitter", *EASY, seeds=SEEDS + 2)[0],
        "erratic": play(erratic(), folder / "erratic", *EASY, "--repeats", 2)[0],
    }
    return folder, printed


def test_pass_k_is_the_share_of_sets_of_k_plays_that_all_succeed(tmp_path):
    respond = erratic()
    _, first = play(respond, tmp_path, *EASY, seeds=2)
    printed, later = play(respond, tmp_path, *EASY, "--repeats", 3, seeds=2)
    plays = [[row["success"] for row in printed["rows"] if row["seed"] == seed] for seed in (0, 1)]
    assert plays == [[True, False, True], [True, True, False]]
    assert sum(len(request["messages"]) == 2 for request in first + later) == 6
    for k in (2, 3):
        sets = [all(chosen) for own in plays for chosen in combinations(own, k)]
        assert printed["summary"][f"pass^{k}"]["mean"] == pytest.approx(sum(sets) / len(sets))
    assert printed["summary"]["success"]["episodes"] == 2


def test_runs_are_ranked_on_their_common_episodes(runs):
    folder, printed = runs
    ranking = rank({name: read_run(folder / name, {}) for name in printed})
    assert (ranking.names, ranking.episodes) == (["erratic", "quitter"], SEEDS)
    assert ranking.left_out == {"quitter": 2, "erratic": 0}
    summary = printed["erratic"]["summary"]
    for ours, theirs in {
        "score": "score",
        "pass^2": "pass^2",
        "tokens read": "prompt_tokens",
    }.items():
        assert ranking.overall[ours]["erratic"].mean._asdict() == pytest.approx(summary[theirs])
    lead = ranking.over_next["erratic"]
    assert lead.clear and lead.mean == pytest.approx(summary["score"]["mean"])
    tables = {table.title: table.groups for table in ranking.tables}
    behind = tables["Credit earned, by category"]["evidence"]["quitter"].lead.mean
    assert behind == pytest.approx(-summary["evidence"]["mean"])
    assert tables["Tokens an episode, by family"]["discovery"]["quitter"].mean.mean == 110


def test_the_page_sets_each_transcript_beside_its_losses_and_escapes_it(runs, tmp_path):
    folder, printed = runs
    acworld("report", *(folder / name for name in printed), "--out", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert HOSTILE not in page and html.escape(HOSTILE) in page
    rows = [row for each in printed.values() for row in each["rows"]]
    assert page.count('<details class="transcript">') == len(rows)
    assert page.count("Predicates lost") == sum(not row["success"] for row in rows)
    assert "Lost by its finish at tick 0." in page


def test_an_episode_that_a_service_broke_is_left_out(tmp_path):
    answers = [quitter(None), completion(("wait", {})), 500]
    play(lambda _: answers.pop(0), tmp_path, "--retries", 0, seeds=2)
    run = read_run(tmp_path, {})
    assert (len(run.evaluation.rows), run.unfinished) == (1, 1)


def test_a_folder_of_the_first_release_opens_and_stays_as_it_is(tmp_path):
    folder = shutil.copytree(ROOT / "tests/released/llm-run", tmp_path / "run")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    run = read_run(folder, {})
    assert ([row["score"] for row in run.evaluation.rows], run.unfinished) == ([1], 1)
    assert acworld("report", folder, "--out", tmp_path / "page.html").exit_code == 0
    assert before == {path: path.read_bytes() for path in folder.iterdir()}


def test_what_cannot_be_ranked_is_refused_with_the_cause(runs, tmp_path):
    known, out = runs[0] / "quitter", ("--out", tmp_path / "page.html")
    play(quitter, tmp_path / "test", *EASY, "--split", "test", seeds=1)
    play(quitter, tmp_path / "pool", *EASY, "--levels", 1, seeds=1)
    causes = {
        tmp_path: "holds no answers",
        known / "0000.acw": "is not a folder",
        tmp_path / "test": "no episode in common",
        tmp_path / "pool": "different levels",
    }
    for other, cause in causes.items():
        with pytest.raises(ValueError, match=cause):
            acworld("report", known, other, *out)


def test_a_cut_off_file_of_answers_does_not_count_as_fewer_tokens(runs, tmp_path):
    folder = shutil.copytree(runs[0] / "erratic", tmp_path / "run")
    answers = folder / "0000.answers.jsonl"
    answers.write_bytes(answers.read_bytes()[:-1])
    with pytest.raises(ValueError, match=r"0000\.answers\.jsonl is cut off"):
        read_run(folder, {})


def test_the_page_says_when_turn_limits_differ(runs, tmp_path):
    play(quitter, tmp_path / "short", *EASY, "--max-turns", 2, seeds=1)
    for other, noted in ((runs[0] / "erratic", False), (tmp_path / "short", True)):
        acworld("report", runs[0] / "quitter", other, "--out", page := tmp_path / "page.html")
        text = page.read_text(encoding="utf-8")
        assert ("turn limits differ" in text) == noted
    assert "quitter had 48" in text and "short had 2" in text


def test_neither_a_page_nor_chats_replace_a_file_of_another_kind(runs, tmp_path):
    folder = shutil.copytree(runs[0] / "quitter", tmp_path / "run")
    before = (answers := folder / "0000.answers.jsonl").read_bytes()
    for words in (("report", folder), ("transcripts", TASK, "--seeds", 1)):
        with pytest.raises(ValueError, match="name a new file"):
            acworld(*words, "--out", answers)
        for _ in range(2):
            assert acworld(*words, "--out", tmp_path / words[0]).exit_code == 0
    assert answers.read_bytes() == before
