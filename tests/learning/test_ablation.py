"""A study resumes, refuses mistakes before it trains, and gives Student's intervals."""

import json
import shlex

import numpy as np
import pytest
import torch
from scipy import stats
from typer.testing import CliRunner

import acworld_env as acw
from acworld_env.ablation import Estimate, Study
from acworld_env.ablation.arms import parse_arms
from acworld_env.ablation.fingerprints import fingerprint
from acworld_env.ablation.trials import withhold_comparisons
from acworld_env.cli.main import app
from acworld_env.learning.networks import make_networks
from acworld_env.learning.ppo import train

TASK = "task-negotiation"
SMALL = {"steps": 64, "worlds": 4, "episodes": 4, "progress": False}


def patience(info, stopped):
    return info["score"] * stopped - 0.01


def at_most(refusals):
    return acw.Predicate("careful", lambda facts: facts["refusals"] <= refusals)


def study_of_task(arms, folder, **changes):
    return acw.ablate(TASK, arms, folder, **SMALL | {"seeds": 1, "levels": 4} | changes)


def test_a_study_in_two_parts_gives_the_rows_of_a_whole_one(tmp_path, capsys):
    whole = study_of_task(["final"], tmp_path / "whole", seeds=2)
    study_of_task(["final"], tmp_path / "parts", seeds=[1])
    parts = study_of_task(["final"], tmp_path / "parts", seeds=2, progress=True, levels=np.int64(4))
    assert [line.partition(":")[0] for line in capsys.readouterr().err.splitlines()] == [
        f"{TASK}, final, seed 0"
    ]
    assert sorted(parts.rows, key=lambda row: row["seed"]) == whole.rows


