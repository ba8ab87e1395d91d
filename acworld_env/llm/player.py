"""One model in one seat: what it is sent, and which calls its answers stand for."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from pydantic import Field

from acworld_env.llm.answers import Answer
from acworld_env.llm.window import WINDOW, Message, Window
from acworld_env.text.dialect import Reply
from acworld_env.text.env import RawCall
from acworld_env.text.tools import CallError, json_in
from acworld_tasks.options import Strict

Mode = Literal["tools", "json", "prompt"]
Ask = Callable[[str, Sequence[Message], Mapping[str, Any]], Answer]

SILENT_TURNS = 3
"""Turns in a row without a call, after which the episode ends."""

_COUNTED = ("turns", "model_calls", "prompt_tokens", "completion_tokens")
_FORMAT = '{"calls": [{"tool": NAME, "arguments": {...}}]}'
_SYSTEM = "You act for someone in a market. Play until you are told that the episode is over."


class Settings(Strict):
    model: str
    seat_models: dict[str, str] = Field(default_factory=dict)
    mode: Mode = "tools"
    """Tool calls; JSON replies held to a schema; or JSON replies that only the prompt asks for."""
    json_calls: int = Field(8, ge=1)
    """The most calls that the schema allows in one reply."""
    window: int = Field(WINDOW, ge=1000)
    max_turns: int | None = Field(None, ge=1)
    max_tokens: int | None = Field(None, ge=1)
    temperature: float | None = Field(None, ge=0)


class Player:
    def __init__(self, settings: Settings, agent: str, brief: str, tools: list[Message]) -> None:
        self._model = settings.seat_models.get(agent, settings.model)
        self._native = settings.mode == "tools"
        sampling = {"max_tokens", "temperature"}
        self._request = settings.model_dump(include=sampling, exclude_none=True)
        functions = [tool["function"] for tool in tools]
        system = _SYSTEM
        if self._native:
            self._request["tools"] = tools
        else:
            listed = "\n".join(
                json.dumps(function, separators=(",", ":")) for function in functions
            )
            system += f" Reply with one JSON object, {_FORMAT}. The tools:\n{listed}"
        if settings.mode == "json":
            self._request["response_format"] = _response_format(functions, settings.json_calls)
        opening = [{"role": "system", "content": system}, {"role": "user", "content": brief}]
        self.window = Window(opening, settings.window)
        self._answer, self._error = Answer(), ""
        self.silent_turns = 0
        self.counts = dict.fromkeys(_COUNTED, 0)

    def decide(self, ask: Ask) -> list[RawCall]:
        self._answer = answer = ask(self._model, self.window.prompt(), self._request)
        self.window.measured(answer.prompt_tokens)
        try:
            calls = _native_calls(answer) if self._native else _json_calls(answer.content)
        except CallError as error:
            calls, self._error = [], f"error: {error}"
        self.silent_turns = 0 if calls else self.silent_turns + 1
        self.counts["turns"] += 1
        self.counts["model_calls"] += len(calls)
        self.counts["prompt_tokens"] += answer.prompt_tokens
        self.counts["completion_tokens"] += answer.completion_tokens
        return calls

    def hear(self, replies: Sequence[Reply]) -> None:
        answer = self._answer
        texts = [reply.text for reply in replies] or [self._error]
        if answer.cut_off:
            texts[-1] += "\n[Your answer was cut off; keep it shorter.]"
        texts[-1] += f"\n[context: {self.window.usage:,} of {self.window.size:,} tokens]"
        message: Message = {"role": "assistant", "content": answer.content or "(nothing)"}
        if not (self._native and replies):
            self.window.add([message, {"role": "user", "content": "\n\n".join(texts)}])
            return
        message["content"] = answer.content or None
        message["tool_calls"], results = [], []
        for call, text in zip(answer.calls, texts, strict=True):
            function = {"name": call.name, "arguments": _valid_json(call.arguments)}
            message["tool_calls"].append({"id": call.id, "type": "function", "function": function})
            results.append({"role": "tool", "tool_call_id": call.id, "content": text})
        self.window.add([message, *results])


def _valid_json(arguments: str) -> str:
    """Servers refuse a history in which a call's arguments are not JSON."""
    try:
        return json.dumps(json_in(arguments.strip() or "{}"), allow_nan=False)
    except (CallError, ValueError):
        return json.dumps({"unreadable": arguments[:1000]})


def _native_calls(answer: Answer) -> list[RawCall]:
    if not answer.calls:
        raise CallError("you called no tool; call one to go on")
    return [(call.name, call.arguments) for call in answer.calls]


def _json_calls(content: str) -> list[RawCall]:
    """A bare call or a bare list will do too."""
    value = json_in(content, openers=("{", "[{", "[\n", "[ {"))
    calls = value.get("calls", [value]) if isinstance(value, dict) else value
    if not (calls and isinstance(calls, list) and all(isinstance(call, dict) for call in calls)):
        raise CallError(f"found no call; reply as {_FORMAT}")
    return [(call.get("tool", call.get("name")), call.get("arguments")) for call in calls]


def _response_format(functions: Sequence[Message], most_calls: int) -> Message:
    def closed(**properties: Any) -> Message:
        rules = {"required": list(properties), "additionalProperties": False}
        return {"type": "object", "properties": properties, **rules}

    calls = [
        closed(tool={"enum": [function["name"]]}, arguments=function["parameters"])
        for function in functions
    ]
    turn = {"type": "array", "items": {"anyOf": calls}, "minItems": 1, "maxItems": most_calls}
    return {"type": "json_schema", "json_schema": {"name": "turn", "schema": closed(calls=turn)}}
