"""Reading a chat completion, in the shapes that services send."""

import json
import re
from typing import Any

from acworld_env.llm.answers import Answer, Message, ToolCall

_CUT_OFF = ("length", "max_tokens", "model_length", "model_context_window_exceeded")
_BROKEN_OFF = re.compile(
    "error|fail|abort|cancel|interrupt|insufficient|overload|unavailable|rate.?limit|time.?out"
    "|content.?filter|sensitive|safety|recitation|prohibited|blocklist|guardrail"
)

_THINKING = (
    r"(?:\w{1,9}[:_])?"
    r"(?:think|thinking|thoughts?|reasoning|analysis|reflection|scratch_?pad|monologue)"
)
_TAG_START, _TAG_END = r"[<\[◁]\|?", r"(?: \w{1,20}=[^<>\n]{0,80}| )?\|?[>\]▷]"
_OPENER = re.compile(
    rf"{_TAG_START}(?!end_)(?:(?:begin|start)_(?:of_)?)?{_THINKING}{_TAG_END}"
    r"|<\|channel\|?>(?:analysis|thought)",
    re.I,
)
_CLOSER = re.compile(
    rf"{_TAG_START}(?:/|end_(?:of_)?){_THINKING}{_TAG_END}"
    r"|<\|channel\|>final|<channel\|>|assistantfinal|\[BEGIN FINAL RESPONSE\]",
    re.I,
)
_MOST_BLOCKS = 16


class NoAnswerError(Exception):
    """A response with the status 200 that reports a failure, or holds no completion."""


def read_completion(body: str) -> Answer:
    try:
        # Half a surrogate pair and NaN both parse, but could not be sent back.
        sendable = json.dumps(json.loads(body, parse_constant=str), ensure_ascii=False)
        return _answer(json.loads(sendable.encode(errors="replace")))
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
        raise NoAnswerError(f"not a chat completion: {body}") from None


def _answer(completion: Message) -> Answer:
    if error := completion.get("error"):
        raise NoAnswerError(json.dumps(error, ensure_ascii=False))
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    finish = str(choice.get("finish_reason") or "").lower()
    error = choice.get("error") or (choice.get("message") or {}).get("error")
    if error or _BROKEN_OFF.search(finish):
        raise NoAnswerError(json.dumps(error or {"finish_reason": finish}, ensure_ascii=False))
    message = choice["message"]
    calls = message.get("tool_calls") or message.pop("function_call", None) or []
    if isinstance(calls, dict):
        calls = calls if "function" in calls else {"function": calls}
        message["tool_calls"] = calls = [calls]
    answer = Answer(
        content=_text(message.get("content")),
        calls=[_call(place, call) for place, call in enumerate(calls)],
        cut_off=finish in _CUT_OFF,
        prompt_tokens=usage.get("prompt_tokens") or 0,
        completion_tokens=usage.get("completion_tokens") or 0,
        message=message,
    )
    if not (answer.content or answer.calls or answer.completion_tokens or finish):
        raise NoAnswerError("an empty completion, with no finish_reason")
    return answer


def _text(content: Any) -> str:
    """Of a list of parts, those that are text, and not thinking."""
    if isinstance(content, dict):
        spoken = content.get("type") in (None, "text", "output_text") and not content.get("thought")
        return _text(content.get("text")) if spoken else ""
    return "".join(map(_text, content)) if isinstance(content, list) else content or ""


def arguments_of(call: Message) -> Any:
    """Under any of the keys that models were trained to write."""
    return next((call[key] for key in ("arguments", "parameters", "args") if key in call), None)


def _call(place: int, call: Message) -> ToolCall:
    function = call.get("function", call)
    arguments = arguments_of(function)
    if isinstance(arguments, str) and isinstance(inner := _parsed(arguments), str):
        arguments = inner  # encoded twice
    return ToolCall(
        id=str(call.get("id") or f"call{place:05}"),  # Mistral takes nine letters and digits
        name=function.get("name") or "unnamed",
        arguments=arguments if isinstance(arguments, str) else json.dumps(arguments or {}),
    )


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def without_thinking(content: str) -> str:
    """A chat template may have opened the block, and a token limit may have left it open."""
    for _ in range(_MOST_BLOCKS):
        if _parsed(content.strip().removeprefix("```json").strip("`")) is not None:
            break  # any tags left are quoted text
        opener, closer = _OPENER.search(content), _CLOSER.search(content)
        if not closer:
            return content[: opener.start()] if opener else content
        start = opener.start() if opener and opener.start() < closer.start() else 0
        content = content[:start] + content[closer.end() :]
    return content
