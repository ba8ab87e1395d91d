"""One card as one line of text, and the terms in it that need explaining."""

import json
from collections.abc import Iterable, Iterator

from acworld_env.scenarios.trade.text.disguises import disguised
from acworld_env.text.meanings import meanings
from acworld_kernels.schema import Code
from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Noun, noun_of
from acworld_kernels.trade.moves import Move, Subject
from acworld_kernels.trade.notices import NO_SLOT, card_at, slot_of
from acworld_kernels.trade.registry import SUBJECTS
from acworld_kernels.trade.tables import Card, TradeWorld

SUBJECT_OF = {subject.noun: subject for subject in SUBJECTS}


def held_slots(world: TradeWorld, actor: int) -> list[int]:
    occupied = world.traders[actor].occupied
    return [slot for slot in range(world.setup.slots) if occupied >> slot & 1]


def slot_name(world: TradeWorld, actor: int, slot: int) -> str:
    return f"{Noun(noun_of(card_at(world, actor, slot).ref)).name.lower()} {slot + 1}"


class CardText:
    """It reads the actor's cards and nothing else, so it can give nothing private away."""

    subjects = SUBJECT_OF

    def __init__(self, world: TradeWorld, actor: int, slot: int, moves: Iterable[Move]) -> None:
        self._world, self._actor = world, actor
        self._card: Card = card_at(world, actor, slot)
        self._subject: Subject = self.subjects[Noun(noun_of(self._card.ref))]
        self.name = slot_name(world, actor, slot)
        self.terms: dict[str, str] = {}
        """The meaning of each term that the line uses."""
        self._explain(self._subject.noun, self._subject.noun.name.lower())
        parts = [*self._status(), *self._columns(), *self._facts()]
        if allowed := list(self._allowed(moves)):
            parts.append("can: " + " ".join(allowed))
        self.line = f"{self.name} | " + "; ".join(parts)

    def _explain(self, code: Code, term: str | None = None) -> str:
        word = code.name.lower()
        if meaning := meanings(type(code)).get(code.name):
            # Small models take "need open" for a name like "need 19".
            self.terms[term or f"{word} (for {self._subject.noun.name.lower()}s)"] = meaning
        return word

    def _word(self, codes: type[Code], value: int) -> str:
        return self._explain(codes(value)) if value in list(codes) else str(value)

    def _status(self) -> Iterator[str]:
        card, subject = self._card, self._subject
        if subject.kinds and card.kind:
            yield f"kind: {self._word(subject.kinds, card.kind)}"
        if subject.states:
            yield f"state: {self._word(subject.states, card.state)}"
        if card.part:
            yield f"you are: {Side(card.part).name.lower()}"
        flags = {"your turn": card.turn, "read": card.read, "over": card.finished}
        yield from (flag for flag, raised in flags.items() if raised)

    def _columns(self) -> Iterator[str]:
        for column, label in self._subject.columns.items():
            value = getattr(self._card, column)
            if column in ("subject", "other"):
                if (slot := slot_of(self._world, self._actor, value)) != NO_SLOT:
                    yield f"{label}: {slot_name(self._world, self._actor, slot)}"
            elif value:
                yield f"{label}: {'party ' if column == 'party' else ''}{value}"

    def _facts(self) -> Iterator[str]:
        prose, spoken = disguised(self._card, self._subject)
        for fact in self._subject.facts or ():
            if (value := self._card.facts[fact]) and fact not in spoken:
                codes = self._subject.coded_facts.get(fact)
                yield f"{self._explain(fact)}: {self._word(codes, value) if codes else value}"
        if prose:
            yield f"text: {json.dumps(prose)}"

    def _allowed(self, moves: Iterable[Move]) -> Iterator[str]:
        side = self._world.actors[self._actor].side
        for move in moves:
            if move.noun == self._subject.noun and move.sides >> side & 1:
                modes = list(move.modes or [0])
                legal = [mode for mode in modes if not move.permits(self._card, mode)]
                if legal == modes:
                    yield move.verb.name.lower()
                elif legal and move.modes:
                    names = ",".join(move.modes(mode).name.lower() for mode in legal)
                    yield f"{move.verb.name.lower()}({names})"
