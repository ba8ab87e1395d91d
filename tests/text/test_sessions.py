"""The server for many episodes."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

import acworld_env as acw
from acworld_env.servers.pool import Pool
from acworld_env.servers.trainer_routes import trainer_app
from tests.playing import each_kind, small
from tests.text.shopkeeper import play_year
from tests.text.test_trade_text import reference_calls

TASK, WAIT = "task-discovery", {"name": "wait"}
PAIR = {"id": "market-5x5", "seats": ["buyer_0", "merchant_0"], "seed": 0}


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


class Trainer:
    def __init__(self, client):
        self.client = client

    def open(self, **opening):
        reply = self.client.post("/v1/sessions", json=opening)
        assert reply.status_code == 201, reply.text
        return reply.json()

    def post(self, opened, route, **body):
        return self.client.post(f"/v1/sessions/{opened['session']}/{route}", json=body).json()

    def step(self, opened, agent, name, arguments):
        calls = {agent: [{"name": name, "arguments": arguments}]}
        return self.post(opened, "step", calls=calls)["replies"][agent][0]

    def close(self, opened):
        return self.client.delete(f"/v1/sessions/{opened['session']}").json()

    def play(self, opening, calls):
        """Half in one session, and half in a fork of it. Returns the digest."""
        opened, half = self.open(**opening), len(calls) // 2
        (agent,) = opened["seats"]
        for call in calls[:half]:
            self.step(opened, agent, *call)
        fork = self.open(**self.post(opened, "snapshots"))
        self.post(opened, "retire", agent=agent)
        self.close(opened)
        for call in calls[half:]:
            self.step(fork, agent, *call)
        return self.close(fork)["digest"]


def trainer_of(pool, **defaults):
    return Trainer(TestClient(trainer_app(pool, defaults, "secret"), headers=bearer("secret")))


@pytest.fixture
def trainer():
    trainer = trainer_of(Pool(128, 600))
    with trainer.client:
        yield trainer


def scripts(count):
    """An opening, its calls, and the digest that they give in `make_text` or `make`."""
    for seed in range(count):
        if seed % 8:
            yield {"id": "task-all", "seed": seed}, *reference_calls("task-all", seed)
        else:
            text = acw.make_text("ecom-365", days=4)
            calls = play_year(text, seed)["merchant_0"].calls
            yield {"id": "ecom-365", "seed": seed, "options": {"days": 4}}, calls, text.digest()


def test_64_sessions_at_once_give_the_digests_of_playing_one_by_one(trainer):
    openings, calls, digests = zip(*scripts(64), strict=True)
    with ThreadPoolExecutor(64) as threads:
        assert tuple(threads.map(trainer.play, openings, calls)) == digests
    assert len(set(digests)) == 64


@each_kind
def test_any_id_plays_as_in_make_text_and_gives_its_file(trainer, env_id, tmp_path):
    text = acw.make_text(env_id, **small(env_id))
    briefs, opened = text.reset(4), trainer.open(id=env_id, options=small(env_id), seed=4)
    assert {
        agent: seat["messages"][0]["content"] for agent, seat in opened["seats"].items()
    } == briefs
    name = "wait_for_next_day" if env_id.startswith("ecom") else "wait"
    replies = text.step({agent: [(name, {})] for agent in briefs})
    stepped = trainer.post(opened, "step", calls={agent: [{"name": name}] for agent in briefs})
    assert stepped["replies"] == {agent: [vars(reply)] for agent, (reply,) in replies.items()}
    file = trainer.client.get(f"/v1/sessions/{opened['session']}/episode")
    (tmp_path / "run.acw").write_bytes(file.content)
    assert acw.replay(tmp_path / "run.acw").digest() == text.digest()


def test_forks_share_nothing(trainer):
    opened, agent = trainer.open(id="ecom-365", options={"days": 3}), "merchant_0"
    trainer.step(opened, agent, "operate_memory", {"action": "add", "title": "old", "content": "x"})
    snapshot = trainer.post(opened, "snapshots")
    one, other = trainer.open(**snapshot), trainer.open(**snapshot)
    trainer.step(one, agent, "operate_memory", {"action": "add", "title": "new", "content": "x"})
    for session in (opened, other, trainer.open(**snapshot)):
        listed = trainer.step(session, agent, "operate_memory", {"action": "list"})
        assert json.loads(listed["text"])["titles"] == ["old"]


def test_a_seats_token_opens_only_its_own_seat(trainer):
    opened, client = trainer.open(**PAIR), trainer.client
    key, buyer = opened["session"], opened["seats"]["buyer_0"]
    own = bearer(buyer.pop("token"))
    assert client.get("/v1/session", headers=own).json() == buyer != opened["seats"]["merchant_0"]
    assert client.get("/v1/session").status_code == 401
    snapshot = trainer.post(opened, "snapshots")["snapshot"]
    routes = [route for route in client.app.routes if "sessions" in route.path or "{" in route.path]
    for route in routes:
        url = route.path.format(key=snapshot if route.path.startswith("/v1/snap") else key)
        assert client.request(*route.methods, url, json={}, headers=own).status_code == 401
    assert len(routes) == 8
    trainer.close(opened)
    assert client.get("/v1/session", headers=own).status_code == 401


def test_seats_that_act_apart_play_one_turn_together(trainer):
    opened, together = trainer.open(**PAIR), trainer.open(**PAIR)
    calls = [{"name": "look"}, WAIT]

    def act(seat):
        body = {"tool_calls": calls}
        reply = trainer.client.post("/v1/actions", json=body, headers=bearer(seat["token"]))
        return [response["content"] for response in reply.json()["tool_responses"]]

    with ThreadPoolExecutor(2) as threads:
        told = list(threads.map(act, opened["seats"].values()))
    replies = trainer.post(together, "step", calls=dict.fromkeys(PAIR["seats"], calls))["replies"]
    assert told == [[reply["text"] for reply in replies[agent]] for agent in opened["seats"]]
    assert trainer.close(opened)["digest"] == trainer.close(together)["digest"]


@pytest.mark.parametrize(("release", "status"), [("finish", 200), ("close", 409)])
def test_a_waiting_seat_is_released_when_the_other_leaves(release, status):
    trainer = trainer_of(pool := Pool(1, 600))
    with trainer.client as client, ThreadPoolExecutor(1) as threads:
        opened = trainer.open(**PAIR)
        first, second = (bearer(seat["token"]) for seat in opened["seats"].values())
        body = {"tool_calls": [WAIT]}
        waiting = threads.submit(client.post, "/v1/actions", json=body, headers=first)
        while not pool.sessions.get(opened["session"]).session._waiting:
            time.sleep(0.01)
        assert client.post("/v1/actions", json=body, headers=first).status_code == 409
        if release == "finish":
            assert client.post("/v1/finish", headers=second).json()["digest"] is None
        else:
            trainer.close(opened)
        assert waiting.result(60).status_code == status


def test_the_cap_and_the_idle_timeout():
    now = [0]
    trainer = trainer_of(pool := Pool(2, 10, lambda: now[0]))
    used, unused = trainer.open(id=TASK), trainer.open(id=TASK)
    snapshot = trainer.post(used, "snapshots")
    assert trainer.client.post("/v1/sessions", json=snapshot).status_code == 429
    now[0] = 9
    trainer.client.get("/v1/session", headers=bearer(*(s["token"] for s in used["seats"].values())))
    now[0] = 11
    pool.close_idle()
    statuses = [
        trainer.client.get(f"/v1/sessions/{s['session']}").status_code for s in (used, unused)
    ]
    assert statuses == [200, 404]
    assert trainer.client.post("/v1/sessions", json=snapshot).status_code == 404
    trainer.open(id=TASK)


@pytest.mark.parametrize(
    ("opening", "cause"),
    [
        ({"id": "ecom-365", "options": {"market": "."}}, "cannot name a file"),
        ({"id": "catalog-discovery", "options": {"catalog": "none"}}, "cannot name a file"),
        (PAIR | {"options": {"opponents": {"buyer_1": "./policy.npz"}}}, "built-in"),
        (PAIR | {"options": {"opponents": {"buyer": ["idle", "json:loads"]}}}, "built-in"),
        (PAIR | {"options": {"opponents": {"buyer": [["idle"]]}}}, "built-in"),
        ({"id": TASK, "options": {"voice": "x"}}, "no option"),
        ({"id": TASK, "seed": -1}, "a seed is"),
        (PAIR | {"seats": ["buyer_9"]}, "no seat"),
        ({"id": "task-discover"}, "did you mean"),
        ({}, "either an id or a snapshot"),
    ],
)
def test_a_bad_opening_is_refused_with_its_cause(trainer, opening, cause):
    reply = trainer.client.post("/v1/sessions", json=opening)
    assert reply.status_code == 400
    assert cause in reply.json()["error"]


def test_the_servers_own_options_hold_for_the_ids_that_have_them():
    trainer = trainer_of(Pool(3, 600), days=5, market=Path("no-such-folder"))
    trainer.open(id=TASK)
    refused = trainer.client.post("/v1/sessions", json={"id": "ecom-365"})
    assert "no-such-folder" in refused.json()["error"]
    opened = trainer.open(id="ecom-365", options={"market": None})
    assert opened["seats"]["merchant_0"]["config"]["max_day"] == 5
