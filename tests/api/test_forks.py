"""Snapshots of batches, resets of some worlds, and `state()`, against single environments."""

import itertools
import pickle
import signal

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.core.episode_file import read_episode
from acworld_env.core.per_world import for_each_world
from acworld_env.evaluation import play
from acworld_kernels.chance import next_seed
from acworld_kernels.worlds import Worlds
from tests.api.test_opponents import MARKET, MIXED
from tests.api.test_predicates import ALWAYS
from tests.playing import ROOT, each_kind, pooled, python, small, steps

BUSY = {"opponents": MIXED, "predicates": [ALWAYS], "credits": True, **MARKET}


def advanced(batch, count):
    outputs = [batch.step(batch.sample()) for _ in range(count)]
    for *_, info in outputs:
        for role in batch.agents:
            for values in info[role]["metrics"].values():
                values[~info["finished"]] = 0  # they mean nothing there
    return outputs, batch.digests()


def started(env_id="market-5x5", worlds=4, **options):
    batch = acw.make_batch(env_id, worlds, **options)
    batch.reset(seed=0)
    advanced(batch, 3)
    return batch


@each_kind
def test_a_restored_or_pickled_batch_goes_on_as_before(env_id):
    batch = started(env_id, **pooled(env_id))
    snapshot, twin = batch.snapshot(), pickle.loads(pickle.dumps(batch))
    first = advanced(batch, 15)
    batch.restore(snapshot)
    np.testing.assert_equal(advanced(batch, 15), first)
    np.testing.assert_equal(advanced(twin, 15), first)


def test_opponents_and_own_predicates_remember_through_a_restore():
    batch = started(**BUSY)
    snapshot = batch.snapshot()
    first = advanced(batch, 30)
    for other in (batch, acw.make_batch("market-5x5", 4, **BUSY)):
        other.restore(snapshot)
        np.testing.assert_equal(advanced(other, 30), first)


def test_only_the_chosen_worlds_are_restored_or_reset():
    batch = started()
    early, snapshot, some = batch.digests(), batch.snapshot(), batch.snapshot([3, 1])
    late = advanced(batch, 2)[1]
    batch.restore(snapshot, worlds=[2])
    assert batch.digests() == [late[0], late[1], early[2], late[3]]
    batch.restore(some)
    assert batch.digests() == [late[0], *early[1:]]
    batch.restore(some, worlds=[0, 2])
    assert batch.digests() == [early[3], early[1], early[1], early[3]]
    env = acw.make("market-5x5")
    env.reset(seed=8)
    batch.reset(seed=7, worlds=np.array([False, True, False, False]))
    assert batch.digests() == [early[3], env.digest(), early[1], early[3]]


@pytest.mark.parametrize("seed", [None, 5])
@pytest.mark.parametrize(
    ("env_id", "options"),
    [("market-5x5", BUSY), ("ecom-365", {"days": 20}), ("task-discovery", {"difficulty": 4})],
)
def test_one_environments_snapshot_goes_into_every_world(env_id, options, seed):
    env = acw.make(env_id, **options)
    batch = acw.make_batch(env_id, 2, **pooled(env_id) | options)
    list(itertools.islice(steps(env, "reference", 77), 2))
    snapshot, (agent,), taken = env.snapshot(), env.agents, []
    batch.restore(snapshot, seed)
    (role,) = batch.agents
    for _ in range(6):
        actions = batch.sample()
        taken.append((actions[role][:, 0], batch.step(actions)[1][role][:, 0], batch.digests()))
    for world in range(2):
        env.restore(snapshot, seed and seed + world)
        for actions, rewards, digests in taken:
            if env.agents:
                assert env.step({agent: actions[world]})[1][agent] == rewards[world]
                assert env.digest() == digests[world]


MISTAKES = {
    "another id, other options": lambda: started(buyers=2).restore(started().snapshot()),
    "keeps no journal": lambda: acw.make("market-5x5").restore(started(worlds=1).snapshot()),
    "a larger batch": lambda: started(worlds=2).restore(started().snapshot()),
    "does not fit": lambda: started().restore(started().snapshot([0, 1]), worlds=[1, 2, 3]),
    "indices from 0 to 3": lambda: started().snapshot([4]),
    "on all worlds before": lambda: acw.make_batch("market-5x5", 2).reset(worlds=[0]),
}


