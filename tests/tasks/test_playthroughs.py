"""A readable episode of each family, so that a change of rule or wording shows up as a diff."""

import json
from pathlib import Path

import pytest

import acworld_env as acw
from acworld_env.scenarios.tasks.policies import reference_plan
from acworld_env.scenarios.trade.view import FINISH
from acworld_tasks.capabilities.families import FAMILIES
from tests.text.trader import TextView, tool_call

FOLDER = Path(__file__).parent / "playthroughs"


def playthrough(family):
    env_id = f"task-{family}"
    text = acw.make_text(env_id, difficulty=1)
    ((agent, brief),) = text.reset(seed=0).items()
    view, parts = TextView(acw.make(env_id).scenario, brief), [brief]
    plan = reference_plan(view)
    while text.agents:
        name, arguments = tool_call(next(plan, FINISH))
        reply = text.call(agent, name, arguments)
        view.hear(reply.text)
        given = json.dumps({key: value for key, value in arguments.items() if value})
        parts.append(f">>> {name} {given}    # reward {reply.reward:+.3f}\n{reply.text}")
    parts.append(text.results()[agent].model_dump_json(indent=1))
    return "\n\n".join([*parts, f"digest {text.digest()}\n"])


@pytest.mark.parametrize("family", FAMILIES)
def test_the_playthrough_is_unchanged(family):
    kept = (FOLDER / f"{family}.txt").read_text(encoding="utf-8")
    assert playthrough(family) == kept, "if the change is meant, run `make playthroughs`"


if __name__ == "__main__":
    for family in FAMILIES:
        (FOLDER / f"{family}.txt").write_text(playthrough(family), encoding="utf-8")
