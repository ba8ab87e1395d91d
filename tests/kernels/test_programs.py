"""A compiled program over the seats' own arrays, against NumPy."""

import numpy as np
import pytest

from acworld_kernels.native import kernel
from acworld_kernels.programs import Binding, Program
from acworld_kernels.schema import Block, Feature, Table


class Sums(Block):
    values: Table[Feature]
    weights: Table[Feature]
    total: Table[float]


@kernel
def add_up(seat: Sums, start: int) -> None:
    for index in range(start, len(seat.values)):
        seat.total[0] += seat.values[index] * seat.weights[index]


PROGRAM = Program("sums", Sums, add_up, ())


@pytest.mark.parametrize("compiled", [True, False])
def test_each_seat_gets_its_own_part_of_a_strided_view(compiled, monkeypatch):
    monkeypatch.setattr("acworld_kernels.programs.jit_enabled", lambda: compiled)
    values = np.arange(60, dtype=np.float32).reshape(3, 5, 4)[:, 1:3]
    weights = np.array([1, 2, 3, 4], np.float32)
    binding = Binding(PROGRAM, (3, 2))
    binding.attach("values", values)
    binding.share("weights", weights)
    total = binding.allocate("total")
    binding.run(1)
    np.testing.assert_array_equal(total[..., 0], values[..., 1:] @ weights[1:])


def test_tables_that_are_missing_or_do_not_fit_are_refused():
    binding = Binding(PROGRAM, (3, 2))
    for array in (np.zeros((2, 3, 4), np.float32), np.zeros((3, 2, 8), np.float32)[..., ::2]):
        with pytest.raises(ValueError, match="does not fit"):
            binding.attach("values", array)
    with pytest.raises(KeyError, match="values"):
        binding.run()
