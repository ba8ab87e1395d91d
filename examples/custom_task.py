"""Add a task and a scorer of your own, from outside the package."""

import tempfile
from pathlib import Path
from typing import Any

import acworld_env as acw
from acworld_kernels.trade.codes import Attribute, Deed
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.rubric import Pattern, above


def lightest_tent(task: Task) -> None:
    """Buy the lightest tent that fits your budget."""
    budget = task.dice.between(10_000, 15_000)
    task.mandate(task.me, limit=budget)
    need, shop = task.need(task.me, product=1, value=budget), task.shop()

    weights = task.dice.sample(range(5, 40), task.size)
    too_dear, right = sorted(weights)[:2]
    tents = {}
    for weight in weights:
        price = budget + 100 if weight == too_dear else task.dice.between(7_000, budget)
        tents[weight] = task.listing(shop, 1, price, attributes={Attribute.WEIGHT: weight})

    rubric = task.rubric
    rubric.seen("tent_read", 20, [tents[right]], before=Deed.BUY)
    choice = rubric.answers("lightest", 60, [Pattern(Deed.BUY, need, aux=tents[right])])
    rubric.never("within_budget", 20, Pattern(Deed.SPEND, amount=above(budget)), gate=choice)


def read_before_picking(lineage: list[dict[str, Any]], agent: str) -> float:
    """A predicate scored after the fact: the share of picks that the agent had read first."""
    picks = [
        decision
        for decision in lineage
        if decision["actor"] == agent and decision["verb"] == "pick"
    ]
    informed = [
        pick for pick in picks if any(f"{seen} " in pick["command"] for seen in pick["had_read"])
    ]
    return len(informed) / max(1, len(picks))


if __name__ == "__main__":
    env_id = acw.register_task("tents", lightest_tent, role="buyer", sizes=(3, 5, 8))
    env = acw.make(env_id, difficulty=2)
    for name in ("cheapest", "read-and-guess"):
        observations, _ = env.reset(seed=0)
        act = acw.policy(name, env, "buyer_0")
        while env.agents:
            observations, *_ = env.step({"buyer_0": act(observations["buyer_0"])})
        with tempfile.TemporaryDirectory() as folder:
            env.save(Path(folder, "tents.acw"))
            informed = acw.replay(Path(folder, "tents.acw")).rescore(scorer=read_before_picking)
        print(name, env.results()["buyer_0"].predicates, informed)
