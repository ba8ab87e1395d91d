"""The ablation's command resumes, and refuses mistakes before it trains."""

from dataclasses import replace

import pytest

from examples.ablation import runs
from examples.ablation.__main__ import ablate, read_rows
from examples.ablation.report import tables
from tests.playing import ROOT

TASK = ["task-negotiation"]


def patience(info, stopped):
    return info["score"] * stopped - 0.01


@pytest.fixture(autouse=True)
def small_studies(monkeypatch):
    small, pool = {"worlds": 4, "test_episodes": 4}, {"levels": 4}
    tasks = replace(runs.TASKS, **small, train_options=pool, test_options=pool)
    monkeypatch.setattr(runs, "TASKS", tasks)
    monkeypatch.setattr(runs, "YEAR", replace(runs.YEAR, **small))


def test_a_run_in_two_parts_gives_the_rows_of_a_whole_one(tmp_path, capsys):
    ablate(tmp_path / "whole", TASK, ["final"], seeds=2, steps=64)
    ablate(tmp_path / "parts", TASK, ["final"], seeds=1, steps=64)
    capsys.readouterr()
    ablate(tmp_path / "parts", TASK, ["final"], seeds=2, steps=64)
    assert "seed 0" not in capsys.readouterr().err
    assert read_rows(tmp_path / "parts/runs.csv") == read_rows(tmp_path / "whole/runs.csv")
    with pytest.raises(ValueError, match="has runs of 64 steps"):
        ablate(tmp_path / "parts", TASK, ["process"], seeds=2, steps=128)


def test_every_kind_of_arm_gets_a_row(tmp_path):
    arms = ["no-choice", "evidence=2,profit=1", f"{__name__}:patience"]
    ablate(tmp_path, [*TASK, "ecom-365"], arms, seeds=1, steps=1)
    text = (tmp_path / "tables.md").read_text(encoding="utf-8")
    assert [text.count(f"| `{arm}` | 1 |") for arm in arms] == [2, 2, 2]
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("env_id", "arm"),
    [
        ("task-negotiation", "proces"),
        ("task-negotiation", "evidence=much"),
        ("task-negotiation", "examples.ablation:absent"),
        ("ecom-365", "success"),
        ("market-5x5", "final"),
    ],
)
def test_a_mistake_is_refused_before_any_training(tmp_path, env_id, arm):
    with pytest.raises(ValueError):
        ablate(tmp_path / "out", [env_id], ["final", arm], seeds=1, steps=1)
    assert not (tmp_path / "out").exists()


def test_the_published_tables_are_those_of_the_published_rows():
    page = (ROOT / "docs/reward-ablation.md").read_text(encoding="utf-8")
    assert tables(read_rows(ROOT / "docs/reward-ablation/runs.csv")) in page
