"""`acworld list`."""

from typing import Annotated, Any

import typer
from pydantic_core import to_json

from acworld_env.cli.arguments import AsJson
from acworld_env.cli.printing import console, print_json, print_table
from acworld_env.registration import capabilities
from acworld_env.scenarios import parts_of
from acworld_tasks.registry import Spec, find_spec, newest_specs


def list_(
    env_id: Annotated[str | None, typer.Argument(metavar="[ID]")] = None, as_json: AsJson = False
) -> None:
    """List the ids, or one id's agents, policies, capabilities and options."""
    specs = newest_specs().values()
    if env_id is not None:
        _show(find_spec(env_id), as_json)
    elif as_json:
        print_json([{"id": spec.name, "description": spec.description} for spec in specs])
    else:
        rows = [[spec.name, spec.description] for spec in specs]
        print_table("Ids", ["id", "what it is"], rows, numbers=False)


def _show(spec: Spec, as_json: bool) -> None:
    defaults = spec.options()
    scenario = spec.build(defaults)
    lists = {
        "agents": [agent for role in scenario.roles for agent in role.agents],
        "policies": list(parts_of(scenario).policies),
        "capabilities": capabilities(spec.id),
    }
    values = defaults.model_dump(mode="json")
    options: dict[str, dict[str, Any]] = {
        name: {"default": values[name], "description": " ".join((field.description or "").split())}
        for name, field in spec.options.model_fields.items()
    }
    if as_json:
        print_json({"id": spec.id, "description": spec.description, **lists, "options": options})
        return
    rows = [
        [f"--{name.replace('_', '-')}", to_json(option["default"]).decode(), option["description"]]
        for name, option in options.items()
    ]
    print_table(f"{spec.id}: {spec.description}", ["option", "default", ""], rows, numbers=False)
    for name, items in lists.items():
        if items:
            console().print(f"{name.capitalize()}: {', '.join(items)}")
