"""Files that a release wrote. They must open for good, so never write them anew."""

from pathlib import Path

import pytest

import acworld_env as acw

FILES = sorted(Path(__file__).parent.glob("format-*/*.acw"))


def test_each_engine_and_kind_of_scenario_has_a_file():
    kinds = {path.name.partition("-")[0] for path in FILES}
    assert kinds == {env_id.partition("-")[0] for env_id in acw.ids()}


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_it_replays_whole(path):
    episode = acw.replay(path)
    assert episode.lineage
    assert all(it.stop_reason is not None for it in episode.results().values())
    assert bool(episode.transcripts) == path.stem.endswith("text")