def test_the_folder_of_another_study_is_refused_and_left_alone(tmp_path):
    arms = {"mine": {"process": 1, at_most(0): 0.5}}
    study_of_task(arms, tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for changed, others, cause in [
        (arms, {"steps": 128}, "steps 64, not 128"),
        (arms, {"difficulty": 2}, "options"),
        ({"mine": {"process": 1, at_most(0): 0.6}}, {}, "reward"),
        ({"mine": {"process": 1, at_most(1): 0.5}}, {}, "code"),
        ({"mine": {"process": 1, at_most(0): 0.5, "gamma": 0.5}}, {}, "gamma"),
    ]:
        with pytest.raises(ValueError, match=f"another study: .* {cause}"):
            study_of_task(changed, tmp_path, **others)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    (tmp_path / "study.json").unlink()
    with pytest.raises(ValueError, match="does not say how"):
        study_of_task(arms, tmp_path)
    (tmp_path / "runs.csv").write_text("name,price\nlead,24\n")
    with pytest.raises(ValueError, match="is not as `acworld ablate` wrote it"):
        study_of_task(arms, tmp_path)


def test_a_fingerprint_follows_code_and_constants_but_not_line_numbers():
    def of(source):
        exec(source, scope := {})
        return fingerprint(scope["check"])

    source = "most = 1\ndef over(x): return x > most\ncheck = lambda facts: over(facts['a'])"
    assert of(source) == of("\n\n" + source)
    edits = [("1", "2"), (">", "<"), ("'a'", "'b'")]
    assert of(source) not in [of(source.replace(*edit)) for edit in edits]


def test_arms_are_the_same_as_text_and_as_dicts():
    careful = at_most(0)
    texts = [
        "no-choice",
        "process=2,no-choice",
        "final, gamma=1",
        "process,careful=0.2,comparisons=0",
    ]
    dicts = [
        {"process": 1, "choice": 0},
        {"process": 2, "choice": 0},
        {"final": 1, "gamma": 1},
        {"process": 1, careful: 0.2, "comparisons": False},
    ]
    assert parse_arms(texts, [careful]) == parse_arms(dict(zip(texts, dicts, strict=True)), [])


def test_an_arm_changes_training_only_through_its_reward_and_settings(tmp_path):
    arms = {
        "process": "process",
        "the same": dict.fromkeys(("evidence", "choice", "execution", "authority"), 1),
        "myopic": {"process": 1, "gamma": 0},
        "own": {"process": 1, at_most(0): 50},
        "function": patience,
        "plain": "process,comparisons=0",
    }
    study = study_of_task(arms, tmp_path, steps=256, episodes=16)
    gaps = {arm: study.compare(arm, "process").values() for arm in arms}
    assert [arm for arm in arms if not any(gap.mean for gap in gaps[arm])] == list(arms)[:2]


@pytest.mark.parametrize(("arm", "weight"), [("process", 0), ("profit=3", 3), (patience, 0)])
def test_the_years_slots_are_credited_with_only_the_profit_that_the_arm_pays(
    tmp_path, monkeypatch, arm, weight
):
    def stop(batch, *_, **__):
        raise InterruptedError(batch.reward_weights.get("profit", 0))

    monkeypatch.setattr("acworld_env.ablation.trials.train", stop)
    with pytest.raises(InterruptedError) as stopped:
        acw.ablate("ecom-365", {"arm": arm}, tmp_path, worlds=1)
    assert stopped.value.args == (weight,)


@pytest.mark.parametrize(
    ("ids", "heading"),
    [("task-all task-timing --levels 4", "| Success |"), ("market-5x5", "| Merchant/score |")],
)
def test_the_command_writes_tables_and_curves(tmp_path, ids, heading):
    arms = ["no-choice", f"{__name__}:patience"]
    words = shlex.split(f"ablate {ids} --seeds 1 --steps 1 --worlds 2 --episodes 2")
    words += ["--out", str(tmp_path), *(f"--arm={arm}" for arm in arms)]
    text = CliRunner().invoke(app, words, catch_exceptions=False).stdout
    assert [text.count(f"| `{arm}` | 1 |") for arm in arms] == [text.count(heading)] * 2 != [0, 0]
    assert text.strip() == (tmp_path / "tables.md").read_text(encoding="utf-8").strip()
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")
    again = CliRunner().invoke(app, [*words, "--json"], catch_exceptions=False)
    assert (len(json.loads(again.stdout)["runs"]), again.stderr) == (2 * text.count(heading), "")


@pytest.mark.parametrize(
    ("env_id", "arm", "options", "cause"),
    [
        (TASK, "proces", {}, "did you mean 'process'"),
        (TASK, "evidence=much", {}, "evidence needs a number"),
        (TASK, "gamma=1", {}, "has no reward"),
        (TASK, "final,gamma=2", {}, "gamma must be from 0 to 1"),
        (TASK, "final,epochs=1.5", {}, "epochs"),
        (TASK, {acw.Predicate("odd", lambda facts: np.nan * facts["refusals"]): 1}, {}, "odd"),
        (TASK, lambda info: 0, {}, r"must take \(info, stopped\)"),
        (TASK, lambda info, stopped: info["score"][:, 0], {}, r"shape \[worlds, seats\]"),
        (TASK, lambda info, stopped: info["score"] * np.nan, {}, "gave NaN"),
        (TASK, "process", {"seeds": 2.5}, "seeds takes"),
        (TASK, "process", {"predicates": at_most(0)}, "takes a list"),
        (TASK, 3, {}, "must be a preset"),
        (TASK, "process", {"split": "test"}, "leave out split"),
        (TASK, "process", {"seeds": 0}, "seeds takes"),
        (TASK, "process", {"steps": 0}, "steps must be"),
        ("ecom-365", "success", {}, "judged day by day"),
        ("ecom-365", "profit,comparisons=0", {}, "no comparisons"),
    ],
)
def test_a_mistake_is_refused_before_any_training(tmp_path, env_id, arm, options, cause):
    with pytest.raises(ValueError, match=cause):
        acw.ablate(env_id, {"good": "final", "bad": arm}, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("seeds", [2, 3, 5, 30, 1000])
def test_intervals_are_scipys(seeds):
    ours, theirs = np.random.default_rng(seeds).random((2, seeds))
    rows = [
        {"id": TASK, "arm": arm, "seed": seed, "split": "test", "score": scores[seed]}
        for arm, scores, order in (("ours", ours, 1), ("theirs", theirs, -1))
        for seed in range(seeds)[::order]
    ]
    gap = Study(rows).compare("ours", "theirs")["score"]
    assert gap[1:3] == pytest.approx(stats.ttest_rel(ours, theirs).confidence_interval(), abs=1e-5)
    assert Estimate.of(ours[:1]) == (ours[0], -np.inf, np.inf, 1)


def test_a_network_without_comparisons_ignores_them_after_training():
    batch, networks = acw.make_batch(TASK, 8, levels=8), make_networks(acw.make(TASK))
    network = networks["trader"]
    withhold_comparisons(network)
    list(train(batch, networks, 128))
    reader = network.architecture.reader((8, 1))
    observations = batch.step(batch.sample())[0]["trader"]
    inputs = reader.read(observations, np.ones((8, 1), bool))
    names = reader.binding.tables["cards"].dtype["features"].fields

    def values_after_changing(feature):
        changed = inputs | {"cards.features": inputs["cards.features"].copy()}
        changed["cards.features"][:, names[feature][1] // 4] += feature != "noun"
        return network.architecture.first_score(network.layers(), changed, reader, None).values

    unchanged = values_after_changing("noun")
    for feature in ("misses_a_bound", "best", "to_limit", "earliest"):
        assert torch.equal(values_after_changing(feature), unchanged)
    for feature in ("facts", "codes"):
        assert not torch.equal(values_after_changing(feature), unchanged)
