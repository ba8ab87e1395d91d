"""Numbers in every usual notation are read right, and nothing else is read at all."""

import random
from decimal import Decimal

import pytest

from acworld_tasks.importing.amounts import AmbiguousError, proven_mark, read_amounts


def read(*cells, mark=None):
    amounts = read_amounts(cells, lambda: mark or proven_mark(cells))
    return [amounts[cell].value if cell in amounts else None for cell in cells]


@pytest.mark.parametrize(
    ("cell", "value"),
    {
        "5": "5",
        ".5": "0.5",
        "2,5": "2.5",
        "0,125": "0.125",
        "1,299.50": "1299.5",
        "1.299,50": "1299.5",
        "1'299.50": "1299.5",
        "1\N{NARROW NO-BREAK SPACE}299,50 €": "1299.5",
        "1,234,567": "1234567",
        "12,34,567.80": "1234567.8",
        "1234.567": "1234.567",
        "US$ 7": "7",
        "EUR7,10": "7.1",
        "19,-": "19",
        "49 kr": "49",
        "88元": "88",
        "\N{FULLWIDTH YEN SIGN}\N{FULLWIDTH DIGIT FOUR}": "4",
        "-$5": "-5",
        "$-5": "-5",
        "1.2E+3": "1200",
        "6.999E+01": "69.99",
    }.items(),
)
def test_one_reading(cell, value):
    assert read(cell) == [Decimal(value)]


@pytest.mark.parametrize(
    "cell",
    ["", "n/a", "NaN", "inf", "5k", "50¢", "5-10", "from 5", "1.2.3", "12 50", "5²", "2 PCS", "5%"],
)
def test_no_reading(cell):
    assert read(cell) == [None]


def test_the_column_settles_a_cell_that_reads_two_ways():
    assert read("1,299", "9.99")[0] == read("1.299", "9,99")[0] == 1299
    assert read("1,299", "9,99")[0] == read("1,299", mark="comma")[0] == Decimal("1.299")
    for others in ([], ["899"], ["9.99", "9,99"]):
        with pytest.raises(AmbiguousError, match=r"could mean 1299 or 1\.299"):
            read("1,299", *others)


def test_random_columns_are_read_right_or_refused():
    rng, refused = random.Random(0), 0
    for _ in range(500):
        point, group = rng.choice([".,", ",.", ". ", ", ", ".'"])
        places, form = rng.choice([0, 2, 3]), rng.choice(["{}", "${}", "{} EUR"])
        values = [Decimal(rng.randrange(10 ** rng.randint(1, 8))).scaleb(-places) for _ in "abc"]
        marks = str.maketrans(".,", point + group)
        try:
            assert read(*(form.format(f"{it:,f}".translate(marks)) for it in values)) == values
        except AmbiguousError:
            refused += 1
            assert places != 2
    assert 0 < refused < 100
