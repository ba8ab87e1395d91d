"""The current state of an episode, as text or as a picture."""

import importlib.util
from collections.abc import Sequence
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.colours import PALETTE
from acworld_env.core.formatting import number
from acworld_env.core.game import Game
from acworld_env.core.wording import Wording
from acworld_kernels.journal import Line
from acworld_kernels.reasons import Reason
from acworld_kernels.scoring import score
from acworld_kernels.tables import SYSTEM, Stop
from acworld_tasks.advice import needing_extra, suggestion

MODES = ("ansi", "rgb_array")

_MOST_AGENTS, _LATEST_COMMANDS = 10, 6
_WIDTH, _HEIGHT, _MARGIN, _LINE = 800, 480, 16, 18
_CHART_LEFT, _CHART_BOTTOM = 400, 330


RENDER_METADATA = {
    # Checkers try every mode that is declared, so one whose extra is missing is left out.
    "render_modes": [mode for mode in MODES if mode == "ansi" or importlib.util.find_spec("PIL")],
    "render_fps": 10,
}


class Renderer:
    def __init__(self, game: Game, mode: str) -> None:
        if mode not in MODES:
            raise ValueError(f"unknown render_mode {mode!r}; {suggestion(mode, MODES)}")
        if mode == "rgb_array":
            with needing_extra("plot"):
                import PIL  # noqa: F401
        self._game, self._mode = game, mode
        self._agents = list(game.seats)[:_MOST_AGENTS]
        self._profits: dict[int, list[float]] = {}

    def watch(self) -> None:
        """Note each agent's profit after a step, and forget what a reset or a restore undid."""
        world, now = self._game.world, self._game.world.header.steps
        if now <= next(reversed(self._profits), -1):
            self._profits = {step: profits for step, profits in self._profits.items() if step < now}
        actors = (world.actors[self._game.seats[agent].actor] for agent in self._agents)
        self._profits[now] = [actor.profit / 100 for actor in actors]

    def render(self) -> str | NDArray[np.uint8]:
        game = self._game
        header = game.world.header
        title = f"{game.spec.id}, seed {header.seed}, time {header.time}"
        standings = [self._standing(agent) for agent in self._agents]
        if self._mode == "ansi":
            return "\n".join([title, *standings, "", *self._latest_commands()])
        return self._picture(title, standings)

    def _standing(self, agent: str) -> str:
        actor = self._game.world.actors[self._game.seats[agent].actor]
        ending = f", {Stop(actor.stop).name.lower()}" if actor.stop else ""
        return f"{agent}: score {score(actor):.2f}, profit {number(actor.profit / 100)}{ending}"

    def _latest_commands(self) -> list[str]:
        lines, wording = self._game.latest_lines, Wording(self._game)
        commands = lines[lines[:, 0] == Line.COMMAND, 1:]
        verdicts = lines[lines[:, 0] == Line.VERDICT, 1:]
        acted = commands[:, 0] != SYSTEM
        pairs = list(zip(commands[acted].tolist(), verdicts[acted, 0].tolist(), strict=True))
        return [
            f"{wording.actor(actor)}: {wording.command(*command)} -> {Reason(verdict).name.lower()}"
            for (actor, *command), verdict in pairs[-_LATEST_COMMANDS:]
        ]

    def _picture(self, title: str, standings: Sequence[str]) -> NDArray[np.uint8]:
        from PIL import Image, ImageDraw, ImageFont

        image = Image.new("RGB", (_WIDTH, _HEIGHT), "white")
        pen, font = ImageDraw.Draw(image), ImageFont.load_default(14)
        left, top, right, bottom = _CHART_LEFT, 3 * _MARGIN + _LINE, _WIDTH - _MARGIN, _CHART_BOTTOM
        steps, profits = np.array(list(self._profits)), np.array(list(self._profits.values()))
        low, high = min(0.0, profits.min()), max(1.0, profits.max())
        xs = np.interp(steps, (0, max(1, steps.max())), (left, right))
        ys = np.interp(profits, (low, high), (bottom, top))
        pen.text((_MARGIN, _MARGIN), title, "black", font)
        pen.text((left, top - _LINE), f"profit, from {number(low)} to {number(high)}", "gray", font)
        pen.rectangle((left, top, right, bottom), outline="lightgray")
        for place, (standing, colour) in enumerate(zip(standings, cycle(PALETTE))):
            pen.text((_MARGIN, top + place * _LINE), standing, colour, font)
            pen.line(list(zip(xs, ys[:, place], strict=True)), colour, width=2)
        pen.text((_MARGIN, bottom + _MARGIN), "\n".join(self._latest_commands()), "black", font)
        return np.array(image)
