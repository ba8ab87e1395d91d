import pytest

import acworld_env as acw
from acworld_kernels.tables import Category
from tests.tasks.faults import all_faults
from tests.tasks.visibility import views

FAULTS = all_faults()


def test_there_are_enough_errors_to_cover_every_capability():
    assert len(FAULTS) >= 95
    assert {fault.capability for fault in FAULTS} == set(acw.capabilities("task-all"))


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_an_injected_error_lowers_exactly_its_predicates_and_shows_in_the_lineage(fault):
    env = fault.played()
    (result,) = env.results().values()
    assert {name for name, rate in result.predicates.items() if rate < 1} == set(fault.lowers)
    assert result.lost.keys() == set(fault.lowers)
    assert result.score < 1
    assert not result.success
    assert views(env)["full lineage"] != views(fault.played(faulty=False))["full lineage"]

    rows = env.game.world.predicates[env.game.world.actors[1].first_predicate :]
    categories = {name: row.category for name, row in zip(result.predicates, rows, strict=False)}
    graded = {"good_price"}  # a right deal at a poor price is no wrong choice
    if any(categories[name] == Category.CHOICE for name in set(fault.lowers) - graded):
        assert result.score <= 0.5
