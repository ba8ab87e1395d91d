"""Random commands, legal and illegal, against every id: `make fuzz`.

Nothing may crash, the auditor may find nothing, and a refusal may change nothing but the clock, the
journal and the predicates that forbid an attempt. It exits with 1 otherwise.
"""

import argparse
import os
import random
import sys
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

import acworld_env as acw
from acworld_kernels.journal import Line
from acworld_kernels.platform import MAX_AMOUNT, MAX_QUANTITY
from tests.audit import audit, mismatches
from tests.playing import make_small

REFUSALS_MAY_CHANGE = {
    "header": ("sequence", "hash"),
    "clocks": ("minutes", "calls", "call", "key", "tool"),
    "actors": ("refusal", "refusals", "earned", "forfeit"),
    "predicates": ("credit", "rate", "lost_at"),
    "tests": ("met", "closed"),
}
OPTIONS = {
    "ecom-365": [{"days": 45}, {"days": 200, "days_per_step": 7}],
    "ecom-365-paper": [{"days": 45}, {"days": 200, "days_per_step": 7}],
    "ecom-arena": [{"days": 45}],
    "market-5x5": [
        {"after_sales": True, "buyers": 2, "merchants": 2, "periods": 3},
        {"periods": 3, "period_steps": 24},
        {"buyers": 9, "merchants": 2, "periods": 2, "mandates": {"merchant_0": {"stock": 8}}},
    ],
}
"""Settings that reach more of the rules than an id's defaults do."""

_EXTREMES = (-1, -(2**63), 2**63 - 1, 2**15, 2**31, 2**32 + 1, MAX_QUANTITY, MAX_AMOUNT, 10**9)
_COMMANDS_PER_STEP = 12
_MAX_STEPS = 80


@dataclass
class Tally:
    verdicts: Counter = field(default_factory=Counter)
    """On the invented commands. Those of policies and scripts are audited, but not counted."""
    faults: list = field(default_factory=list)


class Fuzzer:
    """Policies move an episode along. Between steps come mutations of the commands seen so far."""

    def __init__(self, env, tally):
        self.env, self.game, self.tally = env, env.game, tally
        self.verbs = [int(verb.code) for verb in env.scenario.engine.verbs]
        (self.finish,) = [
            verb.code for verb in env.scenario.engine.verbs if verb.code.name == "FINISH"
        ]
        self.bytes = self.game.worlds.state[0].view(np.uint8)
        self.fixed = self._fixed_bytes()

    def _fixed_bytes(self):
        self.bytes[:] = 0
        for name, columns in REFUSALS_MAY_CHANGE.items():
            if name in self.game.worlds.tables:
                for column in columns:
                    self.game.worlds.tables[name][column] = -1
        return self.bytes == 0

    def play(self, seed):
        env, rng = self.env, random.Random(seed)
        self.rng, self.seen = rng, [[1, self.verbs[0], 0, 0, 0, 0, 0, 0]]
        observations, _ = env.reset(seed=seed)
        acts = {agent: acw.policy("random", env, agent, seed) for agent in env.agents}
        calm = rng.randrange(_MAX_STEPS // 2) * rng.randrange(2)
        guides = {agent: acw.policy("reference", env, agent, seed) for agent in env.agents}
        for step in range(_MAX_STEPS):
            # The reference leads into the later stages of an episode before the noise begins.
            policies = guides if step < calm else acts
            actions = {agent: policies[agent](observations[agent]) for agent in env.agents}
            if step >= calm:
                self._meddle(seed, actions)
            if not self.game.world.header.playing:
                break
            observations = env.step(actions)[0]
            self._remember(self.game.latest_lines)
            if not env.agents:
                break
        self._close(seed)

    def _meddle(self, seed, actions):
        for agent, action in actions.items():
            if self.rng.random() < 0.2:
                action[:] = [self.rng.randrange(n) for n in self.env.action_space(agent).nvec]
        for _ in range(_COMMANDS_PER_STEP):
            command, before = self._invent(), self.bytes.copy()
            lines = self.game.submit(command)
            self.tally.verdicts[int(lines[-1, 1])] += 1
            if lines[-1, 1] == 0:
                self._remember(lines)
            elif ((before != self.bytes) & self.fixed).any():
                self.tally.faults.append(f"seed {seed}: refusing {command} changed the state")

    def _remember(self, lines):
        self.seen += lines[lines[:, 0] == Line.COMMAND, 1:].tolist()

    def _invent(self):
        rng, recent = self.rng, self.seen[-200:]
        command = list(rng.choice(recent))
        if rng.random() < 0.3:
            command[1], command[3] = rng.choice(self.verbs), rng.randrange(3)
        if rng.random() < 0.7:
            command[7] = 0  # no key, so neither a retry nor bound to a version
        for column in rng.sample(range(8), rng.choice((0, 1, 1, 2, 3))):
            command[column] = rng.choice(
                (
                    rng.choice(recent)[column],
                    rng.choice(recent)[2],
                    rng.randrange(4),
                    rng.randrange(16),
                    rng.randrange(1 << rng.randrange(1, 20)),
                    rng.choice(_EXTREMES),
                )
            )
        return self._invent() if command[1] == self.finish and rng.random() < 0.9 else command

    def _close(self, seed):
        books = audit(self.game.journal.tolist(), self.env.scenario.engine.name)
        faults = books.findings + mismatches(books, self.game.worlds.tables)
        self.tally.faults += [f"seed {seed}: {fault}" for fault in faults]
        self.env.results()


def fuzz(env_id, commands, first_seed=0):
    tally = Tally()
    fuzzers = [
        Fuzzer(make_small(env_id, **options), tally) for options in OPTIONS.get(env_id, [{}])
    ]
    seed = first_seed
    while tally.verdicts.total() < commands:
        fuzzers[seed % len(fuzzers)].play(seed)
        seed += 1
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*", default=acw.ids())
    parser.add_argument("--commands", type=int, default=1_000_000, help="in all")
    parser.add_argument("--seed", type=int, default=0, help="of each id's first episode")
    arguments = parser.parse_args()
    print(f"Bounds checks are {'on' if os.environ.get('NUMBA_BOUNDSCHECK') == '1' else 'off'}.\n")
    print("| Id | Commands | Accepted | Kinds of refusal | Faults |\n|---|--:|--:|--:|--:|")
    faults = []
    for env_id in arguments.ids:
        tally = fuzz(env_id, arguments.commands / len(arguments.ids), arguments.seed)
        total, accepted = tally.verdicts.total(), tally.verdicts[0]
        cells = f"{total:,} | {accepted:,} | {len(tally.verdicts) - 1} | {len(tally.faults)}"
        print(f"| `{env_id}` | {cells} |", flush=True)
        faults += [f"{env_id}, {fault}" for fault in tally.faults[:10]]
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
