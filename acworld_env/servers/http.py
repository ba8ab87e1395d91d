"""What the HTTP servers share: bodies, tokens, errors and the listener."""

import json
import secrets
import socket
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from pydantic import BaseModel, Field, ValidationError

from acworld_env.servers.session import OutOfTurnError
from acworld_tasks.advice import needing_extra

with needing_extra("serve"):
    import uvicorn
    from fastapi import FastAPI, Request, Response
    from starlette.exceptions import HTTPException

__all__ = ["FastAPI", "HTTPException", "Request", "Response"]

MAX_BODY = 1 << 20

Body = TypeVar("Body", bound=BaseModel)


class ToolCall(BaseModel):
    id: str | None = None
    name: str = Field(min_length=1)
    arguments: dict[str, Any] | str | None = None


def json_reply(content: object, status: int = 200) -> Response:
    return Response(json.dumps(content), status, {"Cache-Control": "no-store"}, "application/json")


async def body_of(request: Request, kind: type[Body]) -> Body:
    """The length is checked before a byte is read."""
    length = request.headers.get("content-length", "")
    if not (length.isdecimal() and int(length) <= MAX_BODY):
        raise HTTPException(400, f"send a Content-Length of at most {MAX_BODY} bytes")
    try:
        return kind.model_validate_json(await request.body())
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "body"
        raise HTTPException(400, f"{where}: {problem['msg']}") from None


def token_of(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else ""


def require_token(request: Request, token: str) -> None:
    if not secrets.compare_digest(token_of(request).encode(), token.encode()):
        raise HTTPException(401, "send Authorization: Bearer <token>")


def report_as(status: int) -> Callable[[Request, Exception], Awaitable[Response]]:
    async def report(request: Request, error: Exception) -> Response:
        return json_reply({"error": str(error)}, status)

    return report


def new_app(**settings: Any) -> FastAPI:
    """It has `/health`, and every error's body is `{"error": message}`."""
    app = FastAPI(title="acworld", openapi_url=None, **settings)
    app.add_exception_handler(OutOfTurnError, report_as(409))

    @app.exception_handler(HTTPException)
    async def refuse(request: Request, error: HTTPException) -> Response:
        return json_reply({"error": error.detail}, error.status_code)

    @app.exception_handler(Exception)
    async def fail(request: Request, error: Exception) -> Response:
        return json_reply({"error": "the server failed; its log has the cause"}, 500)

    @app.get("/health")
    async def health() -> Response:
        return json_reply({"status": "ok"})

    return app


def serve_http(make_app: Callable[[str], FastAPI], host: str, port: int, token: str | None) -> None:
    """Prints one JSON line once it is listening."""
    token = token or secrets.token_urlsafe(24)
    config = uvicorn.Config(make_app(token), log_level="warning", timeout_graceful_shutdown=2)
    with socket.create_server((host, port), backlog=config.backlog) as listener:
        # Connections inherit this. Without it, each reply's body waits 40 ms behind its header.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        base_url = f"http://{host}:{listener.getsockname()[1]}"
        print(json.dumps({"status": "ready", "base_url": base_url, "token": token}), flush=True)
        uvicorn.Server(config).run([listener])
