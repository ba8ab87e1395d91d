"""The part of an episode that the reference policy plays before the learners take over."""

from collections.abc import Callable
from typing import Any

import numpy as np

from acworld_env.core.lineup import Lineup
from acworld_env.core.policy import FactoryLookup
from acworld_env.core.signals import Signals
from acworld_env.core.simulation import Indices, Simulation
from acworld_kernels.engine import Op


class LeadIn:
    """Opponents play their own seats throughout. The engine pays nothing before the start."""

    def __init__(
        self,
        simulation: Simulation,
        signals: Signals,
        opponents: Lineup,
        env: Any,
        find_factory: FactoryLookup,
    ) -> None:
        self._simulation, self._start = simulation, simulation.scenario.start_time
        self._signals, self._opponents = signals, opponents
        self._times = simulation.worlds.tables["header"]["time"][:, 0]
        seats = simulation.learners if self._start else ()
        self._stand_ins = Lineup(
            simulation, dict.fromkeys(seats, ("reference",)), env, find_factory
        )

    def play(self, worlds: Indices, run: Callable[[Op, Indices], object]) -> None:
        """Bring worlds that were just reset to the start. `run` runs an operation on them."""
        if not self._start:
            return
        live = np.zeros(len(self._times), np.bool_)
        live[worlds] = True
        self._stand_ins.begin(worlds)
        while (self._times[worlds] < self._start).any():
            self._stand_ins.act(live)
            self._opponents.act(live)
            run(Op.STEP, worlds)
        simulation = self._simulation
        simulation.scenario.hand_over(simulation.worlds, worlds, simulation.learners)
        run(Op.REFRESH, worlds)
        self._signals.begin(worlds)
