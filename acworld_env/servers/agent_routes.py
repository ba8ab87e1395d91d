"""E-Commerce Bench's protocol for outside agents. A token stands for one seat."""

import asyncio
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, Field

from acworld_env.servers.http import (
    FastAPI,
    HTTPException,
    Request,
    Response,
    ToolCall,
    body_of,
    json_reply,
    new_app,
    require_token,
)
from acworld_env.servers.session import OutOfTurnError, Session, Turn

Seat = tuple[Session, str]

_COMPLETIONS = {"horizon": "max_days_reached", "finished": "env_completed"}
"""The stop reasons that the protocol counts as a completed episode, under its names."""


class _Actions(BaseModel):
    tool_calls: list[ToolCall] = Field(min_length=1)
    content: str | None = None
    reasoning_content: str | None = None


def descriptor(session: Session, agent: str) -> dict[str, Any]:
    """All that an agent needs to begin, and nothing from which a hidden fact follows."""
    with session.lock:
        return {
            "messages": [
                {"role": "system", "content": session.brief(agent)},
                {"role": "user", "content": "Act on your brief, by calling the tools."},
            ],
            "tools": session.text.tools(agent),
            "allow_parallel_tool_calls": True,
            "max_turns": session.text.max_turns,
            "config": session.text.settings | {"run_index": 0},
        }


def _termination(stop_reason: str | None) -> dict[str, str | None]:
    if stop_reason in _COMPLETIONS:
        reason, detail = "env_completed", _COMPLETIONS[stop_reason]
        return {"termination_reason": reason, "termination_detail": detail}
    return {
        "termination_reason": stop_reason and "env_terminated",
        "termination_detail": stop_reason,
    }


def _result(session: Session, agent: str) -> dict[str, Any]:
    with session.lock:
        text, stop_reason = session.text, session.stop_reason(agent)
        if stop_reason is None:
            raise OutOfTurnError("the episode is not over; POST /v1/finish ends it")
        result = text.results()[agent]
        # `lost` may quote the command of another seat.
        hidden = {"seed", "lost"} if len(text.possible_agents) > 1 else {"seed"}
        assets, capital = result.metrics.get("final_assets"), text.settings.get("initial_balance")
        score = assets / capital if assets is not None and capital else result.score
        return _termination(stop_reason) | {
            "reward_meta": result.model_dump(mode="json", exclude=hidden) | {"final_score": score},
            "final_state": result.score if assets is None else assets,
            "turns": session.turns[agent],
            "digest": None if text.agents else text.digest(),
        }


def add_agent_routes(app: FastAPI, seat_of: Callable[[Request], Seat]) -> None:
    @app.get("/v1/session")
    def describe(request: Request) -> Response:
        return json_reply(descriptor(*seat_of(request)))

    @app.post("/v1/actions")
    async def act(request: Request) -> Response:
        session, agent = seat_of(request)
        actions = await body_of(request, _Actions)
        ids = [call.id for call in actions.tool_calls if call.id]
        if len(set(ids)) < len(ids):
            raise HTTPException(400, "call ids must be unique within a turn")
        calls = [(call.name, call.arguments) for call in actions.tool_calls]
        turn = Turn(calls, actions.model_dump(exclude={"tool_calls"}, exclude_none=True))
        outcome = await asyncio.wrap_future(await asyncio.to_thread(session.submit, agent, turn))
        responses = [
            {"tool_call_id": call.id or f"call_{outcome.turn}_{place}", "content": reply.text}
            for place, (call, reply) in enumerate(
                zip(actions.tool_calls, outcome.replies, strict=True)
            )
        ]
        progress = {"turn": outcome.turn, "done": outcome.stop_reason is not None}
        ending = _termination(outcome.stop_reason)
        return json_reply({"tool_responses": responses} | progress | ending)

    @app.post("/v1/finish")
    def finish(request: Request) -> Response:
        session, agent = seat_of(request)
        session.end(agent, "external_runtime_closed")
        return json_reply(_result(session, agent))

    @app.get("/v1/result")
    def result(request: Request) -> Response:
        return json_reply(_result(*seat_of(request)))


def agent_app(session: Session, agent: str, token: str) -> FastAPI:
    """A server for one seat."""

    def seat_of(request: Request) -> Seat:
        require_token(request, token)
        return session, agent

    app = new_app()
    add_agent_routes(app, seat_of)
    return app
