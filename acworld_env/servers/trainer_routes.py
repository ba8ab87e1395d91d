"""The routes by which a trainer creates, steps, forks and closes sessions."""

import asyncio
import tempfile
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, StrictInt, model_validator

from acworld_env.servers.agent_routes import Seat, add_agent_routes, descriptor
from acworld_env.servers.client_options import session_options
from acworld_env.servers.http import (
    FastAPI,
    HTTPException,
    Request,
    Response,
    ToolCall,
    body_of,
    json_reply,
    new_app,
    report_as,
    require_token,
    token_of,
)
from acworld_env.servers.pool import FullError, MissingError, Pool
from acworld_env.servers.session import OutOfTurnError, Session, Turn, secret_seed
from acworld_tasks.advice import suggestion
from acworld_tasks.registry import find_spec

_SWEEP_SECONDS = 1


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Opening(_Body):
    id: str | None = Field(None, max_length=200)
    options: dict[str, Any] = Field(default_factory=dict)
    seats: list[str] | None = Field(None, min_length=1)
    snapshot: str | None = None
    seed: StrictInt | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.id is None) == (self.snapshot is None):
            raise ValueError("give either an id or a snapshot")
        if self.snapshot is not None and (self.options or self.seats):
            raise ValueError("a snapshot keeps its own options and seats")
        return self


class _Step(_Body):
    calls: dict[str, list[ToolCall]]


class _Retirement(_Body):
    agent: str


def _progress(session: Session) -> dict[str, Any]:
    text = session.text
    return {"agents": text.agents, "due": text.due, "done": not text.agents}


def _standing(session: Session) -> dict[str, Any]:
    with session.lock:
        text = session.text
        results = {agent: row.model_dump(mode="json") for agent, row in text.results().items()}
        turns = {agent: session.turns[agent] for agent in results}
        figures = {"turns": turns, "returns": text.returns, "results": results}
        return _progress(session) | figures | {"digest": text.digest()}


def _open(pool: Pool, opening: _Opening, defaults: Mapping[str, Any]) -> dict[str, Any]:
    def make() -> Session:
        if opening.id is None:
            return Session.fork(pool.snapshots.get(opening.snapshot or ""), opening.seed)
        spec = find_spec(opening.id)
        session = Session(spec.id, session_options(spec, opening.options, opening.seats, defaults))
        session.start(secret_seed() if opening.seed is None else opening.seed)
        return session

    try:
        key, hosted = pool.open(make)
    except (ValueError, OSError) as error:
        raise HTTPException(400, str(error)) from None
    seats = {
        agent: {"token": token} | descriptor(hosted.session, agent)
        for agent, token in hosted.tokens.items()
    }
    return {"session": key, "seats": seats} | _progress(hosted.session)


def _require_seats(session: Session, *agents: str) -> None:
    seats = session.text.possible_agents
    for agent in agents:
        if agent not in seats:
            raise HTTPException(400, f"no seat {agent[:60]!r}; {suggestion(agent[:60], seats)}")


def _step(session: Session, step: _Step) -> dict[str, Any]:
    _require_seats(session, *step.calls)
    turns = {
        agent: Turn([(call.name, call.arguments) for call in calls])
        for agent, calls in step.calls.items()
    }
    with session.lock:
        if not session.text.agents:
            raise OutOfTurnError("the episode is over")
        replies = {agent: [*map(asdict, heard)] for agent, heard in session.step(turns).items()}
        return {"replies": replies} | _progress(session)


def _retire(session: Session, agent: str) -> dict[str, Any]:
    _require_seats(session, agent)
    with session.lock:
        return {"reward": session.end(agent, "retired")} | _progress(session)


def _episode_file(session: Session) -> bytes:
    with session.lock, tempfile.TemporaryDirectory() as folder:
        session.text.save(path := Path(folder, "episode.acw"), session.transcripts)
        return path.read_bytes()


def _add_trainer_routes(app: FastAPI, pool: Pool, defaults: Mapping[str, Any], token: str) -> None:
    one_opening = asyncio.Lock()  # a queue of openings must not take all the threads from steps

    def session_of(request: Request, key: str) -> Session:
        require_token(request, token)
        return pool.sessions.get(key).session

    @app.post("/v1/sessions")
    async def create(request: Request) -> Response:
        require_token(request, token)
        opening = await body_of(request, _Opening)
        async with one_opening:
            return json_reply(await asyncio.to_thread(_open, pool, opening, defaults), 201)

    @app.post("/v1/sessions/{key}/step")
    async def step(request: Request, key: str) -> Response:
        session, calls = session_of(request, key), await body_of(request, _Step)
        return json_reply(await asyncio.to_thread(_step, session, calls))

    @app.post("/v1/sessions/{key}/retire")
    async def retire(request: Request, key: str) -> Response:
        session, retirement = session_of(request, key), await body_of(request, _Retirement)
        return json_reply(await asyncio.to_thread(_retire, session, retirement.agent))

    @app.get("/v1/sessions/{key}")
    def standing(request: Request, key: str) -> Response:
        return json_reply(_standing(session_of(request, key)))

    @app.get("/v1/sessions/{key}/episode")
    def episode(request: Request, key: str) -> Response:
        return Response(_episode_file(session_of(request, key)), media_type="application/zip")

    @app.delete("/v1/sessions/{key}")
    def close(request: Request, key: str) -> Response:
        require_token(request, token)
        return json_reply(_standing(pool.close(key)))

    @app.post("/v1/sessions/{key}/snapshots")
    def snapshot(request: Request, key: str) -> Response:
        session = session_of(request, key)
        return json_reply({"snapshot": pool.snapshots.add(session.snapshot)[0]}, 201)

    @app.delete("/v1/snapshots/{key}")
    def forget(request: Request, key: str) -> Response:
        require_token(request, token)
        pool.snapshots.pop(key)
        return json_reply({})


def trainer_app(pool: Pool, defaults: Mapping[str, Any], token: str) -> FastAPI:
    """`token` opens the trainer's routes. Each seat's own token opens an agent's."""

    async def sweep() -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            await asyncio.to_thread(pool.close_idle)

    @asynccontextmanager
    async def sweeping(app: FastAPI) -> AsyncIterator[None]:
        task = asyncio.create_task(sweep())
        yield
        task.cancel()

    def seat_of(request: Request) -> Seat:
        try:
            return pool.seat(token_of(request))
        except MissingError as error:
            raise HTTPException(401, str(error)) from None

    app = new_app(lifespan=sweeping)
    app.add_exception_handler(MissingError, report_as(404))
    app.add_exception_handler(FullError, report_as(429))
    _add_trainer_routes(app, pool, defaults, token)
    add_agent_routes(app, seat_of)
    return app
