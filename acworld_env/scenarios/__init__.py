"""Each scenario's policies, text tools, network and report section."""

from collections.abc import Mapping
from typing import Any

from acworld_env.core.results import Result
from acworld_env.episodes.replay import Episode
from acworld_env.report.section import Section
from acworld_env.scenarios import catalog, market, tasks, year
from acworld_env.scenarios.parts import Parts
from acworld_tasks.scenario import Scenario

PARTS = {"catalog": catalog.PARTS, "market": market.PARTS, "tasks": tasks.PARTS, "year": year.PARTS}


def parts_of(scenario: Scenario[Any]) -> Parts:
    return PARTS[scenario.name]


def report_section(episode: Episode, results: Mapping[str, Result]) -> Section:
    return parts_of(episode.game.scenario).report(episode, results)
