"""The tools of a market or a task, and the command that a call stands for."""

import re
from collections.abc import Container, Iterable, Sequence
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, WithJsonSchema, create_model

from acworld_env.scenarios.trade.text.cards import held_slots, slot_name
from acworld_env.text.meanings import meanings
from acworld_env.text.tools import ANY_CASE, Arguments, Call, CallError, RawCall, Tool, quoted
from acworld_kernels.platform import MAX_AMOUNT, MAX_QUANTITY
from acworld_kernels.schema import blank
from acworld_kernels.tables import Command, Side
from acworld_kernels.trade.codes import NOUNS, Do, Noun, noun_of
from acworld_kernels.trade.moves import Move
from acworld_kernels.trade.notices import card_at, slot_of
from acworld_kernels.trade.registry import MOVES
from acworld_kernels.trade.tables import Card, TradeWorld

MAX_MESSAGE = 500
_MOST_CHOICES = 12
_DROPPED_WISHES = "not units, but wishes to leave out, added: 1 the weakest, 2 the next, 4, 8"

WAIT = Tool("wait", "Let one step pass.")
LOOK = Tool("look", "List everything that you hold. It takes no step.")
GUIDE = Tool("guide", "Read a short guide to your role. It takes no step.")

_SPOKEN = (Do.OFFER, Do.ACCEPT, Do.REJECT, Do.SEND, Do.OPEN, Do.ADVANCE)
_NAME = re.compile(r"(?:\W*([a-z]+))?[\W_]*([0-9]{1,6})\W*")


# Left out of a schema, where they would cost tokens in every prompt: a number's bounds, which a
# refusal states, and what the brief says about names and money.
_Count = Annotated[int | None, WithJsonSchema({"type": "integer"})]


class _Generated(Arguments):
    # Pydantic would search every module for a generated model's source, which is very slow.
    model_config = ConfigDict(use_attribute_docstrings=False)


def trade_tools(moves: Iterable[Move], side: Side) -> dict[str, Tool]:
    by_verb: dict[Do, list[Noun]] = {}
    for move in sorted(moves, key=lambda move: (move.verb == Do.FINISH, move.verb, move.noun)):
        if move.sides >> side & 1:
            by_verb.setdefault(move.verb, []).append(move.noun)
    tools = [*(_tool(verb, tuple(nouns)) for verb, nouns in by_verb.items()), WAIT, LOOK, GUIDE]
    return {tool.name: tool for tool in tools}


@cache
def _tool(verb: Do, targets: tuple[Noun, ...]) -> Tool:
    moves = [move for noun in targets for move in MOVES if (move.verb, move.noun) == (verb, noun)]
    modes = moves[0].modes
    fields: dict[str, Any] = {}
    if nouns := [move.noun.name.lower() for move in moves if move.noun]:
        fields["target"] = str, Field(description=f"name of the {'/'.join(nouns)}")
    if modes:
        names = tuple(mode.name.lower() for mode in modes)
        choice: Any = Literal[names]
        about = " ".join(f"{name.lower()}: {text}" for name, text in meanings(modes).items())
        spelt = BeforeValidator(lambda value: str(value) if isinstance(value, bool) else value)
        fields["mode"] = Annotated[choice, ANY_CASE, spelt], Field(names[0], description=about)
    if meaning := _meaning(moves, "aux"):
        fields["second"] = str | None, Field(None, description=meaning)
    if meaning := _meaning(moves, "quantity"):
        fields["quantity"] = _Count, Field(None, ge=0, le=MAX_QUANTITY, description=meaning)
    if meaning := _meaning(moves, "amount"):
        fields["amount"] = _Count, Field(None, ge=0, le=MAX_AMOUNT, description=meaning)
    if verb in _SPOKEN:
        words = Field(None, max_length=MAX_MESSAGE, description="optional words")
        fields["message"] = str | None, words
    name = verb.name.lower()
    return Tool(name, _description(moves), create_model(name, __base__=_Generated, **fields))


def _description(moves: list[Move]) -> str:
    """Where a verb does different things, each is told with the kinds of thing that it is for."""
    nouns: dict[str, list[str]] = {}
    for move in moves:
        nouns.setdefault(move.description, []).append(move.noun.name.lower())
    if len(nouns) == 1:
        return moves[0].description
    return " ".join(f"{'/'.join(kinds)}: {text}" for text, kinds in nouns.items())


