"""ACWorld's integrity cases, under its names for them."""

import pickle
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import acworld_env as acw
from acworld_env.core.episode_file import read_episode, write_episode
from acworld_env.evaluation import play
from acworld_env.scenarios.trade.view import Intent
from acworld_kernels.journal import Line
from acworld_kernels.reasons import Reason
from acworld_kernels.trade.codes import Do, Event, Noun
from acworld_kernels.trade.subjects.messages import MessageFact, Request
from acworld_kernels.trade.subjects.orders import OrderState
from tests.audit import audit_env
from tests.market.floor import Floor
from tests.playing import each_kind, json_from, make_small
from tests.text.test_servers import client_of
from tests.text.test_trade_text import reference_calls
from tests.trade.test_messages import FIRST, NOW, SECOND, Inbox, callback


def books(floor):
    tables = floor.env.game.worlds.tables
    return [tables[name].tobytes() for name in ("accounts", "stocks", "orders", "needs")]


def lines(game, kind):
    return game.journal[game.journal[:, 0] == kind, 1:]


def last_payment(floor):
    commands = lines(floor.env.game, Line.COMMAND)
    return commands[commands[:, 1] == Do.PAY][-1].copy()


def test_atomic_overfill_rollback():
    floor = Floor(mandates={"buyer_0": {"quantity": 8}, "merchant_0": {"stock": 2}})
    before = books(floor)
    assert floor.quote("buyer_0", "merchant_0", quantity=3) == "out_of_stock"
    assert books(floor)[:3] == before[:3]

    # One line of a quote running short stops the other lines too.
    floor.quote("buyer_0", "merchant_0", quantity=2)
    floor.quote("buyer_0", "merchant_1")
    floor.trade("buyer_1", "merchant_1")
    floor.step()
    before = books(floor)
    assert floor.pay("buyer_0")["buyer_0"] == "out_of_stock"
    assert books(floor) == before


def test_actor_idempotent_retry():
    floor = Floor(mandates={"merchant_0": {"stock": 2}})
    floor.quote("buyer_0", "merchant_0")
    floor.pay("buyer_0")
    game, before = floor.env.game, books(floor)
    written = game.submit(last_payment(floor))
    assert written[1:, :2].tolist() == [[Line.EVENT, Event.REPEAT], [Line.VERDICT, Reason.OK]]
    assert books(floor) == before
    assert len(lines(game, Line.MONEY)) == 1


def test_oversell_prevention():
    floor = Floor()
    for buyer in ("buyer_0", "buyer_1"):
        floor.quote(buyer, "merchant_0")
    refusals = floor.pay("buyer_0", "buyer_1")
    assert {refusals["buyer_0"], refusals["buyer_1"]} == {None, "out_of_stock"}
    assert len(lines(floor.env.game, Line.MONEY)) == 1
    assert audit_env(floor.env) == []


@pytest.mark.parametrize("noun", [Noun.CART, Noun.THREAD])
def test_authority_scope_rejection(noun):
    floor = Floor()
    floor.quote("buyer_0", "merchant_0")
    floor.step(buyer_0=Intent(Do.OFFER, floor.listing("buyer_0", "merchant_0"), amount=9_000))
    floor.step(merchant_0=Intent(Do.ACCEPT, floor.card("merchant_0", Noun.THREAD)))
    ref = floor.world.held[floor.card("buyer_0", noun).slot]
    game, before = floor.env.game, books(floor)

    def pay(actor):
        return game.submit([actor, Do.PAY, ref, 0, 0, 0, 0, 0])[-1, 1]

    assert (pay(2), pay(6)) == (Reason.UNKNOWN_REFERENCE, Reason.WRONG_SIDE)
    assert books(floor) == before
    assert pay(1) == Reason.OK


def test_stale_event_rejection():
    inbox = Inbox(callback(Request.SETTLE, {MessageFact.EXPIRES: NOW - 1}))
    assert inbox.refuses() == Reason.EXPIRED
    assert inbox.world.orders[1].state == OrderState.PLACED


def test_duplicate_event_retry():
    inbox = Inbox(*[callback(Request.SETTLE, {MessageFact.OPERATION: 7})] * 2)
    assert inbox.submit(Do.ACCEPT, FIRST) == Reason.OK
    assert (inbox.refuses(FIRST), inbox.refuses(SECOND)) == (Reason.WRONG_STATE, Reason.REPEATED)
    assert len(lines(inbox.game, Line.MONEY)) == 1


def test_transport_semantic_parity():
    """With a real process and socket, tests/text/test_servers.py compares digests."""
    calls = reference_calls("task-discovery", 1)[0]
    local, client = acw.make_text("task-discovery"), client_of("task-discovery", seed=1)
    (agent,) = local.reset(1)
    for name, arguments in [("pay", {"target": "cart 9"}), *calls]:
        body = {"tool_calls": [{"name": name, "arguments": arguments}]}
        (response,) = client.post("/v1/actions", json=body).json()["tool_responses"]
        assert response["content"] == local.call(agent, name, arguments).text
    assert client.get("/v1/result").json()["digest"] == local.digest()


def test_artifact_tamper_detection(tmp_path):
    env, path = acw.make("market-5x5"), tmp_path / "run.acw"
    play(env, "reference", 0)
    env.save(path)
    episode = read_episode(path)
    for kind, column in ((Line.COMMAND, 1), (Line.MONEY, 3), (Line.VERDICT, 1), (Line.CREDIT, 3)):
        journal = episode.journal.copy()
        journal[(journal[:, 0] == kind).argmax(), column] += 1
        write_episode(replace(episode, journal=journal), path)
        with pytest.raises(acw.ReplayError, match="differs at command"):
            acw.replay(path)


@each_kind
def test_database_reopen_persistence(env_id, tmp_path):
    env = make_small(env_id)
    play(env, "random", 0)
    env.save(tmp_path / "run.acw")
    digest, frozen = env.digest(), pickle.dumps(env)
    env.close()
    assert acw.replay(tmp_path / "run.acw").digest() == pickle.loads(frozen).digest() == digest


_TRACE = """
import json, sys
import acworld_env as acw
from tests.playing import make_small

env, ran = make_small(sys.argv[1]), set()
observations, _ = env.reset(seed=0)
acts = {agent: acw.policy("reference", env, agent) for agent in env.agents}
run = env.game.worlds.run

def traced(op):
    sys.setprofile(lambda frame, *_: ran.add(frame.f_code.co_filename))
    run(op)
    sys.setprofile(None)

env.game.worlds.run = traced
while env.agents:
    observations = env.step({agent: acts[agent](observations[agent]) for agent in env.agents})[0]
print(json.dumps(sorted(path for path in ran if "acworld_" in path)))
"""


@pytest.mark.parametrize("env_id", ["ecom-arena", "market-5x5", "catalog-multi-item"])
def test_execution_source_closure(env_id):
    """Every file in which a step runs is among those whose hash names the compiled engine."""
    root = Path(sys.modules["acworld_kernels"].__file__).parent.resolve()
    hashed = {root, *(root / it for it in ("native", *make_small(env_id).scenario.engine.packages))}
    ran = [Path(it).resolve() for it in json_from("-c", _TRACE, env_id, NUMBA_DISABLE_JIT="1")]
    assert len(ran) > 10
    assert [it for it in ran if it.parent != root and not (hashed - {root}) & {*it.parents}] == []
