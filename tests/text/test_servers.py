"""MCP and HTTP, each through a real process and a real client."""

import asyncio
import json
import signal
import subprocess
import sys

import httpx
import mcp
import pytest
from fastapi.testclient import TestClient

import acworld_env as acw
from acworld_env.servers.agent_routes import agent_app
from acworld_env.servers.solo import Solo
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
                return client.get("/v1/result").json()["digest"]
        finally:
            process.terminate()


def test_a_task_has_one_digest_through_mcp_http_and_the_engine(tmp_path):
    calls, digest = reference_calls(TASK, SEED)
    through_mcp(TASK, calls[:2], tmp_path / "run.acw", "--seed", SEED)
    assert through_mcp(TASK, calls[2:], tmp_path / "run.acw") == digest, "it reconnects and resumes"
    assert through_http(TASK, calls, "--seed", SEED) == digest


def client_of(env_id, seed=None, **options):
    solo = Solo(env_id, options, seed=seed)
    solo.start()
    app = agent_app(solo.session, solo.agent, "secret")
    return TestClient(app, headers={"Authorization": "Bearer secret"})


@pytest.fixture
def client():
    return client_of(TASK, SEED, role="buyer")


def test_only_health_is_open_without_the_token(client):
    wrong = {"Authorization": "Bearer guess"}
    assert client.get("/health", headers=wrong).status_code == 200
    assert client.get("/v1/session", headers=wrong).status_code == 401
    assert client.post("/v1/actions", json={}, headers=wrong).status_code == 401
    assert client.post("/v1/finish", headers=wrong).status_code == 401
    assert client.get("/v1/other").status_code == 404
    assert client.get("/v1/other").json().keys() == {"error"}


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
    refused = client.post("/v1/actions", content=body)
    assert (refused.status_code, refused.json().keys()) == (400, {"error"})
    assert client.post("/v1/actions", json={"tool_calls": [WAIT]}).json()["turn"] == 1


def test_the_result_comes_only_after_the_end_and_actions_only_before(client):
    assert client.get("/v1/session").json().keys() >= {"messages", "tools", "max_turns", "config"}
    assert client.get("/v1/result").status_code == 409
    finished = client.post("/v1/finish").json()
    assert finished["termination_reason"] == "env_terminated"
    assert finished["termination_detail"] == "external_runtime_closed"
    assert client.get("/v1/result").json() == finished
    assert client.post("/v1/actions", json={"tool_calls": [WAIT]}).status_code == 409


@pytest.mark.parametrize("env_id", ["task-all", "market-5x5", "ecom-365", "ecom-arena"])
def test_no_reply_holds_the_seed(env_id):
    seed = 7_654_321_987_654
    client = client_of(env_id, seed)
    replies = [client.get("/v1/session"), client.post("/v1/actions", json={"tool_calls": [WAIT]})]
    replies += [client.post("/v1/finish"), client.get("/v1/result")]
    assert [(reply.status_code, str(seed) in reply.text) for reply in replies] == [(200, False)] * 4


def test_the_default_seed_cannot_be_guessed():
    seeds = {Solo(TASK, {}).seed for _ in range(3)}
    assert len(seeds) == 3
    assert min(seeds) > 2**32


def test_the_turn_limit_ends_the_episode(client):
    limit = client.get("/v1/session").json()["max_turns"]
    look = {"tool_calls": [{"name": "look"}]}
    *_, before, last = (client.post("/v1/actions", json=look).json() for _ in range(limit))
    assert (before["done"], before["termination_reason"]) == (False, None)
    assert (last["termination_reason"], last["termination_detail"]) == (
        "env_terminated",
        "max_turns_reached",
    )


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_server_that_is_stopped_has_saved_its_turns(stop, tmp_path):
    started = command("serve", TASK, "--port", 0, "--save", tmp_path / "run.acw")
    with subprocess.Popen(started, env=variables(), stdout=subprocess.PIPE) as process:
        hello = json.loads(process.stdout.readline())
        httpx.post(
            f"{hello['base_url']}/v1/actions",
            json={"tool_calls": [WAIT], "reasoning_content": "No hurry."},
            headers={"Authorization": f"Bearer {hello['token']}"},
            trust_env=False,
            timeout=60,
        )
        process.send_signal(stop)
    assert process.returncode == -stop
    ((_, thought, call),) = acw.replay(tmp_path / "run.acw").transcripts.values()
    assert (thought["reasoning_content"], call["tool"]) == ("No hurry.", "wait")


NEVER_COMPILES = """
import threading
from acworld_env.cli.main import main
from acworld_kernels.worlds import Worlds
Worlds.run = lambda *_: threading.Event().wait()
main()
"""


def test_mcp_shakes_hands_lists_its_tools_and_obeys_ctrl_c_before_the_engine_is_ready():
    started = [sys.executable, "-c", NEVER_COMPILES, "mcp", "task-all", "--seed", str(SEED)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    with subprocess.Popen(started, env=variables(), **pipes) as process:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0"} | message), file=process.stdin, flush=True)
            return "id" in message and json.loads(process.stdout.readline())["result"]

        try:
            assert "read_brief" in send(id=1, method="initialize", params=hello)["instructions"]
            send(method="notifications/initialized")
            _, *listed = send(id=2, method="tools/list")["tools"]
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == -signal.SIGINT
        finally:
            process.kill()
    text = acw.make_text("task-all")
    expected = [tool["function"]["parameters"] for tool in text.tools(*text.reset(SEED))]
    assert [tool["inputSchema"] for tool in listed] == expected


def test_the_foreseen_tools_are_those_of_the_episode():
    for seed in range(6):
        text = acw.make_text("task-all")
        assert text.foresee_tools("trader_0", seed) == text.tools(*text.reset(seed))
