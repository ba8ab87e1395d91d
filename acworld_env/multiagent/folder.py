"""The folder of a league, which keeps each lineup's episodes so that the league can resume."""

import hashlib
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from acworld_env.multiagent.matches import Episodes
from acworld_tasks.atomic import replacing

_SETTINGS = TypeAdapter(dict[str, Any])


class LeagueFolder:
    """Files are written whole, and two runs of one league write the same, so it needs no lock."""

    def __init__(self, path: Path, settings: Mapping[str, Any]) -> None:
        self.path, manifest = path, path / "settings.json"
        described = json.dumps(settings)
        if manifest.exists():
            self._compare(manifest, json.loads(described))
        elif path.is_file():
            raise ValueError(f"{path} is a file; a league needs a folder")
        elif path.exists() and any(not file.name.startswith(".") for file in path.iterdir()):
            raise ValueError(f"{path} holds files, but no league; choose another folder")
        else:
            path.mkdir(parents=True, exist_ok=True)
            self.write(manifest.name, described)
        (path / "lineups").mkdir(exist_ok=True)

    def _compare(self, manifest: Path, settings: dict[str, Any]) -> None:
        try:
            recorded = _SETTINGS.validate_json(manifest.read_bytes())
        except ValidationError:
            raise ValueError(f"{manifest} is damaged; choose another folder") from None
        if changed := [name for name in settings if recorded.get(name) != settings[name]]:
            cause = f"{self.path} holds another league, which differs in its {', '.join(changed)}"
            raise ValueError(f"{cause}; choose another folder")

    def write(self, name: str, text: str) -> None:
        with replacing(self.path / name) as file:
            file.write(text.encode())

    def kept(self, lineup: Mapping[str, str], play: Callable[[], Episodes]) -> Episodes:
        """A lineup whose file is missing or damaged is played again."""
        key = hashlib.sha256(json.dumps(lineup, sort_keys=True).encode()).hexdigest()
        name = f"lineups/{key[:24]}.json"
        try:
            return Episodes.model_validate_json((self.path / name).read_bytes())
        except (FileNotFoundError, ValidationError):
            episodes = play()
        self.write(name, episodes.model_dump_json())
        return episodes
