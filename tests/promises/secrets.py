"""Finding every hidden column of an engine, and changing it behind one agent's back."""

from collections.abc import Callable
from contextlib import contextmanager
from typing import NamedTuple, get_args, get_origin

import numpy as np

from acworld_kernels.schema import HIDDEN, Home, Row, Table, columns, members, split

ANSWER_KEY = {
    "actors": ("predicate_count", "weight", "earned", "forfeit"),
    "predicates": ("category", "weight", "by_state", "credit", "rate"),
    "tests": ("verbs", "chance", "ceiling", "attempts", "affirmed", "met", "closed"),
    "clauses": ("verbs", "mode", "ref", "aux", "least_quantity", "least_amount", "most_amount"),
}
"""Hidden from everybody, their owner included."""


def _row_number(tables, name):
    return np.arange(tables[name].shape[1])


def _column(column):
    return lambda tables, name: tables[name][column][0]


def _buyer_of_valuation(tables, name):
    buyers = np.repeat(tables["needs"]["buyer"][0], tables["listings"].shape[1])
    return buyers[: tables[name].shape[1]]


def _named_buyer(tables, name):
    return np.arange(-tables[name].shape[1], 0) + tables["actors"].shape[1]


OWNERS: dict[tuple[str, str], Callable] = {
    ("trade", "mandates"): _row_number,
    ("trade", "endowments"): _row_number,
    ("trade", "listings"): _column("seller"),
    ("trade", "needs"): _column("buyer"),
    ("trade", "wants"): lambda tables, name: tables["needs"]["buyer"][0, : tables[name].shape[1]],
    ("trade", "valuations"): _buyer_of_valuation,
    ("year", "mandates"): _row_number,
    ("year", "shops"): _row_number,
    ("year", "shoppers"): _named_buyer,
}
"""The actor who may know each row's hidden columns. In any other table, nobody may."""

_LINKS = ("contacts.last_deal",)  # cut, since any other value could close a loop


class Secret(NamedTuple):
    table: str
    path: tuple[str, ...]
    shared: bool

    def __str__(self):
        return ".".join((self.table, *self.path))


def _hidden_paths(annotation, hidden=False):
    base, marks = split(annotation)
    hidden = hidden or HIDDEN in marks
    if get_origin(base) is Table:
        yield from _hidden_paths(get_args(base)[0], hidden)
    elif issubclass(base, Row):
        for name, column in columns(base).items():
            yield from ((name, *path) for path in _hidden_paths(column, hidden))
    elif hidden:
        yield ()


def secrets_of(engine):
    return [
        Secret(name, path, member.home is Home.SHARED)
        for name, member in members(engine.block).items()
        if member.home is not Home.BUFFER
        for path in (*_hidden_paths(member.element), *zip(ANSWER_KEY.get(name, ())))
    ]


def _other(values):
    """Different values that stay as valid as indices as they were."""
    if values.dtype.kind == "b":
        return ~values
    if values.dtype.kind == "f":
        return values * 0.7 + 0.01
    return np.where(values > 1, values - 1 - values // 4, values < 1)


def _disturb(worlds, secret, actor):
    """Change a column in every row that is not the actor's own, nor the blank row 0."""
    if secret.shared:
        column = worlds.shared(secret.table).copy()
        worlds.share(secret.table, column)
    else:
        column = worlds.tables[secret.table][0]
    for name in secret.path:
        column = column[name]
    owners = OWNERS.get((worlds.engine.name, secret.table))
    others = np.arange(len(column)) > 0 if len(column) > 1 else np.ones(len(column), bool)
    if owners:
        others &= owners(worlds.tables, secret.table) != actor
    column[others] = 0 if str(secret) in _LINKS else _other(column[others])


@contextmanager
def disturbed(worlds, secret, actor):
    """None changes nothing. A shared table is put back afterwards; the state is the caller's."""
    original = worlds.shared(secret.table) if secret and secret.shared else None
    if secret:
        _disturb(worlds, secret, actor)
    try:
        yield
    finally:
        if original is not None:
            worlds.share(secret.table, original)
