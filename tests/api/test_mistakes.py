"""Each mistake of a new user gets one line that says what to do."""

from collections import UserDict, UserList

import gymnasium
import numpy as np
import pytest

import acworld_env as acw
from acworld_env.core.batched import BatchedFactory

WAIT = np.zeros(4, int)


def started(env_id="task-discovery", **options):
    env = acw.make(env_id, **options)
    env.reset(seed=0)
    return env


def against(action):
    opponents = {"buyer_1": lambda *_: lambda seen: action, "merchant_0": "idle"}
    return started("market-5x5", buyers=2, merchants=1, opponents=opponents)


def finished():
    env = started("task-discovery")
    while env.agents:
        env.step({"buyer_0": WAIT})
    return env


MISTAKES = {
    "did you mean 'ecom-365'": lambda: acw.make("ecom365"),
    "did you mean 'days'": lambda: acw.make("ecom-365", day=90),
    "days .* less than or equal to": lambda: acw.make("ecom-365", days=10**9),
    "buyers .* less than or equal to": lambda: acw.make("market-5x5", buyers=10**9),
    "listings .* less than or equal to": lambda: acw.make("catalog-discovery", listings=10**12),
    "worlds must be a whole number from 1 to": lambda: acw.make_batch("task-all", worlds=10**9),
    "GB of memory.* fewer": lambda: acw.make_batch("market-5x5", 60_000, buyers=200, merchants=200),
    "reward .*'process'": lambda: acw.make("task-all", reward="dense"),
    "did you mean 'buyer_zopa'": lambda: acw.make("task-negotiation", capability="buyer_zop"),
    "choose from ansi, rgb_array": lambda: acw.make("task-all", render_mode="rgb"),
    "did you mean 'reference'": lambda: acw.policy("referense", started(), "buyer_0"),
    "did you mean 'buyer_0'": lambda: acw.policy("idle", started(), "buyer0"),
    "did you mean 'trader_0'": lambda: acw.policy(
        "idle", gymnasium.make("acworld/task-all-v0"), "trader0"
    ),
    "no seat 'seller_0'": lambda: acw.make("market-5x5", opponents={"seller_0": "idle"}),
    r"call reset\(\) before step": lambda: acw.make("task-all").step({}),
    r"reset\(\) before step\(\)": lambda: acw.make_batch("market-5x5", 2).step({}),
    r"call reset\(\) before": lambda: acw.make_text("ecom-365").call("merchant_0", "check_balance"),
    r"over; call reset\(\)": lambda: finished().step({"buyer_0": WAIT}),
    r"of shape \(4,\), not int64 of shape \(3,\)": lambda: started().step({"buyer_0": [0, 0, 0]}),
    "whole numbers": lambda: started().step({"buyer_0": np.zeros(4)}),
    "must be from 0 to": lambda: started().step({"buyer_0": [-1, 0, 0, 0]}),
    "no action for buyer_1": lambda: started("market-5x5").step({"buyer_0": WAIT}),
    "a dict of actions by agent": lambda: started().step(WAIT),
    "a seed is a whole number": lambda: started().reset(seed=-1),
    r"range\(5\)": lambda: acw.evaluate("task-all", seeds=5),
    "another id, other options": lambda: started("task-all").restore(started().snapshot()),
    "did you mean 'choice'": lambda: acw.make("task-all", reward={"choise": 1}),
    "wrap a plain policy": lambda: acw.evaluate("task-all", lambda observation: WAIT),
    "unknown agent 'buyer_9'": lambda: started().action_space("buyer_9"),
    "options as a dict": lambda: started().reset(options="hard"),
    "action for buyer_1 must be whole numbers": lambda: against(2.7).step({"buyer_0": WAIT}),
    "action for buyer_1 is 9999": lambda: against([9999, 0, 0, 0]).step({"buyer_0": WAIT}),
    "the same id, split": lambda: acw.evaluate("task-timing", "idle", [0]).compare(
        acw.evaluate("task-timing", "idle", [0], split="test")
    ),
    "economy .* did you mean 'commission'": lambda: acw.make("ecom-365", economy={"comission": 0}),
    "did you mean 'shelf_limit'": lambda: acw.make("ecom-365", rules={"shelf_limt": 9}),
    "reset option economy: .* did you mean 'commission'": lambda: acw.make("ecom-365").reset(
        options={"economy": {"comission": 0}}
    ),
    "a dict of weights by name": lambda: acw.make("ecom-365", reward="stayed_in_stock"),
    "a dict by role or seat": lambda: acw.make("market-5x5", opponents="reference"),
    "a name, a path, a factory": lambda: acw.make("market-5x5", opponents={"buyer": {"idle"}}),
    "an instance of a BatchedFactory": lambda: acw.evaluate("market-5x5", BatchedFactory),
    "no learner has the role": lambda: acw.make_batch("market-5x5", 1).action_space("buyer_0"),
    "before action_masks": lambda: gymnasium.make_vec("acworld/market-5x5-v1").action_masks(),
    "same kind of environment": lambda: started("market-5x5").restore(
        started("market-5x5", flat=True).snapshot()
    ),
    "seeds takes a count": lambda: acw.audit("task-timing", seeds=range(3)),
    "strategies takes a count": lambda: acw.audit("task-timing", ["random"]),
    "no option 'flat'": lambda: acw.audit("task-negotiation", flat=True),
    "one of the `opponents`": lambda: acw.policy(
        "idle", acw.make_batch("market-5x5", 1), "buyer_0"
    ),
    "it is a folder": lambda: started().save("."),
    "there is no folder": lambda: started().save("no/such/folder/run.acw"),
}


@pytest.mark.parametrize("advice", MISTAKES)
def test_a_mistake_gets_one_line_of_advice(advice):
    with pytest.raises((ValueError, RuntimeError, TypeError, OSError), match=advice) as raised:
        MISTAKES[advice]()
    assert "\n" not in str(raised.value)


def test_an_unknown_reset_option_warns():
    with pytest.warns(UserWarning, match="takes capability, difficulty"):
        started().reset(options={"capabilty": "x"})


@pytest.mark.parametrize("integers", ["i1", "u1", "i2", ">i4", "i8", "u8"])
def test_a_choice_out_of_range_is_named_in_any_width_of_integer(integers):
    batch = acw.make_batch("task-all", 2, levels=2)
    batch.reset(seed=0)
    actions = np.zeros((2, 1, 4), integers)
    actions[..., 0] = 127
    batch.step({"trader": actions})
    for head, choice in [(3, 33), *[(0, -1)] * (actions.dtype.kind == "i")]:
        wrong = actions.copy()
        wrong[1, 0, head] = choice
        with pytest.raises(ValueError, match=f"head {head} of the action for .* is {choice};"):
            batch.step({"trader": wrong})


def test_a_configuration_librarys_containers_mean_the_same_as_dicts_and_lists():
    def options(mapping, sequence):
        economy = mapping(commission=sequence([0.1, 0.2]))
        env = acw.make("ecom-365-paper", rules=mapping(shelf_limit=20), economy=economy)
        env.reset(seed=0, options=mapping(economy=mapping(demand_scale=sequence([1, 2]))))
        return env.game.options, env.results()

    assert options(UserDict, UserList) == options(dict, list)
    with pytest.raises(ValueError, match="could overflow"):
        acw.make("ecom-365", reward=UserDict(profit=1e30))


def test_gymnasium_plays_the_seat_that_none_takes_from_its_roles_opponent():
    opponents = {"merchant": "random", "merchant_2": None}
    assert (
        gymnasium.make("acworld/market-5x5-v1", opponents=opponents).unwrapped.agent == "merchant_2"
    )
