"""The folder of a run: one run at a time, and answers only for the settings they were given in."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from acworld_tasks.advice import needing_extra
from acworld_tasks.atomic import replacing
from acworld_tasks.registry import find_spec

_ASKING = {"base_url", "max_tokens", "temperature", "reasoning_effort", "extra_body"}
"""Settings that change what a model answers, but not how a kept answer is played."""
_VERSIONED = re.compile(r"-v\d+$")
_ANSWERS = re.compile(r"([0-9]{4,7})(?:-([0-9]{1,4}))?\.answers\.jsonl")


class Attempt(NamedTuple):
    """One playing of an episode. Both numbers start at 0."""

    episode: int
    repeat: int

    @property
    def stem(self) -> str:
        return f"{self.episode:04}" + (f"-{self.repeat}" if self.repeat else "")


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path, self._manifest = path, path / "run.json"

    def answers(self, attempt: Attempt) -> Path:
        return self.path / f"{attempt.stem}.answers.jsonl"

    def episode(self, attempt: Attempt) -> Path:
        return self.path / f"{attempt.stem}.acw"

    def ending(self, attempt: Attempt) -> Path:
        """Why the runner stopped each seat, which the episode file does not say."""
        return self.path / f"{attempt.stem}.ending.json"

    def attempts(self) -> list[Attempt]:
        """Those that were begun."""
        names = (_ANSWERS.fullmatch(file.name) for file in self.path.iterdir())
        return sorted(Attempt(int(name[1]), int(name[2] or 0)) for name in names if name)

    def recorded(self) -> dict[str, Any]:
        """The settings of the kept answers. A folder without answers holds to none."""
        answered = any(file.stat().st_size for file in self.path.glob("*.answers.jsonl"))
        if not answered:
            return {}
        try:
            recorded = json.loads(self._manifest.read_bytes())
            env_id = recorded["env_id"]
            # The first release wrote the id as typed, and had only version 0.
            full_id = find_spec(env_id if _VERSIONED.search(env_id) else f"{env_id}-v0").id
        except (FileNotFoundError, json.JSONDecodeError, KeyError, TypeError):
            cause = f"{self._manifest} is missing or damaged, so its answers' settings are unknown"
            raise ValueError(f"{cause}; restore it, or choose another --out") from None
        return {"reasoning_effort": None, "extra_body": {}, **recorded, "env_id": full_id}

    def resolve(self, env_id: str) -> str:
        """The full id. A bare one means the version that the folder's run began with."""
        spec, recorded = find_spec(env_id), self.recorded()
        if not recorded or _VERSIONED.search(env_id):
            return spec.id
        begun = map(find_spec, recorded.get("env_ids", [f"{spec.name}-v0"]))
        return next((each for each in begun if each.name == spec.name), spec).id

    @contextmanager
    def claimed(
        self, settings: dict[str, Any], keep_answers: bool, notify: Callable[[str], None]
    ) -> Iterator[None]:
        with needing_extra("llm"):  # here, since a report reads a folder without it
            from acworld_env.core.locking import claiming

        with claiming(self.path):
            described = json.dumps(settings, indent=1)
            if recorded := self.recorded():
                self._compare(recorded, json.loads(described), keep_answers, notify)
            with replacing(self._manifest) as file:
                file.write(described.encode())
            yield

    def _compare(
        self,
        recorded: dict[str, Any],
        settings: dict[str, Any],
        keep_answers: bool,
        notify: Callable[[str], None],
    ) -> None:
        changed = {name: was for name, was in recorded.items() if settings.get(name) != was}
        listed = ", ".join(f"{name} was {json.dumps(was)}" for name, was in changed.items())
        refused = changed.keys() - {"window"} - (_ASKING if keep_answers else set())
        if refused:
            advice = "choose another --out"
            if refused <= _ASKING:
                advice += ", or give --keep-answers to go on from its answers"
            raise ValueError(f"{self.path} holds a run with other settings ({listed}); {advice}")
        if changed:
            notify(f"When the answers kept in {self.path} were given, {listed}.")
        if "base_url" not in recorded:
            notify(f"{self.path} names no service, so its answers are taken to be this one's.")
