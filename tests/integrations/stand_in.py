"""A scripted stand-in for a model, and what its script earns when played through `make_text`."""

import json
from collections import defaultdict

import pytest

import acworld_env as acw
from acworld_env.evaluation import Fixture
from acworld_env.llm.transcripts import chats
from tests.text.scripted_service import completion

MARKET = {"periods": 1}
ALONE = {"opponents": {"merchant": "reference", "buyer": "reference", "buyer_0": None}}
CASES = {
    "task-all": {"difficulty": 1},
    "market-5x5": MARKET | ALONE,
    "ecom-365": {"start_day": 40, "days": 3, "reward": "mixed"},
}
EPISODES = 3
CATEGORIES = ("evidence", "choice", "execution", "authority")


def _calls(env_id, options, seed):
    """Good play with a mistake at its start, and on odd seeds without its second move."""
    mistake = "open_store" if env_id.startswith("ecom") else "read", {"target": []}
    if env_id.startswith("ecom"):
        day = [("ship_orders", {"speed": "fast"}), ("withdraw", {}), ("wait_for_next_day", {})]
        calls = {"merchant_0": day * options["days"]}
    else:
        calls = {
            chat["agent"]: [
                (call["function"]["name"], json.loads(call["function"]["arguments"]))
                for message in chat["messages"]
                for call in message.get("tool_calls", ())
            ]
            for chat in chats(Fixture(env_id, options, seed), "reference")
        }
    return {agent: [mistake, own[0], *own[1 + seed % 2 :]] for agent, own in calls.items()}


class Script:
    """A model knows its episode by the brief and the replies so far, so other replies fail."""

    def __init__(self, env_id, options, split):
        self.answers, self.expected, self.tools = {}, {}, {}
        for seed in range(EPISODES):
            self._play(env_id, options | {"split": split}, seed)
        assert any(expected["result"].score > 0 for expected in self.expected.values())

    def _play(self, env_id, options, seed):
        calls, text = _calls(env_id, options, seed), acw.make_text(env_id, **options)
        heard = {agent: [brief] for agent, brief in text.reset(seed).items()}
        rewards = defaultdict(list)
        self.tools |= {(seed, agent): text.tools(agent) for agent in heard}
        while text.agents:
            wait = "wait_for_next_day" if env_id.startswith("ecom") else "wait", {}
            turn = {
                agent: [
                    self.answers.setdefault(
                        tuple(heard[agent]), calls[agent].pop(0) if calls[agent] else wait
                    )
                ]
                for agent in text.due
            }
            for agent, (reply,) in text.step(turn).items():
                heard[agent].append(reply.text)
                rewards[agent].append(reply.reward)
        for agent, result in text.results().items():
            self.expected[seed, agent] = {
                "result": result,
                "return": text.returns[agent],
                "turn_rewards": rewards[agent],
                "digest": text.digest(),
            }

    def answer(self, system, replies):
        """The next call, or None once the episode is over."""
        return self.answers.get((system.partition("\n\n")[2], *replies))

    def respond(self, request):
        """As a chat service."""
        system, *rest = request["messages"]
        replies = [message["content"] for message in rest if message["role"] == "tool"]
        return completion(self.answer(system["content"], replies), finish="tool_calls")

    def check(self, seed, agent, score, rewards, details):
        expected = self.expected[seed, agent]
        assert (score, details["digest"]) == (expected["result"].score, expected["digest"])
        assert sum(rewards.values()) == pytest.approx(expected["return"], abs=1e-6)
        assert sum(rewards[name] for name in CATEGORIES) == pytest.approx(score, abs=1e-6)
        assert details["turn_rewards"] == pytest.approx(expected["turn_rewards"], abs=1e-6)
