"""Rewrites the manual's reference tables from the code: `make docs`.

A table stands between `<!-- generated: KIND ARGUMENTS -->` and `<!-- end -->`. KIND is one of the
functions in `TABLES`.
"""

import pkgutil
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

import acworld_env as acw
from acworld_kernels.platform import TRADERS
from acworld_kernels.schema import descriptions, dtype, members
from acworld_kernels.tables import Category, Side
from acworld_kernels.trade.registry import SUBJECTS
from acworld_tasks.registry import find_spec, newest_specs

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]

_REGION = re.compile(r"(<!-- generated: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        texts = (" ".join(str(cell).split()).replace("|", "\\|") for cell in cells)
        return f"| {' | '.join(texts)} |\n"

    return line(headings) + "|---" * len(headings) + "|\n" + "".join(map(line, rows))


def _scenario(env_id: str) -> Any:
    spec = find_spec(env_id)
    return spec.build(spec.options())


def _role(scenario: Any, name: str | None) -> Any:
    return next(role for role in scenario.roles if name in (None, role.name))


def _fields(declared: type[BaseModel], heading: str) -> str:
    def default(field: Any) -> str:
        if field.is_required():
            return "required"
        value = field.get_default(call_default_factory=True)
        shown = type(value).__name__ if isinstance(value, BaseModel) else to_json(value).decode()
        return f"`{shown}`"

    fields = declared.model_fields.items()
    if all(field.is_required() for _, field in fields):
        return table(
            [heading, "Meaning"], [[f"`{name}`", field.description] for name, field in fields]
        )
    rows = [[f"`{name}`", default(field), field.description or ""] for name, field in fields]
    return table([heading, "Default", "Meaning"], rows)


def _columns(declared: type, heading: str, indexed: bool = False) -> str:
    meanings, layout, rows = descriptions(declared), dtype(declared), []
    for name in layout.names:
        kind, offset = layout.fields[name]
        first, count = offset // kind.base.itemsize, kind.itemsize // kind.base.itemsize
        index = [first if count == 1 else f"{first}-{first + count - 1}"] if indexed else []
        rows.append([*index, f"`{name}`", meanings.get(name, "")])
    return table([*(["Index"] if indexed else []), heading, "Meaning"], rows)


def ids() -> str:
    return table(
        ["Id", "What it is"],
        [[f"`{spec.name}`", spec.description] for spec in newest_specs().values()],
    )


def options(env_id: str) -> str:
    return _fields(find_spec(env_id).options, "Option")


def observation(env_id: str, role_name: str | None = None) -> str:
    env = acw.make(env_id)
    role, declared = _role(env.scenario, role_name), members(env.scenario.engine.block)
    space = env.observation_space(role.agents[0])
    return "\n".join(
        f"`{key}`, of shape {space[key].shape}:\n\n"
        + _columns(declared[name].element, "Column", indexed=True)
        for key, name in role.observation.items()
    )


def _verb_row(name: str, verb: Any) -> list[str]:
    sides = [side.name.lower() for side in Side if side and verb.sides >> side & 1]
    arguments = [f"`{column}`: {meaning}" for column, meaning in verb.arguments.items()]
    if verb.modes:
        arguments.append("`mode`: " + ", ".join(mode.name.lower() for mode in verb.modes))
    return [name, ", ".join(sides) or "world", verb.description, "; ".join(arguments)]


def verbs(env_id: str) -> str:
    """The commands of an id's engine."""
    rows = [
        _verb_row(f"`{verb.code.name.lower()}`", verb) for verb in _scenario(env_id).engine.verbs
    ]
    return table(["Command", "By", "Effect", "Arguments"], rows)


def moves(env_id: str) -> str:
    """What the seats of a market or task can do."""
    alike: dict[tuple[Any, ...], list[Any]] = {}
    for move in sorted(_scenario(env_id).moves, key=lambda move: (move.verb, move.noun)):
        if move.sides & TRADERS:
            alike.setdefault((move.verb, move.description, move.sides), []).append(move)
    rows = []
    for group in alike.values():
        nouns = ", ".join(move.noun.name.lower() for move in group if move.noun)
        rows.append(_verb_row(f"`{group[0].verb.name.lower()}` {nouns}", group[0]))
    return table(["Move", "By", "Effect", "Arguments"], rows)


def nouns() -> str:
    """What a card's columns hold."""

    def listed(declared: Any) -> str:
        return ", ".join(f"{int(code)} {code.name.lower()}" for code in declared or ())

    rows = [
        [
            subject.noun.name.lower(),
            ", ".join(f"`{column}` {meaning}" for column, meaning in subject.columns.items()),
            *map(listed, (subject.kinds, subject.states, subject.facts)),
        ]
        for subject in sorted(SUBJECTS, key=lambda subject: subject.noun)
    ]
    return table(["Noun", "Columns", "Kinds", "States", "Facts"], rows)


def predicates(env_id: str, role_name: str | None = None) -> str:
    """Those of the role's first seat, on seed 0."""
    env = acw.make(env_id)
    env.reset(seed=0)
    world, actor = env.game.world, _role(env.scenario, role_name).first_actor
    rows, owner = [], world.actors[actor]
    for index, name in enumerate(env.scenario.predicate_names(world, actor)):
        predicate = world.predicates[owner.first_predicate + index]
        category = Category(predicate.category).name.lower()
        rows.append([f"`{name}`", category, f"{predicate.weight / owner.weight:.0%}"])
    return table(["Predicate", "Category", "Weight"], rows)


def metrics(env_id: str, role_name: str | None = None) -> str:
    scenario = _scenario(env_id)
    declared = members(scenario.engine.block)[_role(scenario, role_name).metrics]
    return _columns(declared.element, "Metric")


def capabilities(*env_ids: str) -> str:
    rows = [
        [
            f"`{capability.name}`",
            capability.role,
            capability.brief,
            f"{capability.axis} {', '.join(map(str, capability.settings))}",
        ]
        for env_id in env_ids
        for capability in _scenario(env_id).capabilities
    ]
    return table(["Capability", "Role", "Brief", "Harder with"], rows)


def language(*env_ids: str) -> str:
    """The capabilities that rest on language."""
    alike: dict[str, list[str]] = {}
    for env_id in env_ids:
        for capability in _scenario(env_id).capabilities:
            if capability.language:
                alike.setdefault(capability.language, []).append(f"`{capability.name}`")
    rows = [[", ".join(names), text] for text, names in alike.items()]
    return table(["Capability", "What the numeric form does and does not measure"], rows)


def model(path: str) -> str:
    """A pydantic model, named as `package.module:Class`."""
    return _fields(pkgutil.resolve_name(path), "Field")


def row(path: str) -> str:
    return _columns(pkgutil.resolve_name(path), "Column")


def codes(path: str) -> str:
    declared = pkgutil.resolve_name(path)
    meanings = descriptions(declared)
    rows = [[int(code), f"`{code.name.lower()}`", meanings.get(code.name, "")] for code in declared]
    return table(["Code", "Name", "Meaning"], rows)


TABLES: list[Any] = [
    *(ids, options, observation, verbs, moves, nouns, predicates, metrics),
    *(capabilities, language, model, row, codes),
]


def regenerated(text: str) -> str:
    by_name = {function.__name__: function for function in TABLES}

    def fill(region: re.Match[str]) -> str:
        kind, *arguments = region[2].split()
        return f"{region[1]}{by_name[kind](*arguments)}{region[3]}"

    return _REGION.sub(fill, text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(regenerated(page.read_text(encoding="utf-8")), encoding="utf-8")
