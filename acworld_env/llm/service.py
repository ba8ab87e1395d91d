"""Asking a model for its next turn."""

import json
import os
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

from pydantic import AnyHttpUrl, ValidationError

from acworld_env.llm import refusals
from acworld_env.llm.answers import Answer, Message
from acworld_env.llm.completions import NoAnswerError, read_completion
from acworld_env.llm.errors import PromptCutError, ServiceError, TooLongError
from acworld_tasks.advice import needing_extra

with needing_extra("llm"):
    import openai

KEY_VARIABLE = "OPENAI_API_KEY"

_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 8.0
_CONTEXT_UNIT = 1024
"""Servers' contexts are multiples of this many tokens."""


def _unescaped(body: str) -> str:
    """JSON may write "<=" and other scripts as escapes, which no pattern or person reads."""
    try:
        return json.dumps(json.loads(body), ensure_ascii=False)
    except (ValueError, RecursionError):
        return body


class Service:
    """The client waits and retries after a 429, a 5xx or a time-out, and we do after a bad 200."""

    def __init__(self, base_url: str, timeout: float, retries: int) -> None:
        try:
            url = AnyHttpUrl(base_url)
        except ValidationError:
            example = "http://127.0.0.1:8080/v1"
            raise ValueError(f"--base-url takes a URL like {example}, not {base_url!r}") from None
        self.address = f"{url.scheme}://{url.host}:{url.port}{(url.path or '').rstrip('/')}"
        """Without a password or a query, so that it may be written down."""
        self._key, self._retries = os.environ.get(KEY_VARIABLE) or "no-key-needed", retries
        self._client = openai.OpenAI(
            base_url=base_url, api_key=self._key, timeout=timeout, max_retries=retries
        )
        self._mends: dict[str, list[refusals.Mend]] = defaultdict(list)
        """What each model's service has turned out to need."""

    def ask(
        self, model: str, messages: Sequence[Message], fields: Mapping[str, Any], least_tokens: int
    ) -> Answer:
        """`least_tokens` is a lower bound on the prompt's size, to tell whether it was cut."""
        request = {"model": model, "messages": list(messages), **fields}
        answer = self._complete(request)
        counted = answer.prompt_tokens
        suspect = counted < least_tokens or counted % _CONTEXT_UNIT == 0
        if suspect and counted >= _CONTEXT_UNIT and self._cuts(request, max(counted, least_tokens)):
            raise PromptCutError(counted)
        return answer

    def _cuts(self, request: Message, tokens: int) -> bool:
        """Counts also fall when a gateway changes provider, so see if a longer prompt counts more.

        The padding comes first, where no cache hides it.
        """
        first, *rest = request["messages"]
        padding = tokens // 4
        padded = first | {"content": f"{'the ' * padding}\n{first['content']}"}
        limit = "max_completion_tokens" if "max_completion_tokens" in request else "max_tokens"
        try:
            answer = self._complete(request | {"messages": [padded, *rest], limit: 16})
        except TooLongError:
            return False
        return answer.prompt_tokens < tokens + padding // 2

    def _complete(self, request: Message) -> Answer:
        known, failures = self._mends[request["model"]], 0
        request = reduce(lambda mended, mend: mend(mended), known, request)
        sent = []
        while True:
            try:
                response = self._client.post("/chat/completions", body=request, cast_to=str)
                return read_completion(response)
            except openai.APIStatusError as error:
                status, complaint = error.status_code, _unescaped(error.response.text)
            except NoAnswerError as error:
                status, complaint = 200, str(error)
            except openai.OpenAIError as error:
                raise ServiceError(self._explained(str(error))) from None
            failure = f"HTTP {status}: {complaint}"
            if refusals.too_long(status, complaint):
                raise TooLongError(self._brief(failure))
            sent.append(request)
            asked_for = refusals.mends(complaint, request)
            if mend := next((mend for mend in asked_for if mend(request) not in sent), None):
                known.append(mend)
                request = mend(request)
            elif (status == 200 or "tool_use_failed" in complaint) and failures < self._retries:
                time.sleep(min(_FIRST_PAUSE * 2**failures, _LONGEST_PAUSE))
                failures += 1
            else:
                raise ServiceError(self._explained(failure))

    def _brief(self, failure: str) -> str:
        words = " ".join(failure.replace(self._key, "[key]").split())[:400]
        return "".join(filter(str.isprintable, words))

    def _explained(self, failure: str) -> str:
        return f"{self._brief(failure)} Remedy: {refusals.remedy(failure)}."
