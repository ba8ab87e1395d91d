"""What the compiler spells its own way gives what plain Python gives."""

from pathlib import Path
from types import SimpleNamespace
from typing import Annotated

import numpy as np
import pytest

import acworld_env as acw
from acworld_kernels import native
from acworld_kernels.native import (
    apart,
    compile_entry,
    copy,
    either,
    inlined,
    kernel,
    lookup,
    next_copy,
    places_of,
    prefetch,
    prefetch_next,
    rarely,
    span,
    wipe,
)
from acworld_kernels.schema import BUFFER, Block, Int8, Int32, Row, Table, Word
from acworld_kernels.tables import Header
from acworld_kernels.worlds import Worlds

pytestmark = pytest.mark.skipif(not native.jit_enabled(), reason="nothing is compiled")

LONGEST, ANSWERS = 62, 8
FIND, CHOOSE, OVERLAP, HINT = range(4)


class Parent(Row):
    count: int


class Child(Parent):
    share: float
    small: Int8


class Nest(Row):
    inner: Child


class Bench(Block):
    child: Child
    nest: Nest
    header: Header
    numbers: Table[Int32]
    answers: Annotated[Table[float], BUFFER]
    bits: Annotated[Table[int], BUFFER]
    state: Annotated[Table[Word], BUFFER]


PRIMES = lookup(int, 2, 3, 5, 7)
CHILDREN = lookup(Child, (1, 0.5, -3), (2, 0.25, 4))


@inlined
@kernel
def prime(number: int) -> int:
    return PRIMES[number % len(PRIMES)]


@apart
@kernel
def add_one(row: Parent) -> None:
    row.count += 1


@kernel
def choose(bench: Bench) -> None:
    first, second, answers = bench.numbers[0], bench.numbers[1], bench.answers
    answers[0] = either(first < second, first, second)
    answers[1] = either(first < second, 1, second / 4)
    answers[2] = prime(first)
    answers[3] = CHILDREN[second % 2].share * CHILDREN[second % 2].small


@kernel
def overlap(bench: Bench) -> None:
    """Each line reaches the same bytes by another name, so a stale register would show."""
    child, answers = bench.child, bench.answers
    child.count = 5
    bench.state[0] = bench.state[0] + 2
    answers[0] = child.count
    add_one(child)
    answers[1] = child.count
    copy(bench.nest.inner, child)
    answers[2] = bench.nest.inner.count
    wipe(bench.state)
    answers[3] = child.count + bench.nest.inner.count


@kernel
def hint(bench: Bench) -> None:
    prefetch(bench.numbers)
    prefetch_next(bench, bench)
    prefetch_next(bench.numbers, bench.state, 10**4)
    if rarely(next_copy(bench.child, bench.state).count < 0):
        prefetch_next(bench.child, bench.state)


@pytest.fixture(scope="module")
def engine():
    @kernel
    def operate(bench: Bench, op: int) -> None:
        if op == FIND:
            for length in range(LONGEST + 1):
                bench.bits[length] = places_of(span(bench.numbers, 0, length), bench.numbers[0])
        elif op == CHOOSE:
            choose(bench)
        elif op == OVERLAP:
            overlap(bench)
        else:
            hint(bench)

    sources = [Path(__file__), *Path(native.__file__).parent.glob("*.py")]
    entry = compile_entry("bench", operate, sources)
    return SimpleNamespace(block=Bench, operate=operate, entry=entry)


def filled(engine, count=40):
    worlds = Worlds(engine, {"numbers": LONGEST, "answers": ANSWERS, "bits": LONGEST + 1}, count)
    worlds.tables["numbers"][:] = np.random.default_rng(0).integers(-2, 3, (count, LONGEST))
    return worlds


@pytest.mark.parametrize("op", [FIND, CHOOSE, OVERLAP])
def test_compiled_code_equals_plain_python(engine, op):
    compiled, plain = filled(engine), filled(engine)
    compiled.run(op)
    for index in range(plain.count):
        engine.operate(plain.view(index), op)
    assert compiled.tables["answers"].any() or compiled.tables["bits"].any()
    for name in ("state", "answers", "bits"):
        assert np.array_equal(compiled.tables[name], plain.tables[name]), name


def test_a_write_is_seen_under_every_name_of_its_bytes(engine):
    worlds = filled(engine, 1)
    worlds.run(OVERLAP)
    assert worlds.tables["answers"][0, :4].tolist() == [7, 8, 8, 0]


def test_hints_change_nothing_even_past_the_last_world(engine):
    worlds = filled(engine)
    before = worlds.state.copy()
    worlds.run(HINT)
    assert np.array_equal(worlds.state, before)


@pytest.mark.parametrize("env_id", ["ecom-365", "market-5x5"])
def test_a_blank_state_follows_the_last_worlds(env_id):
    env = acw.make(env_id)
    env.reset(seed=0)
    state = env.game.worlds.state
    after = state.base[state.ctypes.data - state.base.ctypes.data + state.nbytes :]
    assert len(after) >= state.nbytes and not after.any()
