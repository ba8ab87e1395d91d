"""Asking a model for its next turn."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import AnyHttpUrl, ValidationError

from acworld_env.llm.answers import Answer, ToolCall
from acworld_tasks.advice import needing_extra

with needing_extra("llm"):
    import openai

KEY_VARIABLE = "OPENAI_API_KEY"


class ServiceError(Exception):
    """The service gave no answer, even when asked again."""


class Service:
    """The client itself waits and retries after a 429, a 5xx or a time-out."""

    def __init__(self, base_url: str, timeout: float, retries: int) -> None:
        try:
            AnyHttpUrl(base_url)
        except ValidationError:
            example = "http://127.0.0.1:8080/v1"
            raise ValueError(f"--base-url takes a URL like {example}, not {base_url!r}") from None
        self._key = os.environ.get(KEY_VARIABLE) or "no-key-needed"
        self._client = openai.OpenAI(
            base_url=base_url, api_key=self._key, timeout=timeout, max_retries=retries
        )

    def ask(
        self, model: str, messages: Sequence[Mapping[str, Any]], request: Mapping[str, Any]
    ) -> Answer:
        create: Any = self._client.chat.completions.create
        try:
            return _answer(create(model=model, messages=messages, **request))
        except openai.OpenAIError as error:
            cause = " ".join(str(error).replace(self._key, "[key]").split())
            raise ServiceError(f"{type(error).__name__}: {cause[:300]}") from None
        except (AttributeError, IndexError, TypeError, ValueError):
            raise ServiceError("the service did not send a chat completion") from None


def _text(value: str | None) -> str:
    """Half a surrogate pair is valid in JSON, but could not be sent back as UTF-8."""
    return (value or "").encode(errors="replace").decode()


def _answer(completion: Any) -> Answer:
    choice, usage = completion.choices[0], completion.usage
    calls = [
        ToolCall(
            id=_text(call.id) or f"call_{place}",
            name=_text(call.function.name),
            arguments=_text(call.function.arguments),
        )
        for place, call in enumerate(choice.message.tool_calls or ())
    ]
    return Answer(
        content=_text(choice.message.content),
        calls=calls,
        cut_off=choice.finish_reason == "length",
        prompt_tokens=(usage and usage.prompt_tokens) or 0,
        completion_tokens=(usage and usage.completion_tokens) or 0,
    )
