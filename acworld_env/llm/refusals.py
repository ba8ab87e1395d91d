"""What a service's refusal means, and how to put the same request in a form that it takes."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from acworld_env.llm.answers import Message

Mend = Callable[[Message], Message]

_TOO_LONG = re.compile(
    r"context[ _-](length|size|window|limit)|max(imum)?[ _](model|prompt|seq\w*)[ _]len"
    r"|(prompt|input|request|messages?|payload)\b.{0,40}\btoo (long|large)|too many (input )?tokens"
    r"|(input|prompt|total)[ _](token|length).{0,80}(exceed|limit|maximum)|token limit"
    r"|exceeds? the max\w*.{0,30}(tokens|length)|range of input length|reduce the length"
    r"|tokens.{0,40}must be <=|must have less than \d+ tokens|max\w+tokens.{0,40}too large"
    r"|\b(prompt|input|context(?! deadline)|conversation|tokens?)\b.{0,40}"
    r"(exceed|overflow|longer than)"
    r"|maximum (context|number of tokens)|max input|n_ctx|(prompt|输入|上下文).{0,20}(超|过长)",
    re.I,
)
_RATIONED = re.compile(r"rate.limit|quota|per (second|min|hour|day)|daily|\b[TR]PM\b", re.I)
_UNWANTED = re.compile(
    r"unsupported|unknown|unrecogni[sz]ed|unexpected|extra.(inputs|forbidden)|additional prop"
    r"|not (allowed|permitted|supported)|must not|cannot be",
    re.I,
)
_STANDARD = {"role", "content", "tool_calls", "id", "type", "function"}

_REMEDIES = {
    r"HTTP 40[13]|api.key": "set OPENAI_API_KEY to a key that may use this model",
    r"HTTP 402|quota|credit|balance": "check the account's credit",
    r"HTTP 429": "wait, or lower --parallel",
    r"reasoning.effort": "set --reasoning-effort to a value that the service names, such as none",
    r"temperature": "leave out --temperature",
    r"max\w+tokens": "change --max-tokens",
    r"response.format|json.schema|grammar": "use --mode prompt",
    r"HTTP [45].*tool": "turn on tool calls at the server, or use --mode json",
    r"HTTP 40[45]|not a chat completion": "check --model, and that --base-url ends in /v1",
    r"timed out": "raise --timeout, or lower --parallel",
    r"Connection error": "start the server, or check --base-url",
    r"HTTP 4": "if it asks for a field in the request, give that with --extra-body; if it finds"
    " the prompt too long, give a smaller --window",
}


def too_long(status: int, complaint: str) -> bool:
    """A rate limit speaks of tokens too, but no shorter prompt mends it."""
    rationed = status in (402, 403, 429) or _RATIONED.search(complaint)
    return status == 413 or (not rationed and bool(_TOO_LONG.search(complaint)))


def remedy(failure: str) -> str:
    found = (advice for cause, advice in _REMEDIES.items() if re.search(cause, failure, re.I))
    return next(found, "try again later, or raise --retries")


def mends(complaint: str, request: Message) -> Iterator[Mend]:
    """The changes that a complaint may be asking for. None alters what the model is told."""
    if "max_completion_tokens" in complaint or (
        "max_tokens" in complaint and _UNWANTED.search(complaint)
    ):
        yield _renamed_limit
    if re.search("repetitive|repeated|identical|duplicate", complaint, re.I):
        yield _numbered_repeats
    if re.search(r"system (role|message|prompt)|'system'|developer instr", complaint, re.I):
        yield _without_system_role
    if _UNWANTED.search(complaint):
        answers = [message for message in request["messages"] if message["role"] == "assistant"]
        calls = [call for message in answers for call in message.get("tool_calls", ())]
        fields = {field for part in answers + calls for field in part} - _STANDARD
        for field in sorted(fields & set(re.findall(r"\w+", complaint))):
            yield partial(_without_field, field)
    if "reasoning_content" in complaint and not _UNWANTED.search(complaint):
        yield _with_reasoning
    if re.search(r"\bcontent\b.{0,60}(must|should|cannot|required|expected)", complaint, re.I):
        yield _with_text_content


def _renamed_limit(request: Message) -> Message:
    names = {"max_tokens": "max_completion_tokens"}
    return {names.get(name, name): value for name, value in request.items()}


def _each_answer(request: Message, change: Mend) -> Message:
    messages = [
        change(message) if message["role"] == "assistant" else message
        for message in request["messages"]
    ]
    return request | {"messages": messages}


def _each_call(request: Message, change: Mend) -> Message:
    def in_answer(message: Message) -> Message:
        calls = [change(call) for call in message.get("tool_calls", ())]
        return message | {"tool_calls": calls} if calls else message

    return _each_answer(request, in_answer)


def _without_field(field: str, request: Message) -> Message:
    def without(part: Message) -> Message:
        return {name: value for name, value in part.items() if name != field}

    return _each_call(_each_answer(request, without), without)


def _with_reasoning(request: Message) -> Message:
    """For answers that came without any, or were kept without it."""

    def filled(message: Message) -> Message:
        return message | {"reasoning_content": message.get("reasoning_content") or "(none)"}

    return _each_answer(request, filled)


def _with_text_content(request: Message) -> Message:
    """Some services refuse the null that they themselves sent beside a call."""
    return _each_answer(request, lambda message: message | {"content": message["content"] or ""})


def _numbered_repeats(request: Message) -> Message:
    """Waiting twice is fair play. The tools ignore the added key, should a model copy it."""
    seen: Counter[str] = Counter()

    def numbered(call: Message) -> Message:
        function = call["function"]
        arguments = json.loads(function["arguments"])
        key = json.dumps([function["name"], arguments], sort_keys=True)
        seen[key] += 1
        if seen[key] == 1:
            return call
        marked = json.dumps(arguments | {"repeat": seen[key]})
        return call | {"function": function | {"arguments": marked}}

    return _each_call(request, numbered)


def _without_system_role(request: Message) -> Message:
    first, *rest = request["messages"]
    if first["role"] != "system":
        return request
    opening = {"role": "user", "content": f"{first['content']}\n\n{rest[0]['content']}"}
    return request | {"messages": [opening, *rest[1:]]}
