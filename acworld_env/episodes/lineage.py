"""The journal in words: one row for each decision."""

from collections import defaultdict
from typing import Any

from acworld_env.game import Game
from acworld_kernels.journal import FIELDS, Line
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import Code
from acworld_kernels.tables import FULL, SYSTEM, Place, Side

Decision = dict[str, Any]

_EFFECTS = (Line.MONEY, Line.STOCK, Line.CREATE, Line.CHANGE, Line.EVENT)


def _word(codes: type[Code] | None, value: int) -> str | int:
    names = {int(code): code.name.lower() for code in codes or ()}
    return names.get(value, value)


class Wording:
    """Names for the numbers in one game's journal."""

    def __init__(self, game: Game) -> None:
        self._world, self._engine = game.world, game.scenario.engine
        self._agents = {seat.actor: agent for agent, seat in game.seats.items()}
        self._verbs = {int(verb.code): verb for verb in self._engine.verbs}
        codes: dict[str, type[Code]] = {**self._engine.vocabulary, "source": Place, "target": Place}
        self._words = {
            field: {int(code): code.name.lower() for code in them} for field, them in codes.items()
        }

    def actor(self, number: int) -> str:
        if number == SYSTEM:
            return "world"
        known = 0 < number < len(self._world.actors)
        side = Side(self._world.actors[number].side).name.lower() if known else "actor"
        return self._agents.get(number, f"scripted_{side}_{number}")

    def account(self, number: int) -> str:
        account = self._world.accounts[number]
        kind = self._words["kind"].get(account.kind, str(account.kind))
        return f"{self.actor(account.owner)}.{kind}" if account.owner else kind

    def verb(self, code: int) -> str:
        return self._verbs[code].code.name.lower() if code in self._verbs else str(code)

    def command(
        self, verb: int, ref: int, mode: int, aux: int, quantity: int, amount: int, key: int
    ) -> str:
        modes = self._verbs[verb].modes if verb in self._verbs else None
        words = [self.verb(verb)]
        if ref:
            words.append(self._engine.name_target(verb, ref))
        if modes:
            words.append(f"({_word(modes, mode)})")
        numbers = {"aux": aux, "quantity": quantity, "amount": amount}
        return " ".join(words + [f"{name}={value}" for name, value in numbers.items() if value])

    def effect(self, kind: int, values: list[int]) -> dict[str, str | int]:
        effect: dict[str, str | int] = {"kind": Line(kind).name.lower()}
        for field, value in zip(FIELDS[Line(kind)], values, strict=False):
            if field in ("actor", "buyer", "seller"):
                effect[field] = self.actor(value)
            elif field in ("payer", "payee"):
                effect[field] = self.account(value)
            else:
                effect[field] = self._words.get(field, {}).get(value, value)
        return effect


def lineage(game: Game) -> list[Decision]:
    """Plain dicts with the same keys, which `pandas.DataFrame` takes as they are."""
    wording, world = Wording(game), game.world
    predicates = {
        world.actors[seat.actor].first_predicate + index: f"{agent}.{name}"
        for agent, seat in game.seats.items()
        for index, name in enumerate(game.scenario.predicate_names(world, seat.actor))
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
