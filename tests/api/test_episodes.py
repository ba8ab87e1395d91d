"""Saving, replaying and rescoring, and files that must be refused."""

import json
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import acworld_env as acw
from acworld_env.core import episode_file as file
from acworld_env.evaluation import play
from acworld_kernels.journal import Line
from tests.playing import each_kind, json_from, make_small, presets, steps

REPLAY = """
import sys, acworld_env as acw, pydantic_core
episodes = map(acw.replay, sys.argv[1:])
print(pydantic_core.to_json([[it.digest(), it.results()] for it in episodes]).decode())
"""


def saved(env_id, path, policy="reference", seed=0, **options):
    env = make_small(env_id, **options)
    play(env, policy, seed)
    env.save(path)
    return env


@pytest.fixture
def path(tmp_path):
    saved("task-discovery", tmp_path / "run.acw")
    return tmp_path / "run.acw"


def test_every_id_replays_in_a_new_process(tmp_path):
    expected = {}
    for env_id in acw.ids():
        for policy in ("reference", "random"):
            path = tmp_path / f"{env_id}-{policy}.acw"
            env = saved(env_id, path, policy)
            results = {agent: it.model_dump(mode="json") for agent, it in env.results().items()}
            expected[path] = [env.digest(), results]
    assert json_from("-c", REPLAY, *expected) == list(expected.values())


@each_kind
def test_a_changed_command_is_reported_at_that_command(env_id, tmp_path):
    path = tmp_path / "run.acw"
    saved(env_id, path)
    episode = file.read_episode(path)
    commands = np.flatnonzero(episode.journal[:, 0] == Line.COMMAND)
    for number in (1, len(commands) // 2, len(commands)):
        journal = episode.journal.copy()
        journal[commands[number - 1], 6] += 1
        file.write_episode(replace(episode, journal=journal), path)
        with pytest.raises(acw.ReplayError, match=rf"first differs at command {number} \("):
            acw.replay(path)


@each_kind
def test_an_unfinished_and_reseeded_episode_replays(env_id, tmp_path):
    env = make_small(env_id)
    actions, *_ = next(steps(env, "reference", 0))
    env.restore(env.snapshot(), seed=9)
    env.step(actions)
    env.save(tmp_path / "run.acw")
    assert acw.replay(tmp_path / "run.acw").results() == env.results()


@each_kind
def test_rescoring_equals_playing_under_that_reward(env_id, tmp_path):
    saved(env_id, tmp_path / "run.acw", "random")
    episode = acw.replay(tmp_path / "run.acw")
    for reward in (*presets(env_id), {"choice": 2.0, "final": -1.0}):
        played = play(make_small(env_id, reward=reward), "random", 0)
        assert episode.rescore(reward) == pytest.approx(played)


def test_the_lineage_is_a_table_and_feeds_a_scorer(path):
    episode = acw.replay(path)
    table = pd.DataFrame(episode.lineage)
    assert table["sequence"].tolist() == list(range(1, len(table) + 1))
    reads = int(((table["actor"] == "buyer_0") & (table["verb"] == "read")).sum())

    def count_reads(lineage, agent):
        return sum(it["actor"] == agent and it["verb"] == "read" for it in lineage)

    assert episode.rescore(scorer=count_reads) == {"buyer_0": reads}
    assert reads > 0


def _with_header(path, **fields):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["episode.json"] = json.dumps(json.loads(members["episode.json"]) | fields)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"format": 99}, "newer than this release"),
        ({"format": "one"}, "damaged"),
        ({"seed": -1}, "bad seed"),
        ({"seed": 12}, "differs from what the seed generates"),
        ({"env_id": "acworld/task-discovery-v9"}, "not in this release"),
        ({"options": {"colour": 1}}, "no option 'colour'"),
        ({"digest": "0"}, "another digest"),
    ],
)
def test_a_bad_header_is_refused_with_the_cause(path, fields, cause):
    _with_header(path, **fields)
    with pytest.raises(acw.ReplayError, match=cause):
        acw.replay(path)


def test_transcripts_that_a_report_could_not_show_are_neither_saved_nor_read(path):
    text, prose = acw.make_text("task-discovery"), {"buyer_0": ["Hello"]}
    text.reset(0)
    with pytest.raises(ValueError, match="a list of dicts for each agent"):
        text.save(path, prose)
    file.write_episode(replace(file.read_episode(path), transcripts=prose), path)
    with pytest.raises(acw.ReplayError, match="a list of dicts for each agent"):
        acw.replay(path)


def test_a_cut_off_or_damaged_file_never_replays_as_something_else(path):
    whole, digest = path.read_bytes(), acw.replay(path).digest()
    for length in range(0, len(whole), len(whole) // 20):
        path.write_bytes(whole[:length])
        with pytest.raises(acw.ReplayError, match="cut off"):
            acw.replay(path)
    outcomes = set()
    for position in np.random.default_rng(0).integers(len(whole), size=100):
        path.write_bytes(whole[:position] + bytes([whole[position] ^ 255]) + whole[position + 1 :])
        try:
            outcomes.add(acw.replay(path).digest())
        except acw.ReplayError:
            outcomes.add("refused")
    assert {"refused"} <= outcomes <= {"refused", digest}


@pytest.mark.parametrize("counted", [True, False], ids=["new", "early"])
def test_a_journal_without_its_last_line_is_refused(path, counted):
    episode = file.read_episode(path)
    header = episode.header if counted else episode.header.model_copy(update={"lines": None})
    file.write_episode(replace(episode, header=header, journal=episode.journal[:-1]), path)
    with pytest.raises(acw.ReplayError, match=r"journal (has|is cut off)"):
        acw.replay(path)


def test_a_missing_or_oversized_file_is_refused(path, monkeypatch):
    with pytest.raises(acw.ReplayError, match="No such file"):
        acw.replay(path.with_name("other.acw"))
    monkeypatch.setattr(file, "MAX_BYTES", 1000)
    with pytest.raises(acw.ReplayError, match="over the limit"):
        acw.replay(path)


def test_an_interrupted_save_leaves_the_old_file_and_nothing_else(path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    before = path.read_bytes()
    monkeypatch.setattr(np, "save", interrupt)
    with pytest.raises(KeyboardInterrupt):
        saved("task-discovery", path, seed=1)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]
