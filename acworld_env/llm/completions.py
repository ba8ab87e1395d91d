"""Reading a chat completion, in the shapes that services send."""

import json
import re
from typing import Any

from acworld_env.llm.answers import Answer, Message, ToolCall

_CUT_OFF = ("length", "max_tokens", "model_length", "model_context_window_exceeded")
_BROKEN_OFF = re.compile("error|abort|insufficient|content_filter|sensitive|timeout")

_THINKING = r"(?:\w{1,9}:)?(?:think|thinking|thought|reasoning)"
_OPENER = re.compile(rf"[<\[◁]{_THINKING}[>\]▷]|<\|channel\|?>(?:analysis|thought)", re.I)
_CLOSER = re.compile(rf"[<\[◁]/{_THINKING}[>\]▷]|<\|channel\|>final|<channel\|>", re.I)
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
    if (error := choice.get("error")) or _BROKEN_OFF.search(finish):
        raise NoAnswerError(json.dumps(error or {"finish_reason": finish}, ensure_ascii=False))
    message = choice["message"]
    calls = message.get("tool_calls") or []
    if isinstance(calls, dict):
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
        return _text(content.get("text")) if content.get("type", "text").endswith("text") else ""
    return "".join(map(_text, content)) if isinstance(content, list) else content or ""


def _call(place: int, call: Message) -> ToolCall:
    function = call.get("function", call)
    arguments = function.get("arguments", function.get("parameters"))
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
