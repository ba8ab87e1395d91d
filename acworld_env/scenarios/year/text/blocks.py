"""The negotiation blocks in a message to a supplier."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import AliasChoices, Field

from acworld_env.scenarios.year.text.context import Name
from acworld_env.text.tools import ANY_CASE, Arguments, CallError, validated

EXAMPLE = '```negotiate\n{"action": "offer", "sku_id": "ID", "price": 12.5, "quantity": 100}\n```'

_FENCED = re.compile(r"```[ \t]*negotiate(.*?)(?:```|\Z)", re.DOTALL | re.IGNORECASE)
_GAP = ", \t\r\n"


class Action(Arguments):
    action: Annotated[Literal["offer", "accept", "reject", "pay_fee"], ANY_CASE]
    sku_id: Name = Field("", validation_alias=AliasChoices("sku_id", "product_id"))
    price: float | None = None
    quantity: int = 1


def _entries(block: str) -> Iterator[object]:
    """One object, an array of them, or one to a line."""
    if not (rest := block.strip(_GAP)):
        raise CallError("a block is empty")
    while rest:
        try:
            value, end = json.JSONDecoder(strict=False).raw_decode(rest)
        except (ValueError, RecursionError):
            raise CallError("the rest of a block is not valid JSON, and was ignored") from None
        yield from value if isinstance(value, list) else [value]
        rest = rest[end:].lstrip(_GAP)


def read_blocks(content: str) -> tuple[list[Action], list[str]]:
    """The actions in a message, and advice on each kind of entry that could not be read."""
    actions, problems, blocks = [], [], _FENCED.findall(content)
    if not blocks and '"action"' in content:
        problems.append("an action counts only inside a code fence tagged negotiate")
    for block in blocks:
        try:
            for entry in _entries(block):
                try:
                    if not isinstance(entry, dict):
                        raise CallError("an entry is not a JSON object")
                    actions.append(validated(Action, entry, "send it"))
                except CallError as error:
                    problems.append(str(error))
        except CallError as error:
            problems.append(str(error))
    return actions, list(dict.fromkeys(problems))