@pytest.mark.parametrize("advice", MISTAKES)
def test_a_mistaken_fork_gets_advice(advice):
    with pytest.raises((ValueError, RuntimeError), match=advice):
        MISTAKES[advice]()


def test_state_is_each_environments_and_follows_its_layout():
    env = acw.make("ecom-arena", **small("ecom-arena"))
    batch = acw.make_batch("ecom-arena", 2, **small("ecom-arena"))
    observations, _ = batch.reset(seed=3)
    env.reset(seed=4)
    state = batch.state()
    np.testing.assert_array_equal(state[1], env.state())
    for (role, key), (columns, shape) in batch.state_layout.items():
        np.testing.assert_array_equal(state[:, columns].reshape(2, *shape), observations[role][key])


def test_an_options_field_is_one_value_a_range_or_one_for_each_world():
    economy = {"a": 1, "b": (0, 1), "c": np.array([3, 4]), "d": [(0, 1), 2]}
    assert for_each_world("options", {"economy": economy}, 2) == [
        {"economy": {"a": 1, "b": [0, 1], "c": 3, "d": [0, 1]}},
        {"economy": {"a": 1, "b": [0, 1], "c": 4, "d": 2}},
    ]
    listed = for_each_world("options", {"economy": [{"a": (0, 1)}, {}]}, 2)
    assert listed == [{"economy": {"a": [0, 1]}}, {"economy": {}}]
    with pytest.raises(ValueError, match="c needs one value or 4, not 3"):
        for_each_world("options", {"economy": {"c": [1, 2, 3]}}, 4)


def test_ctrl_c_in_a_threaded_step_leaves_no_world_behind(monkeypatch):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
    batch, twin = (started(worlds=600, threads=2, **MARKET) for _ in range(2))
    actions, run, pieces = twin.sample(), Worlds.run, itertools.count()
    twin.step(actions)

    def interrupting(worlds, *piece):
        if next(pieces) == 1:
            signal.raise_signal(signal.SIGINT)
        run(worlds, *piece)

    monkeypatch.setattr(Worlds, "run", interrupting)
    with pytest.raises(KeyboardInterrupt):
        batch.step(actions)
    assert batch.digests() == twin.digests()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_the_example_finds_that_the_references_prices_beat_the_lowest():
    process = python(ROOT / "examples" / "decision_credit.py")
    assert process.returncode == 0, process.stderr
    lowest = process.stdout.splitlines()[0].replace(")", "").split()
    assert float(lowest[5]) > 5 * float(lowest[-1]) > 0


def test_each_world_gets_its_own_economy_which_results_and_files_record(tmp_path):
    cash = np.linspace(20_000, 80_000, 3)
    batch = acw.make_batch("ecom-365", 3, days=2)
    batch.reset(seed=0, options={"economy": {"starting_cash": cash, "commission": (0, 0.1)}})
    idle = np.zeros_like(batch.sample()["merchant"])
    for _ in range(5):  # into the second episode
        batch.step({"merchant": idle})
    env, economy = acw.make("ecom-365", days=2), {"commission": (0, 0.1)}
    for world, digest in enumerate(batch.digests()):
        economy["starting_cash"] = cash[world]  # in place, as a curriculum might
        play(env, "idle", next_seed(world), {"economy": economy})
        result = env.results()["merchant_0"]
        assert (env.digest(), result.economy["starting_cash"]) == (digest, cash[world])
    env.save(tmp_path / "run.acw")
    assert read_episode(tmp_path / "run.acw").header.economy == result.economy
    assert acw.replay(tmp_path / "run.acw").results() == env.results()
    (row,) = acw.evaluate("ecom-365", "idle", [next_seed(2)], days=2, economy=economy).rows
    assert row["economy_commission"] == result.economy["commission"]


@pytest.mark.parametrize(
    ("env_id", "economy"),
    [("ecom-365", {"commission": (0, 0.5)}), ("market-5x5", {"lowest_value": (20, 90)})],
)
def test_a_batch_reports_the_economies_that_single_environments_draw(env_id, economy):
    batch, env = acw.make_batch(env_id, 2, economy=economy), acw.make(env_id, economy=economy)
    batch.reset(seed=0)
    env.reset(seed=1)
    first, second = batch.economies()
    assert first != second == env.results()["merchant_0"].economy
