"""One model in one seat: what it is sent, and which calls its answers stand for."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal

from pydantic import Field
from pydantic_core import from_json

from acworld_env.llm.answers import Answer, Message
from acworld_env.llm.completions import arguments_of, without_thinking
from acworld_env.llm.errors import PromptCutError, ServiceError, TooLongError
from acworld_env.llm.referee import NO_CALL, opening
from acworld_env.llm.window import WINDOW, Window
from acworld_env.text.dialect import Reply
from acworld_env.text.tools import CallError, RawCall, json_in
from acworld_tasks.options import Strict

Mode = Literal["tools", "json", "prompt"]
Ask = Callable[[str, Sequence[Message], Mapping[str, Any], int], Answer]
"""As `Service.ask`."""

_LEAST_ALLOWANCE = 256
_COUNTED = ("turns", "model_calls", "prompt_tokens", "completion_tokens")
_FORMAT = '{"calls": [{"tool": NAME, "arguments": {...}}]}'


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
    reasoning_effort: str | None = None
    extra_body: dict[str, Any] = Field(default_factory=dict)


class Player:
    def __init__(self, settings: Settings, agent: str, brief: str, tools: list[Message]) -> None:
        self._model = settings.seat_models.get(agent, settings.model)
        self._native = settings.mode == "tools"
        sampling = {"max_tokens", "temperature", "reasoning_effort"}
        self._request = settings.model_dump(include=sampling, exclude_none=True)
        functions = [tool["function"] for tool in tools]
        instructions = ""
        if self._native:
            self._request["tools"] = tools
        else:
            listed = "\n".join(
                json.dumps(function, separators=(",", ":")) for function in functions
            )
            instructions = f" Reply with one JSON object, {_FORMAT}. The tools:\n{listed}"
        if settings.mode == "json":
            self._request["response_format"] = _response_format(functions, settings.json_calls)
        self._request |= settings.extra_body
        self.window = Window(opening(brief, instructions), settings.window)
        self._window_given = settings.window != WINDOW
        self._answer, self._error = Answer(), ""
        self.counts = dict.fromkeys(_COUNTED, 0)
        self.notices: set[str] = set()
        """Departures from the settings, which the user should hear of."""

    def decide(self, ask: Ask) -> list[RawCall]:
        self._answer = answer = self._ask_until_it_fits(ask)
        self.window.measured(answer)
        try:
            calls = _native_calls(answer) if self._native else _json_calls(answer.content)
        except CallError as error:
            calls, self._error = [], f"error: {error}"
        self.counts["turns"] += 1
        self.counts["model_calls"] += len(calls)
        self.counts["prompt_tokens"] += answer.prompt_tokens
        self.counts["completion_tokens"] += answer.completion_tokens
        return calls

    def _ask_until_it_fits(self, ask: Ask) -> Answer:
        window = self.window
        while True:
            try:
                return ask(self._model, window.prompt(), self._request, window.least_tokens)
            except TooLongError as error:
                enlarge = "give the server a larger context (in Ollama, OLLAMA_CONTEXT_LENGTH)"
                if isinstance(error, PromptCutError) and not self._window_given:
                    if window.least_tokens:
                        enlarge += f", or give --window {error.tokens} to drop old turns"
                    raise ServiceError(f"{error}. Remedy: {enlarge}.") from None
                if not self._make_room():
                    raise ServiceError(
                        f"the brief, the tools and one turn overflow the context, so no --window"
                        f" helps ({error}). Remedy: {enlarge}."
                    ) from None

    def _make_room(self) -> bool:
        """Some servers count the answer's allowance against the context. A large one goes first."""
        allowance = self._request.get("max_tokens") or 0
        halves = allowance >= 2 * _LEAST_ALLOWANCE
        if not (halves and allowance > self.window.usage) and self.window.shrink():
            self.notices.add("The service's context is under --window, so old turns were dropped.")
            return True
        if halves:
            self._request["max_tokens"] = allowance // 2
            self.notices.add("--max-tokens was lowered to fit the service's context.")
        return halves

    def hear(self, replies: Sequence[Reply]) -> None:
        answer = self._answer
        texts = [reply.text for reply in replies] or [self._error]
        if answer.cut_off:
            texts[-1] += "\n[Your answer was cut off; keep it shorter.]"
        texts[-1] += f"\n[context: {self.window.usage:,} of {self.window.size:,} tokens]"
        message: Message = {"content": answer.content or None, **answer.message}
        message["role"] = "assistant"
        sent_calls = message.pop("tool_calls", None) or [{}] * len(answer.calls)
        if not (self._native and replies):
            message["content"] = message["content"] or "(nothing)"
            self.window.add([message, {"role": "user", "content": "\n\n".join(texts)}])
            return
        message["tool_calls"], results = [], []
        for sent, call, text in zip(sent_calls, answer.calls, texts, strict=True):
            function = {"name": call.name, "arguments": _json_object(call.arguments)}
            standard = {"id": call.id, "type": "function", "function": function}
            message["tool_calls"].append(sent | standard)
            results.append({"role": "tool", "tool_call_id": call.id, "content": text})
        self.window.add([message, *results])


def _json_object(arguments: str) -> str:
    """Servers refuse a history in which a call's arguments are anything else."""
    with suppress(ValueError):
        if isinstance(from_json(arguments, allow_inf_nan=False), dict):
            return arguments
    try:
        return json.dumps(json_in(arguments.strip() or "{}"), allow_nan=False)
    except (CallError, ValueError):
        return json.dumps({"unreadable": arguments[:1000]})


def _native_calls(answer: Answer) -> list[RawCall]:
    if not answer.calls:
        raise CallError(NO_CALL)
    return [(call.name, call.arguments) for call in answer.calls]


def _json_calls(content: str) -> list[RawCall]:
    """A bare call or a bare list will do too."""
    value = json_in(without_thinking(content), openers=("{", "[{", "[\n", "[ {"))
    calls = value.get("calls", [value]) if isinstance(value, dict) else value
    if not (calls and isinstance(calls, list) and all(isinstance(call, dict) for call in calls)):
        raise CallError(f"found no call; reply as {_FORMAT}")
    return [(call.get("tool", call.get("name")), arguments_of(call)) for call in calls]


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
