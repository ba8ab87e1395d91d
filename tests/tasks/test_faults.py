import pytest

from tests.tasks.faults import all_faults


@pytest.mark.parametrize("fault", all_faults(), ids=str)
def test_an_injected_error_lowers_exactly_its_predicates(fault):
    (result,) = fault.played().results().values()
    assert {name for name, rate in result.predicates.items() if rate < 1} == set(fault.lowers)
    assert result.lost.keys() == set(fault.lowers)
    assert result.score < 1
    assert not result.success
