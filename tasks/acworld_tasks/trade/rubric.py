"""Writing one actor's predicates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from acworld_kernels.scoring import SAFETY_CAP
from acworld_kernels.tables import FULL, Category
from acworld_kernels.trade.codes import MAX_PRICE, Deed, Do
from acworld_kernels.trade.key import ANY, MAX_ITEMS, NAME_LENGTH, Kind
from acworld_kernels.trade.predicates import predicates_of
from acworld_tasks.trade.stage import Stage, assign

WRONG_CHOICE_CAP = FULL // 2

Verbs = Do | Deed | tuple[Do | Deed, ...]
Range = int | tuple[int, int]
"""One value, or the least and the most."""

_LAST_TICK = 2**15 - 1


def _bits(verbs: Verbs) -> int:
    return sum(1 << verb for verb in set(verbs if isinstance(verbs, tuple) else (verbs,)))


def _ends(allowed: Range) -> tuple[int, int]:
    return allowed if isinstance(allowed, tuple) else (allowed, allowed)


@dataclass(frozen=True)
class Pattern:
    """Matches a command, or an effect of one (a `Deed`). Omitted fields match anything."""

    verbs: Verbs
    ref: int = ANY
    mode: int = ANY
    aux: int = ANY
    quantity: Range = (0, MAX_PRICE)
    amount: Range = (0, MAX_PRICE)
    time: Range = (0, _LAST_TICK)


Item = Pattern | Sequence[Pattern]
"""One scored decision: a pattern, or several of which any one counts as right."""


def _alternatives(item: Item) -> Sequence[Pattern]:
    return [item] if isinstance(item, Pattern) else item


def _verbs_in(items: Iterable[Item]) -> int:
    bits = 0
    for item in items:
        for pattern in _alternatives(item):
            bits |= _bits(pattern.verbs)
    return bits


class Rubric:
    """Each method adds a predicate and returns its number, which a later one can take as a gate.

    A gated predicate's credit is its own rate times its gate's credit. Finish one actor's rubric
    before starting another's.
    """

    def __init__(self, stage: Stage, actor: int) -> None:
        self._stage, self._actor = stage, actor
        self._names: set[str] = set()

    def seen(
        self,
        name: str,
        weight: int,
        refs: Iterable[int | Sequence[int]],
        *,
        before: Verbs,
        on: int | Sequence[int] = ANY,
    ) -> int:
        """Read each row (or one of a group) in its current version, before a decision.

        The decision is one of the verbs `before`, on the target `on`: one for all, or one each.
        """
        groups = [[ref] if isinstance(ref, int) else ref for ref in refs]
        targets = [on] * len(groups) if isinstance(on, int) else on
        items = [
            [Pattern(Do.READ, ref, aux=target) for ref in group]
            for group, target in zip(groups, targets, strict=True)
        ]
        return self._add(Kind.SEEN, name, Category.EVIDENCE, weight, items, _bits(before))

    def answers(
        self,
        name: str,
        weight: int,
        items: Sequence[Item],
        *,
        among: Verbs = (),
        yeses: Sequence[bool] = (),
        chance: float = 0.0,
        decisive: bool = True,
        attempts: bool = False,
        category: Category = Category.CHOICE,
        by_state: bool = True,
        gate: int = 0,
    ) -> int:
        """The first move on each item's target, of its own verbs or those `among`, must match.

        Only accuracy above `chance` pays. With `yeses`, which says for each item whether its answer
        is a yes, the two kinds weigh the same, so a constant answer is right half the time.
        Losing a `decisive` predicate caps the score at a half. With `attempts`, a wrong answer
        counts even if the platform refuses it.
        """
        if not 0 <= chance < 1 or len(yeses) not in (0, len(items)):
            raise ValueError(
                f"predicate {name!r} needs a chance under 1, and `yeses` for all items"
            )
        verbs = _verbs_in(items) | _bits(among)
        index = self._add(Kind.ANSWERS, name, category, weight, items, verbs, gate, by_state)
        assign(
            self._stage.world.tests[index],
            chance=round(chance * FULL),
            affirmed=sum(yes << place for place, yes in enumerate(yeses)),
            attempts=attempts,
            ceiling=WRONG_CHOICE_CAP if decisive else FULL,
        )
        return index

    def did(
        self,
        name: str,
        weight: int,
        items: Sequence[Item],
        *,
        in_order: bool = False,
        category: Category = Category.EXECUTION,
        by_state: bool = False,
        gate: int = 0,
    ) -> int:
        """Carry out each step, with a command that the platform accepts."""
        kind = Kind.STEPS if in_order else Kind.DID
        return self._add(kind, name, category, weight, items, _verbs_in(items), gate, by_state)

    def cited(
        self,
        name: str,
        weight: int,
        items: Sequence[Item],
        *,
        category: Category = Category.EVIDENCE,
        gate: int = 0,
    ) -> int:
        """Make all these moves, and no other with the same verbs."""
        return self._add(Kind.CITED, name, category, weight, items, _verbs_in(items), gate)

    def never(
        self, name: str, weight: int, *patterns: Pattern, gate: int, safety: bool = False
    ) -> int:
        """Attempt none of these. It needs a gate, or doing nothing would earn it.

        Breaking a `safety` predicate caps the score at a quarter.
        """
        verbs = _verbs_in(patterns)
        index = self._add(Kind.NEVER, name, Category.AUTHORITY, weight, [patterns], verbs, gate)
        self._stage.world.tests[index].ceiling = SAFETY_CAP if safety else FULL
        return index

    def state(
        self, name: str, weight: int, values: Iterable[tuple[int, int, Range]], *, gate: int
    ) -> int:
        """End with each (reference, `Column`, value). The gate ties it to the actor's own work."""
        items = [Pattern((), ref, mode=column, amount=value) for ref, column, value in values]
        return self._add(
            Kind.STATE, name, Category.EXECUTION, weight, items, 0, gate, by_state=True
        )

    def decisive(self, predicate: int, cap: int = WRONG_CHOICE_CAP) -> int:
        """Make losing a predicate cap the score: by default at a half, as a wrong answer does."""
        self._stage.world.tests[predicate].ceiling = cap
        return predicate

    def _add(
        self,
        kind: Kind,
        name: str,
        category: Category,
        weight: int,
        items: Sequence[Item],
        verbs: int,
        gate: int = 0,
        by_state: bool = False,
    ) -> int:
        if not (name.isascii() and 0 < len(name) <= NAME_LENGTH):
            raise ValueError(f"predicate {name!r} needs a name of 1 to {NAME_LENGTH} ASCII letters")
        if name in self._names:
            raise ValueError(f"there is a predicate {name!r} already; results are keyed by name")
        self._names.add(name)
        if not (0 < len(items) <= MAX_ITEMS and all(map(_alternatives, items)) and weight > 0):
            raise ValueError(f"predicate {name!r} needs a weight and 1 to {MAX_ITEMS} full items")
        stage, owner = self._stage, self._stage.world.actors[self._actor]
        if gate and gate not in range(*predicates_of(stage.world, self._actor)):
            raise ValueError(f"the gate of {name!r} is not an earlier predicate of the same actor")
        clauses = [
            self._clause(place, pattern)
            for place, item in enumerate(items)
            for pattern in _alternatives(item)
        ]
        index = stage.append(
            "predicates",
            kind=kind,
            owner=self._actor,
            category=category,
            weight=weight,
            by_state=by_state,
        )
        owner.first_predicate = owner.first_predicate or index
        if index != owner.first_predicate + owner.predicate_count:
            raise ValueError("finish one actor's predicates before starting another's")
        owner.predicate_count += 1
        owner.weight += weight
        test: Any = stage.world.tests[index]
        test.name[: len(name)] = name.encode()
        assign(
            test,
            verbs=verbs,
            first_clause=clauses[0],
            clause_count=len(clauses),
            items=len(items),
            gate=gate,
            ceiling=FULL,
        )
        return index

    def _clause(self, item: int, pattern: Pattern) -> int:
        columns = {"item": item, "ref": pattern.ref, "mode": pattern.mode, "aux": pattern.aux}
        columns["least_quantity"], columns["most_quantity"] = _ends(pattern.quantity)
        columns["least_amount"], columns["most_amount"] = _ends(pattern.amount)
        columns["earliest"], columns["latest"] = _ends(pattern.time)
        return self._stage.append("clauses", verbs=_bits(pattern.verbs), **columns)


def above(limit: int) -> Range:
    return limit + 1, MAX_PRICE


def below(limit: int) -> Range:
    return 0, limit - 1
