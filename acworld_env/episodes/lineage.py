"""An episode's lineage: one readable row for each command, with its outcome and effects."""

from collections import defaultdict
from typing import Any

from acworld_env.core.game import Game
from acworld_env.core.wording import Wording, predicate_rows
from acworld_kernels.journal import Line
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import FULL

Decision = dict[str, Any]

_EFFECTS = (Line.MONEY, Line.STOCK, Line.CREATE, Line.CHANGE, Line.EVENT)


def lineage(game: Game) -> list[Decision]:
    """Plain dicts with the same keys, which `pandas.DataFrame` takes as they are."""
    wording = Wording(game)
    predicates = {
        row: f"{agent}.{name}"
        for agent in game.seats
        for name, row in predicate_rows(game, agent).items()
    }
    read: defaultdict[int, tuple[str, ...]] = defaultdict(tuple)
    decisions: list[Decision] = []
    decision: Decision = {"effects": [], "predicates": {}}  # takes what precedes the first command
    step = 0
    for kind, *values in game.journal.tolist():
        if kind == Line.COMMAND:
            actor, verb, ref, mode, aux, quantity, amount, _ = values
            decision = {
                "sequence": len(decisions) + 1,
                "step": step,
                "time": 0,
                "actor": wording.actor(actor),
                "had_read": read[actor],
                "command": wording.command(*values[1:]),
                "verb": wording.verb(verb),
                "ref": ref,
                "mode": mode,
                "aux": aux,
                "quantity": quantity,
                "amount": amount,
                "verdict": "",
                "effects": [],
                "predicates": {},
                "hash": "",
            }
            decisions.append(decision)
        elif kind == Line.VERDICT:
            reason, decision["time"], running_hash = values[:3]
            decision["verdict"] = Reason(reason).name.lower()
            decision["hash"] = f"{running_hash % 2**64:016x}"
        elif kind == Line.READ:
            seen = wording.effect(kind, values)
            if (thing := f"{seen['noun']} {seen['row']}") not in read[values[0]]:
                read[values[0]] += (thing,)
        elif kind == Line.CREDIT and values[0] in predicates:
            name, changes = predicates[values[0]], decision["predicates"]
            changes[name] = changes.get(name, 0.0) + (values[2] - values[1]) / FULL
        elif kind in _EFFECTS:
            decision["effects"].append(wording.effect(kind, values))
        elif kind == Line.STEP:
            step = values[0]
    return decisions
