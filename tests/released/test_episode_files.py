"""Episode files that a release wrote. They must open for good, so never write them anew."""

import json
from pathlib import Path

import pytest

import acworld_env as acw
from tests.released.fingerprints import RECORDED

FOLDER = Path(__file__).parent / "format-1"
FILES = sorted(FOLDER.glob("*.acw"))
OUTCOMES = json.loads((FOLDER / "outcomes.json").read_text(encoding="utf-8"))


def test_each_released_id_has_a_file():
    assert {outcome["id"] for outcome in OUTCOMES.values()} == set(RECORDED["ids"])


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_file_replays_with_its_released_digest_and_scores(path):
    episode, released = acw.replay(path), OUTCOMES[path.stem]
    results = episode.results()
    assert episode.lineage
    assert episode.digest() == released["digest"]
    assert {agent: result.score for agent, result in results.items()} == released["scores"]
    assert episode.rescore() == pytest.approx(released["returns"], abs=1e-12)
    assert {result.env_id for result in results.values()} == {released["id"]}
    assert all(result.stop_reason is not None for result in results.values())
    assert bool(episode.transcripts) == path.stem.endswith("text")
