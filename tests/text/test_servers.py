"""MCP and HTTP, each through a real process and a real client."""

import asyncio
import json
import subprocess
import sys

import httpx
import mcp
import pytest
from fastapi.testclient import TestClient

import acworld_env as acw
from acworld_env.servers.http import http_app
from acworld_env.servers.seat import Seat
from tests.playing import variables
from tests.text.test_trade_text import reference_calls

TASK, SEED = "task-discovery", 3
WAIT = {"name": "wait", "arguments": {}}


def command(name, env_id, *options):
    return [sys.executable, "-m", "acworld_env", name, env_id, *map(str, options)]


def through_mcp(env_id, calls, path, *options):
    async def play():
        program, *arguments = command("mcp", env_id, "--save", path, *options)
        server = mcp.StdioServerParameters(command=program, args=arguments, env=variables())
        async with mcp.Client(server) as client:
            listed = {tool.name for tool in (await client.list_tools()).tools}
            assert listed >= {"read_brief", *(name for name, _ in calls)}
            assert "mandate" in (await client.call_tool("read_brief", {})).content[0].text.lower()
            assert (await client.call_tool("no_such_tool", {})).is_error
            for name, arguments in calls:
                await client.call_tool(name, arguments)

    asyncio.run(play())
    return acw.replay(path).digest()


def through_http(env_id, calls, *options):
    started = command("serve", env_id, "--port", 0, *options)
    with subprocess.Popen(started, env=variables(), stdout=subprocess.PIPE) as process:
        try:
            hello = json.loads(process.stdout.readline())
            assert hello["base_url"].startswith("http://127.0.0.1:")
            headers = {"Authorization": f"Bearer {hello['token']}"}
            with httpx.Client(
                base_url=hello["base_url"], headers=headers, trust_env=False, timeout=60
            ) as client:
                for name, arguments in calls:
                    body = {"tool_calls": [{"name": name, "arguments": json.dumps(arguments)}]}
                    client.post("/v1/actions", json=body).raise_for_status()
                return client.get("/v1/result").json()["final_state"]["digest"]
        finally:
            process.terminate()


def test_a_task_has_one_digest_through_mcp_http_and_the_engine(tmp_path):
    calls, digest = reference_calls(TASK, SEED)
    assert through_mcp(TASK, calls, tmp_path / "run.acw", "--seed", SEED) == digest
    assert through_http(TASK, calls, "--seed", SEED) == digest


@pytest.fixture
def client():
    app = http_app(Seat(TASK, {}), "secret")
    return TestClient(app, headers={"Authorization": "Bearer secret"})


def test_only_health_is_open_without_the_token(client):
    wrong = {"Authorization": "Bearer guess"}
    assert client.get("/health", headers=wrong).status_code == 200
    assert client.get("/v1/session", headers=wrong).status_code == 401
    assert client.post("/v1/actions", json={}, headers=wrong).status_code == 401
    assert client.post("/v1/finish", headers=wrong).status_code == 401
    assert client.get("/v1/other").status_code == 404


@pytest.mark.parametrize(
    "body",
    [
        "{",
        "[]",
        json.dumps({"tool_calls": []}),
        json.dumps({"tool_calls": [{"arguments": {}}]}),
        json.dumps({"tool_calls": [WAIT | {"id": "a"}, WAIT | {"id": "a"}]}),
        json.dumps({"tool_calls": [WAIT], "content": "x" * 2**20}),
    ],
    ids=["broken", "list", "empty", "nameless", "repeated id", "huge"],
)
def test_a_malformed_turn_is_a_400_and_is_not_counted(client, body):
    assert client.post("/v1/actions", content=body).status_code == 400
    assert client.post("/v1/actions", json={"tool_calls": [WAIT]}).json()["turn"] == 1


def test_the_result_comes_only_after_the_end_and_actions_only_before(client):
    assert client.get("/v1/session").json().keys() >= {"messages", "tools", "max_turns", "config"}
    assert client.get("/v1/result").status_code == 409
    finished = client.post("/v1/finish").json()
    assert finished["termination_detail"] == "external_runtime_closed"
    assert client.get("/v1/result").json() == finished
    assert client.post("/v1/actions", json={"tool_calls": [WAIT]}).status_code == 409


def test_a_server_that_is_told_to_stop_saves_its_episode(tmp_path):
    started = command("serve", TASK, "--port", 0, "--save", tmp_path / "run.acw")
    with subprocess.Popen(started, env=variables(), stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.terminate()
    assert acw.replay(tmp_path / "run.acw").transcripts.keys() == {"buyer_0"}
