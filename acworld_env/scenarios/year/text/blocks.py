"""The negotiation blocks in a message to a supplier."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Annotated, Literal

from pydantic import AliasChoices, Field

from acworld_env.scenarios.year.text.context import Name
from acworld_env.scenarios.year.text.names import RefusalError
from acworld_env.text.tools import ANY_CASE, DECODER, Arguments, CallError, validated

MAX_ACTIONS = 100
"""In one call, over all its recipients."""

EXAMPLE = '```negotiate\n{"action": "offer", "sku_id": "ID", "price": 12.5, "quantity": 100}\n```'

_FENCED = re.compile(r"```[ \t]*negotiate(.*?)(?:```|\Z)", re.DOTALL | re.IGNORECASE)
_ENTRY_START = re.compile(r"[^,\s]")


class Action(Arguments):
    action: Annotated[Literal["offer", "accept", "reject", "pay_fee"], ANY_CASE]
    sku_id: Name = Field("", validation_alias=AliasChoices("sku_id", "product_id"))
    price: float | None = None
    quantity: int = 1


def _entries(block: str) -> Iterator[object]:
    """One object, an array of them, or one to a line. What cannot be read comes as an error."""
    if not (start := _ENTRY_START.search(block)):
        yield CallError("a block is empty")
    while start:
        try:
            value, end = DECODER.raw_decode(block, start.start())
        except (ValueError, RecursionError):
            yield CallError("the rest of a block is not valid JSON, and was ignored")
            return
        yield from value if isinstance(value, list) else [value]
        start = _ENTRY_START.search(block, end)


def _action(entry: object) -> Action:
    if isinstance(entry, dict):
        return validated(Action, entry, "send it")
    raise entry if isinstance(entry, CallError) else CallError("an entry is not a JSON object")


def read_blocks(content: str, recipients: int) -> tuple[list[Action], list[str]]:
    """The actions in a message, and advice on each kind of entry that could not be read."""
    actions, problems, blocks = [], [], _FENCED.findall(content)
    if not blocks and '"action"' in content:
        problems.append("an action counts only inside a code fence tagged negotiate")
    entries = list(islice(chain.from_iterable(map(_entries, blocks)), MAX_ACTIONS + 1))
    if recipients * max(1, len(entries)) > MAX_ACTIONS:
        advice = f"Recipients times actions must be at most {MAX_ACTIONS}; nothing was sent."
        raise RefusalError("too_many_actions", advice)
    for entry in entries:
        try:
            actions.append(_action(entry))
        except CallError as error:
            problems.append(str(error))
    return actions, list(dict.fromkeys(problems))
