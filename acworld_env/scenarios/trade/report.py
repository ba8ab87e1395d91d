"""The report's section on a market or a task: each decision, and what came of it."""

from collections.abc import Mapping, Sequence
from typing import Any

from acworld_env.core.game import Game
from acworld_env.core.results import Result
from acworld_env.core.wording import predicate_rows, words_for
from acworld_env.episodes.lineage import Decision
from acworld_env.episodes.replay import Episode
from acworld_env.report.section import Chart, Curve, Section, in_words
from acworld_kernels.trade.codes import Noun
from acworld_kernels.trade.registry import SUBJECTS

MOST_ROWS = 20_000

_STATES = {subject.noun.name.lower(): words_for(subject.states) for subject in SUBJECTS}
_HEADLINES = {
    "surplus": ("Gain from trade", "{:,.2f} currency units"),
    "efficiency": ("The market's gains", "{:.0%} of the most possible"),
    "violations": ("Prohibitions broken", "{:,.0f}"),
    "refusals": ("Commands refused", "{:,.0f}"),
}
_WORDINGS = {
    "money": "{amount} cents, {payer} to {payee} ({purpose})",
    "stock": f"{{units}} of {Noun.LISTING.name.lower()} {{stock}}, {{source}} to {{target}}",
    "create": "new {noun} {row}",
    "change": "{noun} {row} {field}: {before} to {after}",
    "event": "{event}: {actor}",
}


def trade_section(episode: Episode, results: Mapping[str, Result]) -> Section:
    return Section(
        {"decisions": decision_section(episode.lineage, episode.results())},
        {agent: in_words(result, _HEADLINES) for agent, result in results.items()},
        Chart("Credit earned, before any cap", "step", "credit"),
        {agent: credit_curve(episode.game, episode.lineage, agent) for agent in results},
    )


def effect_text(effect: Mapping[str, Any]) -> str:
    if effect.get("field") == "state":
        states = _STATES.get(effect["noun"], {})
        words = {key: states.get(effect[key], effect[key]) for key in ("before", "after")}
        effect = {**effect, **words}
    return _WORDINGS[effect["kind"]].format(**effect)


def decision_section(lineage: Sequence[Decision], results: Mapping[str, Result]) -> dict[str, Any]:
    """Ticks on which nothing happened are left out."""
    losses: dict[int, list[dict[str, Any]]] = {}
    for agent, result in results.items():
        first = min((loss.sequence for loss in result.lost.values()), default=0)
        for name, loss in result.lost.items():
            marked = {"agent": agent, "name": name, "first": loss.sequence == first}
            losses.setdefault(loss.sequence, []).append(marked)
    rows: list[dict[str, Any]] = []
    for decision in lineage:
        actor, lost = decision["actor"], losses.get(decision["sequence"], [])
        if actor != "world" or decision["effects"] or decision["predicates"] or lost:
            owners = (name.partition(".")[0] for name in decision["predicates"])
            concerns = sorted({actor, *owners, *(loss["agent"] for loss in lost)})
            effects = [*map(effect_text, decision["effects"])]
            rows.append(decision | {"effects": effects, "lost": lost, "concerns": concerns})
    return {
        "rows": rows[:MOST_ROWS],
        "left_out": max(0, len(rows) - MOST_ROWS),
        "actors": list(dict.fromkeys([*results, *(row["actor"] for row in rows)])),
    }


def credit_curve(game: Game, lineage: Sequence[Decision], agent: str) -> Curve:
    """An agent's weighted credit after each tick, before any cap."""
    world, actor = game.world, game.world.actors[game.seats[agent].actor]
    shares = {
        f"{agent}.{name}": world.predicates[row].weight / actor.weight
        for name, row in predicate_rows(game, agent).items()
    }
    credit, curve = 0.0, {0: 0.0}
    for decision in lineage:
        changes = decision["predicates"].items()
        credit += sum(shares.get(name, 0) * change for name, change in changes)
        curve[decision["step"] + 1] = credit
    return list(curve), list(curve.values())
