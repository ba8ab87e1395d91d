"""`acworld serve-many` under 64 sessions at once: its calls a second, and its memory for each.

The peer is `make_text`, which plays the same calls one episode after another. Needs Linux.
"""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import acworld_env as acw
from acworld_env.text.tools import RawCall
from tests.text.shopkeeper import play_year
from tests.text.test_trade_text import reference_calls

SESSIONS = 64
OPTIONS: dict[str, dict[str, Any]] = {"task-all": {}, "ecom-365": {"days": 14}}


class Server:
    def __init__(self) -> None:
        command = [sys.executable, "-m", "acworld_env", "serve-many", "--port", "0"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE)
        assert self.process.stdout
        hello = json.loads(self.process.stdout.readline())
        self._address = hello["base_url"].removeprefix("http://")
        self._headers = {"Authorization": f"Bearer {hello['token']}"}

    def ask(self, method: str, route: str, *bodies: object) -> Any:
        """Sends each body in turn over one connection, and returns the last reply."""
        connection = HTTPConnection(self._address)
        for body in bodies or [{}]:
            connection.request(method, route, json.dumps(body).encode(), self._headers)
            reply = json.load(connection.getresponse())
            assert "error" not in reply, reply
        connection.close()
        return reply

    def play(self, opened: dict[str, Any], calls: list[RawCall]) -> str:
        route, (agent,) = f"/v1/sessions/{opened['session']}", opened["seats"]
        steps = ({"calls": {agent: [{"name": name, "arguments": given}]}} for name, given in calls)
        self.ask("POST", f"{route}/step", *steps)
        return route

    def megabytes(self) -> float:
        pages = Path(f"/proc/{self.process.pid}/statm").read_text(encoding="ascii").split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE") / 1e6


def scripts(env_id: str) -> list[list[RawCall]]:
    if env_id.startswith("task"):
        return [reference_calls(env_id, seed)[0] for seed in range(SESSIONS)]
    text = acw.make_text(env_id, **OPTIONS[env_id])
    return [play_year(text, seed)["merchant_0"].calls for seed in range(SESSIONS)]


def one_by_one(env_id: str, plays: list[list[RawCall]]) -> tuple[list[str], float]:
    text, digests, seconds = acw.make_text(env_id, **OPTIONS[env_id]), [], 0.0
    for seed, calls in enumerate(plays):
        (agent,), began = text.reset(seed), time.perf_counter()
        for call in calls:
            text.step({agent: [call]})
        seconds += time.perf_counter() - began
        digests.append(text.digest())
    return digests, seconds


def measure(server: Server, env_id: str) -> str:
    plays = scripts(env_id)
    digests, peer_seconds = one_by_one(env_id, plays)
    openings = [{"id": env_id, "options": OPTIONS[env_id], "seed": n} for n in range(SESSIONS)]
    server.play(server.ask("POST", "/v1/sessions", openings[0]), plays[0])  # loads the engine
    with ThreadPoolExecutor(SESSIONS) as threads:
        before, began = server.megabytes(), time.perf_counter()
        opened = list(threads.map(lambda body: server.ask("POST", "/v1/sessions", body), openings))
        ready = time.perf_counter()
        routes = list(threads.map(server.play, opened, plays))
        seconds, each = time.perf_counter() - ready, (server.megabytes() - before) / SESSIONS
    served = [server.ask("DELETE", route)["digest"] for route in routes]
    same, calls = sum(a == b for a, b in zip(served, digests, strict=True)), sum(map(len, plays))
    return (
        f"| `{env_id}` | {same} of {SESSIONS} | {calls:,} | {calls / seconds:,.0f} |"
        f" {peer_seconds / seconds:.2f} | {1000 * (ready - began) / SESSIONS:.0f} | {each:.1f} |"
    )


def main() -> None:
    print("| Id | Same digest | Calls | Calls a second | Ratio to `make_text` |", end="")
    print(" Opening one, ms | MB each |\n" + "|---" * 7 + "|")
    for env_id in OPTIONS:
        server = Server()
        try:
            print(measure(server, env_id), flush=True)
        finally:
            server.process.terminate()
            server.process.communicate()


if __name__ == "__main__":
    main()
