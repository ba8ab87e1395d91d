"""Training with TRL: `GRPOTrainer(model, **grpo_arguments("task-negotiation"))`."""

import inspect
import json
import os
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal

from acworld_env.core.seating import seat_one
from acworld_env.environments import make_text
from acworld_env.integrations.rollouts import REWARD_NAMES, Rollout, problems
from acworld_env.llm.referee import opening
from acworld_env.text.env import TextEnv
from acworld_tasks.advice import needing_extra

with needing_extra("trl"):
    from datasets import Dataset
    from transformers.utils import get_json_schema
    from trl import GRPOConfig

Schema = Mapping[str, Any]

MAX_COMPLETION_LENGTH = 16_384
"""TRL counts all of a rollout's turns and tool results. Its default, 512, fits hardly one turn."""

_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "object": dict}


class Environment:
    """TRL offers each public method of a class as a tool, so every list of tools has a subclass."""

    _env_id: ClassVar[str]
    _options: ClassVar[Mapping[str, Any]]
    rollout: Rollout
    """The episode since the last `reset`, for reward functions of your own."""
    agent: str

    def __init__(self) -> None:
        self._texts: dict[str, TextEnv] = {}

    def reset(self, seed: int, split: str, **_: Any) -> None:
        """Takes a row of the dataset, whose prompt already holds the brief."""
        if split not in self._texts:
            self._texts[split] = make_text(self._env_id, split=split, **self._options)
        # TRL counts the turns, and a turn here is only one of their calls.
        self.rollout = Rollout(self._texts[split], seed, max_turns=sys.maxsize)
        (self.agent,) = self.rollout.briefs


def grpo_arguments(
    env_id: str,
    *,
    train: int = 1024,
    test: int = 128,
    seat: str | None = None,
    config: Mapping[str, Any] | None = None,
    **options: Any,
) -> dict[str, Any]:
    """All that `GRPOTrainer` takes but the model: datasets, environments, rewards and `args`.

    `train` and `test` count episodes, `config` goes to `GRPOConfig`, and `options` are the id's.
    The model plays one seat, and the reference any other that `opponents` leaves free.
    """
    options = seat_one(env_id, seat, options)
    names: dict[str, str] = {}

    def dataset(split: str, count: int) -> Dataset:
        rows = []
        for problem in problems(env_id, options, split, count):
            ((agent, brief),) = problem.briefs.items()
            name = names.setdefault(json.dumps(problem.tools[agent]), f"tools_{len(names)}")
            row = {"prompt": opening(brief), "environment": name}
            rows.append(row | {"seed": problem.seed, "split": split, **problem.labels})
        return Dataset.from_list(rows)

    datasets = {"train_dataset": dataset("train", train), "eval_dataset": dataset("test", test)}
    world = {"_env_id": env_id, "_options": options}
    classes = {
        name: type(name, (Environment,), world | _methods(json.loads(tools)))
        for tools, name in names.items()
    }
    limits = {
        "max_completion_length": MAX_COMPLETION_LENGTH,
        "max_tool_calling_iterations": make_text(env_id, **options).max_turns,
    }
    return {
        "args": GRPOConfig(**{**limits, **(config or {})}),
        "environment_factory": classes,
        "reward_funcs": [*map(_reward_function, REWARD_NAMES)],
        **datasets,
    }


def sft_dataset(path: str | os.PathLike[str]) -> Dataset:
    """A file of `acworld transcripts` for `SFTTrainer`, with the tools as GRPO will show them."""
    rows = []
    for number, line in enumerate(Path(path).read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            episode = json.loads(line)
            for message in episode["messages"]:
                for call in message.get("tool_calls", ()):
                    call["function"]["arguments"] = json.loads(call["function"]["arguments"])
            tools = [*map(get_json_schema, _methods(episode["tools"]).values())]
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ValueError(f"line {number} of {path} is not from `acworld transcripts`") from None
        rows.append({"messages": episode["messages"], "tools": json.dumps(tools)})
    if not rows:
        raise ValueError(f"{path} is empty; write it with `acworld transcripts`")
    return Dataset.from_list(rows, on_mixed_types="use_json")


def _reward_function(name: str) -> Callable[..., list[float]]:
    def reward(
        environments: Sequence[Environment], log_metric: Callable[[str, float], None], **_: Any
    ) -> list[float]:
        for each in environments:
            each.rollout.settle()
        if name == REWARD_NAMES[0]:
            _log(environments, log_metric)
        return [each.rollout.rewards(each.agent)[name] for each in environments]

    reward.__name__ = name
    return reward


def _log(environments: Sequence[Environment], log_metric: Callable[[str, float], None]) -> None:
    measures = [each.rollout.measures(each.agent) for each in environments]
    for name in ("score", "success"):
        log_metric(name, sum(each[name] for each in measures) / len(measures))
    unfinished = sum(bool(each.rollout.stop_reasons) for each in environments)
    log_metric("unfinished", unfinished / len(environments))
    if not any(each["turns"] for each in measures):
        warnings.warn(
            "no rollout of a batch called a tool, so none can be told from another; check the chat"
            " template, or first imitate the output of `acworld transcripts`",
            stacklevel=1,
        )


def _methods(tools: Sequence[Schema]) -> dict[str, Any]:
    """In the order in which TRL lists them."""
    functions = sorted((tool["function"] for tool in tools), key=lambda each: each["name"])
    return {function["name"]: _method(function) for function in functions}


def _method(tool: Schema) -> Callable[..., str]:
    """TRL rebuilds a tool's schema from type hints and a docstring, but passes any arguments."""

    def method(self: Environment, /, **arguments: Any) -> str:
        return self.rollout.play({self.agent: [(tool["name"], arguments)]})[self.agent][0].text

    fields, required = tool["parameters"]["properties"], tool["parameters"].get("required", ())
    parameter = inspect.Parameter
    method.__name__ = tool["name"]
    method.__annotations__ = hints = {name: _hint(field) for name, field in fields.items()}
    keywords = [
        parameter(name, parameter.KEYWORD_ONLY, annotation=hint).replace(
            default=parameter.empty if name in required else None
        )
        for name, hint in hints.items()
    ]
    receiver = parameter("self", parameter.POSITIONAL_ONLY)
    vars(method)["__signature__"] = inspect.Signature([receiver, *keywords])
    lines = "".join(f"\n    {name}: {_meaning(name, field)}" for name, field in fields.items())
    method.__doc__ = tool["description"] + (f"\n\nArgs:{lines}" if lines else "")
    return method


def _hint(field: Schema) -> Any:
    if "enum" in field:
        return Literal[tuple(field["enum"])]
    if field["type"] == "array":
        return list[_hint(field["items"])]  # type: ignore[misc]
    return _TYPES[field["type"]]


def _meaning(name: str, field: Schema) -> str:
    """With what a type hint cannot say: the default, and the keys of a list's objects."""
    sentences = [field.get("description", "")]
    if keys := field.get("items", {}).get("properties"):
        listed = ", ".join(f"{key} ({kind['type']})" for key, kind in keys.items())
        sentences.append(f"Each has {listed}.")
    if field.get("default"):
        sentences.append(f"By default {field['default']}.")
    return " ".join(" ".join(sentences).split()) or name.replace("_", " ")
