"""The episode file: a zip of one JSON header and NumPy arrays. Nothing in it is executed."""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.recfunctions import rename_fields, repack_fields
from numpy.typing import NDArray
from pydantic import BaseModel, Field, ValidationError

from acworld_env.core.game import Game, Lines
from acworld_kernels.chance import SEED_LIMIT
from acworld_kernels.schema import Home, members
from acworld_tasks.atomic import replacing
from acworld_tasks.predicate import UNSAVED

FORMAT = 1
MAX_BYTES = 1 << 30
"""The limit on an episode file, uncompressed."""

_HEADER, _JOURNAL, _TABLES = "episode.json", "journal", "initial/"
_TRANSCRIPTS = "transcripts.json"
_LINE_WIDTH = 9
_STORED_NAMES = {
    "store_slots": "bays",
    "buyer_plans": "errands",
    "world_key": "nature",
    "event_key": "luck",
}
"""The tables, and the columns of the header, that a file names differently from the code."""


Transcripts = Mapping[str, Sequence[Mapping[str, Any]]]
"""What each language model was told and what it said. Replay does not verify them."""


class ReplayError(ValueError):
    """An episode file cannot be opened, or does not replay as it was recorded."""


class Header(BaseModel):
    format: int
    env_id: str
    """With its version, which fixes the rules."""
    options: dict[str, Any]
    seed: int = Field(ge=0, lt=SEED_LIMIT)
    reset_options: dict[str, Any]
    economy: dict[str, float] = {}
    """As it was drawn."""
    own_predicates: dict[str, dict[str, tuple[float, float]]] = {}
    """The credit and pass rate of users' predicates, by agent. Replay cannot verify them."""
    external: dict[str, str]
    """Fingerprints of the files that the options name."""
    names: dict[str, str]
    lines: int | None = None
    """Of the journal, whose last may be one that no hash covers. Early files lack the count."""
    digest: str


@dataclass(frozen=True)
class EpisodeFile:
    header: Header
    initial: dict[str, NDArray[Any]]
    journal: Lines
    transcripts: Transcripts


def initial_tables(game: Game) -> dict[str, NDArray[Any]]:
    """The game's generated initial state, before the random draws that `reset` adds."""
    game.write_draft(game.level_number(game.world.header.seed), game.reset_options)
    declared = members(game.scenario.engine.block)
    names = [name for name, member in declared.items() if member.home is Home.STATE]
    tables = {_STORED_NAMES.get(name, name): game.draft.tables[name][0] for name in names}
    return tables | {"header": rename_fields(tables["header"], _STORED_NAMES)}


def _saved_options(game: Game) -> dict[str, Any]:
    """Replay needs only to know which seats were opponents, not who played them."""
    named = {seat: _policy_names(given) for seat, given in game.options.opponents.items()}
    return game.options.model_dump(mode="json", exclude={"opponents"}) | {"opponents": named}


def _policy_names(given: Any) -> Any:
    if isinstance(given, list):
        return [_policy_names(player) for player in given]
    return UNSAVED if callable(given) else given


def _own_predicates(game: Game) -> dict[str, dict[str, tuple[float, float]]]:
    return {
        agent: {
            name: standing[["credit", "rate"]][0, seat].item()
            for name, standing in game.signals.own(role.name).items()
        }
        for agent, (role, seat) in game.seats.items()
    }


def _checked(transcripts: Any) -> Transcripts:
    """Entries must be dicts, since a report shows them field by field."""
    if isinstance(transcripts, Mapping) and all(
        isinstance(entries, list | tuple) and all(isinstance(entry, Mapping) for entry in entries)
        for entries in transcripts.values()
    ):
        return transcripts
    raise ValueError("transcripts must be a list of dicts for each agent")


def save_episode(game: Game, path: str | os.PathLike[str], transcripts: Transcripts) -> None:
    journal = game.journal
    header = Header(
        format=FORMAT,
        env_id=game.spec.id,
        options=_saved_options(game),
        seed=game.world.header.seed,
        reset_options=dict(game.reset_options),
        economy=game.scenario.economy(game.world),
        own_predicates=_own_predicates(game) if game.options.predicates else {},
        external=game.scenario.external(),
        names=game.names,
        lines=len(journal),
        digest=game.digest(),
    )
    initial = initial_tables(game)
    write_episode(EpisodeFile(header, initial, journal, _checked(transcripts)), Path(path))


def write_episode(episode: EpisodeFile, path: Path) -> None:
    tables = episode.initial.items()
    arrays = {_TABLES + name: repack_fields(table, recurse=True) for name, table in tables}
    arrays[_JOURNAL] = episode.journal
    texts = {_HEADER: episode.header.model_dump_json(indent=1).encode()}
    if episode.transcripts:
        texts[_TRANSCRIPTS] = json.dumps(episode.transcripts, indent=1).encode()
    size = sum(array.nbytes for array in arrays.values()) + sum(map(len, texts.values()))
    if size > MAX_BYTES:
        raise ValueError(f"this episode takes {size:,} bytes; a file holds at most {MAX_BYTES:,}")
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in texts.items():
            with archive.open(name, "w") as member:
                member.write(text)
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)


def read_episode(path: Path) -> EpisodeFile:
    try:
        with zipfile.ZipFile(path) as archive:
            return _unpack(archive)
    except ReplayError as error:
        raise ReplayError(f"{path}: {error}") from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise ReplayError(f"{path}: {error.strerror}") from None
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise ReplayError(f"{path} is damaged: its header has a bad {field}") from None
    except _DAMAGE as error:
        raise ReplayError(f"{path} is damaged, cut off or not an episode file: {error}") from None


_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    MemoryError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


def _unpack(archive: zipfile.ZipFile) -> EpisodeFile:
    if (size := sum(member.file_size for member in archive.infolist())) > MAX_BYTES:
        raise ReplayError(f"it unpacks to {size:,} bytes, over the limit of {MAX_BYTES:,}")
    fields = json.loads(archive.read(_HEADER))
    if fields["format"] > FORMAT:
        raise ReplayError(
            f"its format {fields['format']} is newer than this release's {FORMAT}; "
            "upgrade acworld_env"
        )
    arrays = {
        name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
        for name in archive.namelist()
        if name.endswith(".npy")
    }
    journal = arrays.pop(_JOURNAL)
    if journal.dtype.kind != "i" or journal.shape[1:] != (_LINE_WIDTH,):
        raise ValueError("the journal is not a table of whole numbers")
    initial = {name.removeprefix(_TABLES): array for name, array in arrays.items()}
    said = json.loads(archive.read(_TRANSCRIPTS)) if _TRANSCRIPTS in archive.namelist() else {}
    return EpisodeFile(Header.model_validate(fields), initial, journal, _checked(said))
