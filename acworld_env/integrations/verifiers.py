"""Training and evaluating with verifiers: `vf-eval acworld-verifiers`."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack
from functools import cached_property
from typing import Any, Literal

from acworld_env.environments import make_text
from acworld_env.integrations.rollouts import Rollout, problems
from acworld_env.llm.referee import NO_CALL, opening
from acworld_env.llm.refusals import too_long
from acworld_env.text.dialect import Reply
from acworld_tasks.advice import needing_extra
from acworld_tasks.registry import find_spec

with needing_extra("verifiers"):
    import openai
    import verifiers.v1 as vf
    from verifiers.v1.dialects.chat import message_to_wire


class CommerceConfig(vf.TasksetConfig):
    env_id: str = "task-all"
    """An id from `acworld list`."""
    options: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies it)
    """The id's options. The model plays every seat that `opponents` leaves free."""
    split: Literal["train", "test"] = "train"
    episodes: int = 1024
    """How many tasks the taskset holds."""


class CommerceData(vf.TaskData):
    env_id: str
    options: dict[str, Any]
    seed: int
    labels: dict[str, str | int]
    tools: list[dict[str, Any]] | None = None
    """One seat's, once an episode has begun."""


class CommerceTask(vf.Task[CommerceData, vf.State, vf.TaskConfig]):
    pass


class CommerceTaskset(vf.Taskset[CommerceTask, CommerceConfig]):
    def load(self) -> Iterator[CommerceTask]:
        config, spec = self.config, find_spec(self.config.env_id)
        for problem in problems(spec.id, config.options, config.split, config.episodes):
            data = CommerceData(
                name=f"{spec.name}/{config.split}/{problem.seed}",
                env_id=spec.id,
                options=config.options | {"split": config.split},
                seed=problem.seed,
                labels=problem.labels,
            )
            yield CommerceTask(data, config.task)


class OneTurnHarness(vf.Harness[vf.HarnessConfig]):
    """Asks the model once, and leaves its calls to the env, which plays all seats' together."""

    APPENDS_SYSTEM_PROMPT = SUPPORTS_RESUME = True
    EXECUTES_CODE = NEEDS_CONTAINER = False

    @cached_property
    def _client(self) -> openai.AsyncOpenAI:
        return openai.AsyncOpenAI(api_key="given with each call", timeout=None)

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: CommerceData,
    ) -> vf.ProgramResult:
        system, conversation = self.resolve_prompt(data)
        messages = [vf.SystemMessage(content=system), *conversation]
        body = {"model": ctx.model, "messages": [*map(message_to_wire, messages)]}
        client = self._client.with_options(base_url=endpoint, api_key=secret)
        try:
            await client.post("/chat/completions", body=body | {"tools": data.tools}, cast_to=str)
        except openai.APIStatusError as error:
            if not too_long(error.status_code, error.response.text):
                raise
            trace.stop("context_full")
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


# The default runtime is a remote sandbox, and nothing here runs in one.
_LOCAL = vf.AgentConfig(runtime=vf.SubprocessConfig())


class SharedWorldConfig(vf.EnvConfig):
    buyer: vf.AgentConfig = _LOCAL
    merchant: vf.AgentConfig = _LOCAL
    trader: vf.AgentConfig = _LOCAL
    """The seat of a task whose side changes with the episode."""


class SharedWorldEnv(vf.Env[SharedWorldConfig]):
    """Each seat has a trace of its own, under the agent that is named after its role."""

    async def run(self, task: CommerceTask, agents: vf.Agents) -> None:
        rollout = Rollout(make_text(task.data.env_id, **task.data.options), task.data.seed)
        async with AsyncExitStack() as stack:
            seats, unsent = {}, {}
            for seat, brief in rollout.briefs.items():
                system, user = (message["content"] for message in opening(brief))
                system = "\n\n".join(filter(None, (task.data.system_prompt, system)))
                own = task.with_data(system_prompt=system, tools=rollout.text.tools(seat))
                agent = getattr(agents, seat.rpartition("_")[0])
                seats[seat] = await stack.enter_async_context(agent.interaction(own))
                unsent[seat] = [vf.UserMessage(content=user)]
            while rollout.text.agents:
                await _turn(rollout, seats, unsent)
            for seat, interaction in seats.items():
                for name, value in rollout.rewards(seat).items():
                    interaction.trace.record_reward(name, value)
                interaction.trace.record_metrics(rollout.measures(seat))
                interaction.trace.info.update(rollout.details(seat))


async def _turn(
    rollout: Rollout, seats: dict[str, vf.Interaction], unsent: dict[str, vf.Messages]
) -> None:
    due, calls = rollout.text.due, {}
    segments = await asyncio.gather(*(seats[seat].turn(unsent[seat]) for seat in due))
    for seat, segment in zip(due, segments, strict=True):
        if segment.terminated:
            rollout.stop(seat, seats[seat].trace.stop_condition or "error")
        else:
            calls[seat] = segment.messages[-1].tool_calls or []
    turns = {seat: [(call.name, call.arguments) for call in made] for seat, made in calls.items()}
    for seat, replies in rollout.play(turns).items():
        unsent[seat] = _results(calls[seat], replies)


def _results(calls: Sequence[vf.ToolCall], replies: Sequence[Reply]) -> vf.Messages:
    return [
        vf.ToolMessage(tool_call_id=call.id, name=call.name, content=reply.text)
        for call, reply in zip(calls, replies, strict=True)
    ] or [vf.UserMessage(content=f"error: {NO_CALL}")]
