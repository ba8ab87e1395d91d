"""Choosing actions from a network's logits, for many seats at once."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.policy import Observation
from acworld_env.scenarios.layers import Indices, Layers
from acworld_env.scenarios.network import MASKED, Architecture, Menu
from acworld_env.scenarios.readers import Inputs

Floats = NDArray[np.float32]

Picker = Callable[[Menu, Indices, Floats], Indices]
"""Picks a row of a menu's logits for each pair, given the pairs' seats and the logits' running
totals of probability, which need not end at 1."""

_MANY_PAIRS = 128
"""From here on, adding row by row beats `cumsum`, which does not use vector instructions."""


class Picks(NamedTuple):
    """What was picked from one menu."""

    cells: Indices
    """Where each pair is in the flattened actions, [seats, heads]."""
    rows: Indices
    log_probs: Floats


class Decision(NamedTuple):
    """One step of a role. It has no inputs if no seat acted."""

    inputs: Inputs
    picks: dict[str, Picks]
    """By the menu's name."""


def sampling(uniform: Callable[[Indices, Indices], Floats]) -> Picker:
    """`uniform` draws a number from [0, 1) for each pair, given their seats and heads."""

    def pick(menu: Menu, seats: Indices, totals: Floats) -> Indices:
        below = totals < (1 - uniform(seats, menu.heads)) * totals[-1]
        rows: Indices = below.sum(axis=0, dtype=np.int32).astype(np.int64)
        return rows

    return pick


def sampling_from(rng: np.random.Generator) -> Picker:
    return sampling(lambda seats, _: rng.random(len(seats), np.float32))


def copying(actions: NDArray[np.int64]) -> Picker:
    """Picks the given actions. One that a menu does not offer counts as its row 0."""
    by_seat = np.reshape(actions, (-1, np.shape(actions)[-1]))

    def pick(menu: Menu, seats: Indices, totals: Floats) -> Indices:
        choices = np.arange(len(totals))[:, None] if menu.choices is None else menu.choices
        found = (choices == by_seat[seats, menu.heads]) & (menu.logits > MASKED / 2)
        rows: Indices = found.argmax(axis=0)
        return rows

    return pick


def _running_totals(logits: Floats) -> Floats:
    totals: Floats = np.exp(logits)
    if totals.shape[1] < _MANY_PAIRS:
        return totals.cumsum(axis=0)
    for before, row in pairwise(totals):
        row += before
    return totals


class Actor:
    """Acts for an array of seats, such as [worlds, seats]. Idle seats cost nothing."""

    def __init__(self, architecture: Architecture, shape: tuple[int, ...]) -> None:
        self._architecture, self._reader = architecture, architecture.reader(shape)
        self._parts = len(architecture.value_units())

    def values(
        self, layers: Layers, observations: Observation, acting: NDArray[np.bool_]
    ) -> Floats:
        """As `decide` gives them, without the cost of choosing."""
        values = np.zeros((acting.size, self._parts), np.float32)
        if acting.any():
            inputs = self._reader.read(observations, acting)
            values[acting.ravel()] = layers.numpy(self._architecture.values(layers, inputs))
        return values

    def decide(
        self, layers: Layers, observations: Observation, acting: NDArray[np.bool_], picker: Picker
    ) -> tuple[Indices, Floats, Decision]:
        """The actions, the values as [all seats, reward parts], and what PPO must remember.

        Seats that do not act get zeros.
        """
        heads, acting_seats = len(self._architecture.heads), np.flatnonzero(acting)
        actions = np.zeros(acting.size * heads, np.int64)
        values = np.zeros((acting.size, self._parts), np.float32)
        inputs: Inputs = {}
        picks: dict[str, Picks] = {}

        def choose(menu: Menu) -> Indices:
            logits, seats = (
                np.ascontiguousarray(layers.numpy(menu.logits)),
                acting_seats[menu.samples],
            )
            shifted, pairs = logits - logits.max(axis=0), np.arange(len(seats))
            totals = _running_totals(shifted)
            rows = picker(menu._replace(logits=logits), seats, totals)
            log_probs = shifted.take(rows * len(seats) + pairs) - np.log(totals[-1])
            picks[menu.name] = Picks(seats * heads + menu.heads, rows, log_probs)
            actions[picks[menu.name].cells] = chosen = menu.values_at(rows, pairs)
            return chosen

        if len(acting_seats):
            inputs = self._reader.read(observations, acting)
            scores = self._architecture.first_score(layers, inputs, self._reader, choose)
            values[acting_seats] = layers.numpy(scores.values)
            for menu in scores.menus:
                if menu.name not in picks:
                    choose(menu)
        return actions.reshape(*acting.shape, heads), values, Decision(inputs, picks)
