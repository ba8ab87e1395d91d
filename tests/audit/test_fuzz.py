"""A short form of benchmarks/fuzz.py."""

from benchmarks.fuzz import fuzz
from tests.playing import each_id


@each_id
def test_random_commands_break_no_rule(env_id):
    tally = fuzz(env_id, 2_000)
    assert tally.faults == []
    assert 0.05 < tally.verdicts[0] / tally.verdicts.total() < 0.9
    assert len(tally.verdicts) > 8
