"""E-Commerce Bench's protocol for outside agents: JSON over HTTP, one episode for each server."""

import json
import secrets
import socket
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from acworld_env.servers.seat import Seat
from acworld_tasks.advice import needing_extra

with needing_extra("serve"):
    import uvicorn
    from fastapi import APIRouter, Depends, FastAPI, Header, HTTPException, Request

MAX_BODY = 1 << 20


class _ToolCall(BaseModel):
    id: str | None = None
    name: str
    arguments: dict[str, Any] | str | None = None


class _Actions(BaseModel):
    tool_calls: list[_ToolCall] = Field(min_length=1)


async def _actions_in(request: Request) -> _Actions:
    """The length is checked before a byte is read."""
    length = request.headers.get("content-length", "")
    if not (length.isdecimal() and int(length) <= MAX_BODY):
        raise HTTPException(400, f"send a Content-Length of at most {MAX_BODY} bytes")
    try:
        actions = _Actions.model_validate_json(await request.body())
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "body"
        raise HTTPException(400, f"{where}: {problem['msg']}") from None
    ids = [call.id for call in actions.tool_calls if call.id]
    if len(set(ids)) < len(ids):
        raise HTTPException(400, "call ids must be unique within a turn")
    return actions


def _termination(seat: Seat) -> dict[str, str | None]:
    reason = detail = None
    if seat.done:
        detail = seat.ending or seat.text.results()[seat.agent].stop_reason
        by_world = "env_completed" if detail == "horizon" else "env_terminated"
        reason = "agent_completed" if seat.ending else by_world
    return {"termination_reason": reason, "termination_detail": detail}


def _result(seat: Seat) -> dict[str, Any]:
    if not seat.done:
        raise HTTPException(409, "the episode is not over; POST /v1/finish ends it")
    result = seat.text.results()[seat.agent]
    return _termination(seat) | {
        "reward_meta": result.model_dump(mode="json"),
        "final_state": {**result.metrics, "digest": seat.text.digest()},
        "turns": seat.turns,
    }


def _routes(seat: Seat) -> APIRouter:
    router = APIRouter(prefix="/v1")

    @router.get("/session")
    def session() -> dict[str, Any]:
        return {
            "messages": [{"role": "user", "content": seat.brief}],
            "tools": seat.tools,
            "allow_parallel_tool_calls": True,
            "max_turns": seat.text.max_turns,
            "config": seat.text.settings | {"run_index": seat.seed},
        }

    @router.post("/actions")
    def act(actions: Annotated[_Actions, Depends(_actions_in)]) -> dict[str, Any]:
        with seat.lock:
            if seat.done:
                raise HTTPException(409, "the episode is over; GET /v1/result")
            replies = seat.act([(call.name, call.arguments) for call in actions.tool_calls])
            if seat.turns == seat.text.max_turns:
                seat.end("max_turns_reached")
            responses = [
                {"tool_call_id": call.id or f"call_{seat.turns}_{place}", "content": reply.text}
                for place, (call, reply) in enumerate(zip(actions.tool_calls, replies, strict=True))
            ]
            progress = {"turn": seat.turns, "done": seat.done}
            return {"tool_responses": responses} | progress | _termination(seat)

    @router.post("/finish")
    def finish() -> dict[str, Any]:
        with seat.lock:
            seat.end("external_runtime_closed")
            return _result(seat)

    @router.get("/result")
    def result() -> dict[str, Any]:
        with seat.lock:
            return _result(seat)

    return router


def http_app(seat: Seat, token: str) -> FastAPI:
    def authorise(authorization: Annotated[str, Header()] = "") -> None:
        if not secrets.compare_digest(authorization.encode(), f"Bearer {token}".encode()):
            raise HTTPException(401, "send Authorization: Bearer <token>")

    app = FastAPI(title="acworld", openapi_url=None)
    app.get("/health")(lambda: {"status": "ok"})
    app.include_router(_routes(seat), dependencies=[Depends(authorise)])
    return app


def serve_http(seat: Seat, host: str, port: int, token: str | None) -> None:
    """Prints one JSON line once it is listening."""
    token = token or secrets.token_urlsafe(24)
    with socket.create_server((host, port)) as listener:
        base_url = f"http://{host}:{listener.getsockname()[1]}"
        print(json.dumps({"status": "ready", "base_url": base_url, "token": token}), flush=True)
        uvicorn.Server(uvicorn.Config(http_app(seat, token), log_level="warning")).run([listener])
