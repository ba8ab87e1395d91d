import math

import numpy as np
import pytest
from scipy import stats

from acworld_kernels import chance, maths
from acworld_kernels.engine import Op
from acworld_kernels.journal import Line
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import descriptions
from tests.kernels import toy


def test_compiled_and_plain_kernels_write_the_same_bytes_across_episode_ends():
    compiled, plain = toy.start(count=3, journal=999), toy.start(count=3, journal=999)
    for _ in range(2 * toy.TICKS + 5):
        compiled.run(Op.STEP)
        for index in range(3):
            toy.TOY.operate(plain.view(index), Op.STEP)
        for name, table in compiled.tables.items():
            assert (table == plain.tables[name]).all(), name


def test_the_running_hash_does_not_depend_on_the_journal_being_kept():
    kept, dropped = toy.start(journal=999), toy.start()
    for worlds in (kept, dropped):
        worlds.run(Op.STEP)
    assert kept.view().header.hash == dropped.view().header.hash != 0


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ({"actor": -1}, Reason.UNKNOWN_ACTOR),
        ({"actor": 99}, Reason.UNKNOWN_ACTOR),
        ({"actor": 1, "verb": 99}, Reason.UNKNOWN_VERB),
        ({"actor": 1, "verb": toy.Do.TICK}, Reason.WRONG_SIDE),
        ({"actor": 1, "ref": 2, "amount": -1}, Reason.OUT_OF_RANGE),
        ({"actor": 1, "ref": 2, "amount": 10}, Reason.NO_FUNDS),
    ],
)
def test_a_refusal_is_journalled_and_moves_nothing(command, reason):
    worlds = toy.start(journal=99)
    world, balances = worlds.view(), worlds.tables["accounts"].copy()
    world.registers.entries = 0
    for column, value in command.items():
        setattr(world.command, column, value)
    worlds.run(Op.SUBMIT)
    assert world.registers.verdict == reason
    assert [e.kind for e in world.journal[: world.registers.entries]] == [
        Line.COMMAND,
        Line.VERDICT,
    ]
    assert (worlds.tables["accounts"] == balances).all()


def test_every_refusal_is_explained():
    assert descriptions(Reason).keys() == {reason.name for reason in Reason if reason}


def test_exp_and_log_match_the_c_library():
    for x in np.linspace(-50, 50, 2001).tolist():
        assert maths.exp(x) == pytest.approx(math.exp(x), rel=1e-12)
        assert maths.log(math.exp(x)) == pytest.approx(x, abs=1e-12)


@pytest.mark.parametrize("varied", range(4))
def test_draws_are_uniform_and_uncorrelated_along_each_part_of_the_key(varied):
    keys = np.zeros((20_000, 4), int)
    keys[:, varied] = np.arange(len(keys))
    values = [chance.uniform(chance.draw(*key)) for key in keys.tolist()]
    assert stats.kstest(values, "uniform").pvalue > 0.001
    assert stats.pearsonr(values[1:], values[:-1]).pvalue > 0.001


def test_normal_and_binomial_invert_their_distributions():
    for subject in range(500):
        bits = chance.draw(0, 0, subject)
        u = chance.uniform(bits)
        assert chance.normal(bits) == pytest.approx(stats.norm.ppf(u), abs=1e-7)
        assert chance.binomial(bits, 40, 0.3) == stats.binom.ppf(u, 40, 0.3)


def test_a_large_binomial_has_the_right_moments():
    counts = [chance.binomial(chance.draw(1, 0, subject), 1000, 0.9) for subject in range(1000)]
    assert np.mean(counts) == pytest.approx(900, abs=1)
    assert np.var(counts) == pytest.approx(90, rel=0.15)
