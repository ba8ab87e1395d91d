"""A policy's episodes as chats with tool calls, for a model to imitate."""

import json
from collections.abc import Iterator
from typing import Any

from acworld_env.environments import make
from acworld_env.evaluation.playing import Fixture
from acworld_env.llm.answers import Message
from acworld_env.llm.referee import opening
from acworld_env.policies import policy
from acworld_env.scenarios import parts_of
from acworld_env.text.env import TextEnv
from acworld_tasks.options import Player

_FAREWELL = {"role": "assistant", "content": "Done."}
"""TRL ends a rollout only at an answer without a call."""


def chats(fixture: Fixture, player: Player) -> Iterator[dict[str, Any]]:
    """One for each seat, in the form of OpenAI's fine-tuning files."""
    env = make(fixture.env_id, **fixture.options)
    dialect = parts_of(env.scenario).dialect(env, None)
    text = TextEnv(env, dialect)
    briefs = text.reset(fixture.seed, fixture.reset_options)
    acts = {agent: policy(player, env, agent, fixture.seed) for agent in briefs}
    messages: dict[str, list[Message]] = {agent: [*opening(briefs[agent])] for agent in briefs}
    while text.agents:
        chosen = dialect.calls_of(acts)
        calls = {agent: [chosen[agent]] for agent in text.due}
        for agent, (reply,) in text.step(calls).items():
            (name, arguments), call_id = chosen[agent], f"call{len(messages[agent]) // 2:05}"
            function = {"name": name, "arguments": json.dumps(arguments)}
            call = {"id": call_id, "type": "function", "function": function}
            messages[agent] += [
                {"role": "assistant", "content": "", "tool_calls": [call]},
                {"role": "tool", "tool_call_id": call_id, "content": reply.text},
            ]
    for agent, result in text.results().items():
        about = result.model_dump(include={"env_id", "split", "seed", "score"}) | result.labels
        chat = {"messages": [*messages[agent], _FAREWELL], "tools": text.tools(agent)}
        yield chat | {"agent": agent, **about}
