"""Replay: running a file's commands again, and checking that everything comes out the same."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from acworld_env.core.episode_file import (
    EpisodeFile,
    ReplayError,
    Transcripts,
    initial_tables,
    read_episode,
)
from acworld_env.core.game import Game, Lines
from acworld_env.core.results import Result, results, returns
from acworld_env.core.wording import Wording
from acworld_env.episodes.lineage import Decision, lineage
from acworld_kernels.engine import Op
from acworld_kernels.journal import Line
from acworld_tasks.advice import suggestion
from acworld_tasks.options import Options, Reward
from acworld_tasks.registry import Spec, find_spec
from acworld_tasks.scenario import Scenario

Scorer = Callable[[list[Decision], str], float]


class Episode:
    """An episode that has been replayed and found to match its file."""

    def __init__(self, game: Game, transcripts: Transcripts) -> None:
        self.game = game
        """The world and its journal, for reports. Not public."""
        self.transcripts = transcripts
        """By agent, if the episode was played in text."""

    def digest(self) -> str:
        return self.game.digest()

    def results(self) -> dict[str, Result]:
        return results(self.game)

    @cached_property
    def lineage(self) -> list[Decision]:
        """One dict for each decision. `pandas.DataFrame(episode.lineage)` makes it a table."""
        return lineage(self.game)

    def rescore(
        self, reward: Reward | None = None, scorer: Scorer | None = None
    ) -> dict[str, float]:
        """Each agent's return under another reward, or by `scorer(lineage, agent)`."""
        game = self.game
        if scorer is not None and reward is not None:
            raise ValueError("give rescore() a reward or a scorer, not both")
        if scorer is not None:
            return {agent: float(scorer(self.lineage, agent)) for agent in game.learners}
        chosen = game.options if reward is None else game.spec.parse({"reward": reward})
        return returns(game, chosen.reward)


def replay(path: str | os.PathLike[str], **moved: str | os.PathLike[str]) -> Episode:
    """Open an episode file and run it again. Raises `ReplayError` unless it matches throughout.

    If a file that the episode was played on has moved, give its option anew: `market=PATH`.
    """
    return replay_each([Path(path)], moved)[0]


def replay_each(paths: Sequence[Path], moved: Mapping[str, Any]) -> list[Episode]:
    """A moved file is given only to the episodes that were played on such a file."""
    files = [read_episode(path) for path in paths]
    used = sorted({option for file in files for option in file.header.external})
    for option in moved:
        if option not in used:
            advice = suggestion(option, used) if used else "leave it out"
            listed = " or ".join(map(str, paths))
            raise ReplayError(f"no outside file {option!r} was used in {listed}; {advice}")
    return [_replay(path, file, moved) for path, file in zip(paths, files, strict=True)]


def _replay(path: Path, recorded: EpisodeFile, moved: Mapping[str, Any]) -> Episode:
    try:
        game = _start(recorded, moved)
        _run(game, recorded.journal)
        _check_ending(game, recorded)
    except (ValueError, OSError) as error:
        raise ReplayError(f"{path} does not replay: {error}") from None
    return Episode(game, recorded.transcripts)


def _start(recorded: EpisodeFile, moved: Mapping[str, Any]) -> Game:
    """Regenerate the initial state: compiled code has no bounds checks for a file's tables."""
    header = recorded.header
    spec = find_spec(header.env_id)
    own = {option: path for option, path in moved.items() if option in header.external}
    game = Game(spec, spec.parse(header.options | own))
    if not header.external.items() <= game.scenario.external().items():
        game = Game(replace(spec, build=partial(_as_first_released, spec)), game.options)
    for option, fingerprint in header.external.items():
        if game.scenario.external().get(option) != fingerprint:
            raise ReplayError(f"it was played on a different {option}; pass {option}=PATH")
    game.reset(header.seed, header.reset_options)
    game.names = header.names
    for agent, (role, seat) in game.seats.items():
        for name, standing in game.signals.own(role.name).items():
            if (earned := header.own_predicates.get(agent, {}).get(name)) is None:
                raise ReplayError(f"it does not say what {name} earned")
            standing["credit"][0, seat], standing["rate"][0, seat] = earned
    generated = initial_tables(game)
    for name, table in recorded.initial.items():
        for column in table.dtype.names or (...,):
            if name not in generated or not np.array_equal(table[column], generated[name][column]):
                raise ReplayError(f"its initial table {name} differs from what the seed generates")
    return game


def _as_first_released(spec: Spec, options: Options) -> Scenario[Any]:
    return spec.build(options).as_first_released()


def _check_ending(game: Game, recorded: EpisodeFile) -> None:
    header, journal = recorded.header, recorded.journal
    if game.digest() != header.digest:
        raise ReplayError("it ends on another digest than the recorded one")
    if header.lines is None and not game.world.header.playing and journal[-1, 0] != Line.STEP:
        raise ReplayError("its journal is cut off before the end of the last step")
    if header.lines not in (None, len(journal)):
        raise ReplayError(f"its journal has {len(journal):,} lines of {header.lines:,}")
    if header.economy and header.economy != game.scenario.economy(game.world):
        raise ReplayError("its economy differs from what the seed draws")


def _run(game: Game, recorded: Lines) -> None:
    at, written = 0, game.journal
    doing = "the opening balances"
    while True:
        if not np.array_equal(written, recorded[at : at + len(written)]):
            raise ReplayError(f"the record first differs at {doing}")
        at += len(written)
        if at == len(recorded):
            return
        kind, values = recorded[at, 0], recorded[at, 1:]
        if kind == Line.COMMAND:
            written = game.submit(values)
            doing = f"command {game.world.header.sequence}"
            if not np.array_equal(written, recorded[at : at + len(written)]):
                wording = Wording(game)
                actor, *command = values.tolist()
                doing += f" ({wording.actor(actor)}: {wording.command(*command)})"
        elif kind == Line.STEP:
            written = game.run(Op.PAY)
        elif kind == Line.RESEED:
            written = game.reseed(int(values[0]))
        else:
            raise ReplayError(f"the record has a stray line after {doing}")