def _meaning(moves: list[Move], column: str) -> str:
    if (moves[0].verb, column) == (Do.SEARCH, "quantity"):
        return _DROPPED_WISHES
    texts = [move.arguments[column] for move in moves if column in move.arguments]
    return ", or ".join(dict.fromkeys(texts))


def named_card(
    world: TradeWorld, actor: int, name: str, nouns: Container[int] = range(NOUNS)
) -> Card:
    """Things are named by the slot that holds them, which says nothing about them.

    After a wrong name, those of `nouns` are suggested.
    """
    match = _NAME.fullmatch(name.lower())
    if match and 0 < int(match[2]) <= world.setup.slots:
        card = card_at(world, actor, int(match[2]) - 1)
        if card.ref and match[1] in (None, Noun(noun_of(card.ref)).name.lower()):
            return card
    raise CallError(f"you hold nothing named {quoted(name)}; {_choices(world, actor, nouns)}")


def quoted_names(world: TradeWorld, actor: int, slots: Sequence[int]) -> str:
    names = ", ".join(f'"{slot_name(world, actor, slot)}"' for slot in slots[:_MOST_CHOICES])
    return names + (" and more, which look lists" if slots[_MOST_CHOICES:] else "")


def _choices(world: TradeWorld, actor: int, nouns: Container[int]) -> str:
    """Small models do not call `look` when told to, so the names are given at once."""
    slots = held_slots(world, actor)
    fitting = [slot for slot in slots if noun_of(card_at(world, actor, slot).ref) in nouns]
    if not fitting:
        return "nothing that you hold fits this tool yet, so call another"
    return f"write {'one of ' if fitting[1:] else ''}{quoted_names(world, actor, fitting)} instead"


def command_for(world: TradeWorld, actor: int, moves: Iterable[Move], call: Call) -> Command:
    """The command that the equivalent action would give, but with exact amounts."""
    given = call.arguments.model_dump()
    verb = Do[call.tool.upper()]
    by_noun = {move.noun: move for move in moves if move.verb == verb}
    side = world.actors[actor].side
    nouns = {noun for noun, move in by_noun.items() if move.sides >> side & 1}
    card = named_card(world, actor, given["target"], nouns) if "target" in given else blank(Card)
    if (move := by_noun.get(noun := Noun(noun_of(card.ref)))) is None:
        kind = f"{'an' if noun.name[0] in 'AEIOU' else 'a'} {noun.name.lower()}"
        raise CallError(f"{call.tool} does not apply to {kind}; {_choices(world, actor, nouns)}")
    command = blank(Command, actor=actor, verb=verb, ref=card.ref)
    if move.modes:
        command.mode = move.modes[given["mode"].upper()]
    if move.second and given.get("second"):
        command.aux = named_card(world, actor, given["second"], {move.second, move.second_or}).ref
    elif move.second and not move.second_optional:
        raise CallError(f"second is missing: name {move.arguments['aux']}")
    if "quantity" in move.arguments:
        quantity = given.get("quantity")
        command.quantity = move.quantity(card, 0) if quantity is None else quantity
    if "amount" in move.arguments:
        if given.get("amount") is None and not move.modes:
            raise CallError(f"amount is missing: give {move.arguments['amount']}")
        command.amount = given.get("amount") or 0
    return command


def call_for(world: TradeWorld, moves: Iterable[Move], command: Command) -> RawCall:
    """The inverse of `command_for`. A command that names no move of this id is a wait."""
    wanted = command.verb, noun_of(command.ref)
    move = next((move for move in moves if (move.verb, move.noun) == wanted), None)
    if move is None:
        return WAIT.name, {}
    arguments: dict[str, str | int] = {}
    for key, ref in (("target", command.ref), ("second", command.aux)):
        if ref:
            arguments[key] = slot_name(world, command.actor, slot_of(world, command.actor, ref))
    if move.modes:
        arguments["mode"] = move.modes(command.mode).name.lower()
    for key in ("quantity", "amount"):
        if key in move.arguments:
            arguments[key] = getattr(command, key)
    return move.verb.name.lower(), arguments
