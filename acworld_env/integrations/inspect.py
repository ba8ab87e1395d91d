"""Evaluating with Inspect: `inspect eval acworld_env/acworld -T env_id=task-all`."""

from collections.abc import Mapping
from typing import Any

from acworld_env.core.seating import seat_one
from acworld_env.environments import make_text
from acworld_env.integrations.rollouts import Problem, Rollout, problems
from acworld_env.llm.referee import NO_CALL, opening
from acworld_tasks.advice import needing_extra
from acworld_tasks.registry import find_spec

with needing_extra("inspect"):
    from inspect_ai import Task, task
    from inspect_ai.dataset import MemoryDataset, Sample
    from inspect_ai.model import ChatMessageSystem, ChatMessageTool, ChatMessageUser, get_model
    from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
    from inspect_ai.solver import Generate, Solver, TaskState, solver
    from inspect_ai.tool import ToolInfo

_BROKEN_JSON = "{"
"""Inspect keeps no arguments that it could not parse, and the model should hear that."""


@task
def acworld(
    env_id: str,
    split: str = "test",
    episodes: int = 20,
    seat: str | None = None,
    max_turns: int | None = None,
    options: Mapping[str, Any] | None = None,
) -> Task:
    """Any id, with its `options`. The model plays one seat, and the reference any other free one.

    Every epoch of a sample meets the same world.
    """
    seated, spec = seat_one(env_id, seat, options or {}), find_spec(env_id)
    samples = [*map(_sample, problems(env_id, seated, split, episodes))]
    return Task(
        dataset=MemoryDataset(samples, name=f"{spec.id}/{split}"),
        solver=play(spec.id, seated | {"split": split}, max_turns),
        scorer=outcome(),
        display_name=spec.name,
        version=spec.version,
    )


def _sample(problem: Problem) -> Sample:
    (brief,) = problem.briefs.values()
    system, user = (message["content"] for message in opening(brief))
    # Twins, the tasks of seeds 2k and 2k + 1, are not independent.
    draw = problem.seed // 2 if "capability" in problem.labels else problem.seed
    return Sample(
        input=[ChatMessageSystem(content=system), ChatMessageUser(content=user)],
        id=problem.seed,
        metadata={"seed": problem.seed, "draw": draw, **problem.labels},
    )


@solver
def play(env_id: str, options: dict[str, Any], max_turns: int | None) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        rollout = Rollout(make_text(env_id, **options), state.metadata["seed"], max_turns)
        (agent,) = rollout.briefs
        try:
            while rollout.text.agents:
                await _turn(state, rollout, agent)
        finally:  # Inspect's limits raise, and the episode is then scored as it stands
            rollout.settle()
            figures = rollout.measures(agent) | {"return": rollout.text.returns[agent]}
            state.store.set("figures", figures | rollout.rewards(agent))
            state.store.set("details", rollout.details(agent))
        return state

    return solve


async def _turn(state: TaskState, rollout: Rollout, agent: str) -> None:
    tools = [ToolInfo(**tool["function"]) for tool in rollout.text.tools(agent)]
    state.output = await get_model().generate(state.messages, tools)
    if state.output.stop_reason == "model_length":
        rollout.stop(agent, "context_full")
        return
    calls = state.output.message.tool_calls or []
    turn = [(call.function, _BROKEN_JSON if call.parse_error else call.arguments) for call in calls]
    replies = rollout.play({agent: turn})[agent]
    state.messages.append(state.output.message)
    for call, reply in zip(calls, replies, strict=True):
        result = ChatMessageTool(content=reply.text, tool_call_id=call.id, function=call.function)
        state.messages.append(result)
    if not calls:
        state.messages.append(ChatMessageUser(content=f"error: {NO_CALL}"))


@scorer(metrics={"*": [mean(), stderr(cluster="draw")]})
def outcome() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        details = state.store.get("details")
        lost = [name for name, rate in details["predicates"].items() if rate < 1]
        explanation = f"Not passed in full: {', '.join(lost)}." if lost else "All passed."
        return Score(value=state.store.get("figures"), explanation=explanation, metadata=details)

    return score
