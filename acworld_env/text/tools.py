"""Tools: their schemas, and reading what a model wrote for their arguments."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from acworld_tasks.advice import suggestion

MAX_CHARACTERS = 1 << 16
"""The limit on one call's arguments."""
MAX_ITEMS = 512
"""The limit on one list among them."""

DECODER = json.JSONDecoder(strict=False)
"""Takes a raw line break inside a string, which models often write."""

ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
"""For an argument that is one of a few words."""


class CallError(Exception):
    """A call that cannot be understood. The message tells the model how to mend it."""

    tool = ""
    """The tool that was meant, if only the arguments are wrong."""


class Arguments(BaseModel):
    """Takes a number, a list or an object in quotes, and a lone value for a list.

    It ignores extra keys, and refuses NaN and infinity.
    """

    model_config = ConfigDict(
        extra="ignore",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _unquote_object(cls, fields: Any) -> Any:
        return _unquoted(fields)

    @field_validator("*", mode="wrap")
    @classmethod
    def _read_field(
        cls, value: Any, read: ValidatorFunctionWrapHandler, field: ValidationInfo
    ) -> Any:
        taken = read(_listed(value) if field.field_name in _list_fields(cls) else value)
        if isinstance(value, bool) and type(taken) in (int, float):
            raise ValueError("give a number, not true or false")
        return taken


A = TypeVar("A", bound=Arguments)


@lru_cache(maxsize=256)
def _list_fields(kind: type[Arguments]) -> frozenset[str]:
    def is_list(annotation: Any) -> bool:
        if get_origin(annotation) in (Union, UnionType):
            return any(map(is_list, get_args(annotation)))
        return get_origin(annotation) is list

    return frozenset(name for name, field in kind.model_fields.items() if is_list(field.annotation))


def _unquoted(value: Any) -> Any:
    """Some servers' tool parsers pass a nested list or object on as a JSON string."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return DECODER.decode(value)
    return value


def _listed(value: Any) -> list[Any]:
    if value in (None, "", "null"):
        return []
    items = value if isinstance(value := _unquoted(value), list) else [value]
    if len(items) > MAX_ITEMS:
        raise ValueError(f"a list holds at most {MAX_ITEMS:,} items")
    return items


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[Arguments] = Arguments

    def schema(self) -> dict[str, Any]:
        """In the form of OpenAI's function calling."""
        parameters = json.loads(_parameters(self.arguments))
        function = {"name": self.name, "description": self.description, "parameters": parameters}
        return {"type": "function", "function": function}


@lru_cache(maxsize=256)
def _parameters(kind: type[Arguments]) -> str:
    """As text, so that each caller gets a copy of its own."""
    schema = kind.model_json_schema()
    schema.pop("description", None)
    return json.dumps(_plain(schema, schema.pop("$defs", {})))


def _plain(schema: Mapping[str, Any], definitions: Mapping[str, Any]) -> dict[str, Any]:
    """Without titles, references or unions with null, which small models and servers trip on."""
    plain = {key: value for key, value in schema.items() if key != "title" and value is not None}
    if "$ref" in plain:
        named = definitions[plain.pop("$ref").rpartition("/")[2]]
        return _plain(named | plain, definitions)
    if len(kinds := [kind for kind in plain.get("anyOf", ()) if kind != {"type": "null"}]) == 1:
        del plain["anyOf"]
        return _plain(kinds[0] | plain, definitions)
    if "items" in plain:
        plain["items"] = _plain(plain["items"], definitions)
    if "properties" in plain:
        plain["properties"] = {k: _plain(v, definitions) for k, v in plain["properties"].items()}
    return plain


RawCall = tuple[str, str | Mapping[str, Any] | None]
"""A tool's name, and its arguments as a model wrote them."""


@dataclass(frozen=True)
class Call:
    """A call that has been understood."""

    tool: str
    arguments: Any


def quoted(value: object, most: int = 60) -> str:
    """A short, harmless echo of something that a model sent."""
    return ascii(value[:most] if isinstance(value, str) else type(value).__name__)


def json_in(text: str, openers: Iterable[str] = ("{",)) -> Any:
    """The one JSON value in a text, whatever prose or code fence surrounds it."""
    if len(text) > MAX_CHARACTERS:
        raise CallError(f"too long: send at most {MAX_CHARACTERS:,} characters")
    start = min((at for at in map(text.find, openers) if at >= 0), default=-1)
    if start < 0:
        raise CallError('no JSON object found; send one such as {"name": "value"}')
    try:
        value, end = DECODER.raw_decode(text, start)
    except (ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, json.JSONDecodeError) else "too deep or too large"
        raise CallError(f"broken JSON ({cause}); send one complete object") from None
    if '{"' in "".join(text[end:].split()):
        raise CallError("found more than one JSON object; send just one")
    return value


def understand(tools: Mapping[str, Tool], name: object, arguments: object) -> Call:
    key = name.strip().lower() if isinstance(name, str) else ""
    if key not in tools:
        raise CallError(f"unknown tool {quoted(name)}; {suggestion(key[:60], tools)}")
    try:
        return Call(key, validated(tools[key].arguments, _fields(arguments), f"call {key}"))
    except CallError as error:
        error.tool = key
        raise


def validated(kind: type[A], fields: Mapping[str, Any], retry: str) -> A:
    """A key whose value is null counts as left out."""
    try:
        return kind.model_validate(
            {key: value for key, value in fields.items() if value is not None}
        )
    except ValidationError as error:
        problem = error.errors(include_url=False)[0]
    where = ".".join(map(str, problem["loc"])) or "arguments"
    cause = problem["msg"].removeprefix("Value error, ")
    raise CallError(f"{where}: {cause[0].lower()}{cause[1:200]}; mend it and {retry} again")


def _fields(arguments: object) -> dict[str, Any]:
    try:
        text = (
            arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
        )
    except (TypeError, ValueError, RecursionError):
        raise CallError("arguments must be a JSON object") from None
    if text.startswith('"') and len(text) <= MAX_CHARACTERS:
        with suppress(ValueError):  # encoded twice
            text = DECODER.decode(text)
    fields: dict[str, Any] = {} if text.strip() in ("", "null") else json_in(text)
    return fields
