"""Saved networks, which can be named wherever a policy can. They need neither Ray nor pickle."""

import zipfile
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field
from pydantic_core import to_jsonable_python

from acworld_env.core.policy import role_of
from acworld_env.learning.architectures import architecture_of
from acworld_env.scenarios.network import Architecture
from acworld_env.scenarios.network_policy import NetworkFactory, RoleWeights
from acworld_tasks.advice import needing_extra
from acworld_tasks.atomic import replacing
from acworld_tasks.registry import find_spec

if TYPE_CHECKING:
    from acworld_env.learning.networks import Network

POLICY_FILE = "policy.npz"
CHECKPOINT = "checkpoint-"
"""A checkpoint's name is this prefix and its iteration number."""
MAX_WIDTH = 1024

Weights = Mapping[str, RoleWeights]
"""By role."""

_EITHER_SIDE = "trader"


class Recipe(BaseModel):
    """What the networks were trained on."""

    env_id: str
    options: dict[str, Any]
    width: int = Field(ge=1, le=MAX_WIDTH)
    greedy: list[str] = []
    """The roles that take their likeliest choices. The others sample, as in training."""

    @classmethod
    def of(cls, env_id: str, options: Mapping[str, Any], width: int) -> Self:
        """A factory cannot be serialised, so such an opponent is saved as "custom"."""
        plain = to_jsonable_python(dict(options), fallback=lambda _: "custom")
        return cls(env_id=find_spec(env_id).id, options=plain, width=width)

    def is_for(self, env_id: str) -> bool:
        """Whether they were trained on any version of this id."""
        return self.env_id.rpartition("-v")[0] == find_spec(env_id).id.rpartition("-v")[0]

    def __str__(self) -> str:
        return f"{self.env_id} with the options {self.options} and width {self.width}"


class SavedPolicy(NetworkFactory):
    """Its policies need no torch."""

    def __init__(self, path: Path, recipe: Recipe, weights: Weights) -> None:
        self.path, self.recipe, self._weights = path, recipe, weights

    @property
    def roles(self) -> list[str]:
        return list(self._weights)

    def is_greedy(self, role: str) -> bool:
        return role in self.recipe.greedy

    def candidate(self, env: Any, agent: str) -> tuple[Architecture, RoleWeights] | None:
        weights = self._weights.get(role_of(env, agent).name) or self._weights.get(_EITHER_SIDE)
        return (architecture_of(env, agent, self.recipe.width), weights) if weights else None

    def misfit(self, env: Any, agent: str) -> str:
        role = role_of(env, agent).name
        trained = f"{' and '.join(self._weights)} in {self.recipe.env_id}"
        return f"{self.path} does not fit this {role}; it was trained as {trained}"

    def network(self, env: Any, agent: str) -> "Network":
        """A new torch module with the weights of this agent's role, to train further."""
        with needing_extra("train"):
            from acworld_env.learning.networks import network_with
        return network_with(*self.fitted(env, agent))

    def test_options(self, env_id: str) -> dict[str, Any]:
        """The test split, plus the training options if it was trained on this id."""
        options = dict(self.recipe.options) if self.recipe.is_for(env_id) else {}
        options.pop("levels", None)
        # A file cannot hold a user's predicate, and no score depends on one.
        own = {predicate["name"] for predicate in options.pop("predicates", ())}
        if own and isinstance(weights := options.get("reward"), dict):
            options["reward"] = {name: weights[name] for name in weights if name not in own}
            if not options["reward"]:
                del options["reward"]
        return options | {"split": "test"}


def save_policy(path: Path, recipe: Recipe, weights: Weights) -> None:
    arrays: dict[str, Any] = {
        f"{role}/{name}": array for role, own in weights.items() for name, array in own.items()
    }
    with replacing(path) as file:
        np.savez(file, recipe=recipe.model_dump_json(), **arrays)


def checkpoints(folder: Path) -> list[Path]:
    """A run's checkpoints, the oldest first."""
    numbered = {path.name.removeprefix(CHECKPOINT): path for path in folder.glob(f"{CHECKPOINT}*")}
    return [numbered[number] for number in sorted(filter(str.isdecimal, numbered), key=int)]


def load_policy(path: Path) -> SavedPolicy:
    """From a policy file, a checkpoint, or a run, which stands for its latest checkpoint."""
    file = [path, *checkpoints(path)][-1] / POLICY_FILE if path.is_dir() else path
    if not file.is_file():
        raise FileNotFoundError(f"there is no checkpoint at {path}")
    return _read(file.absolute(), file.stat().st_mtime_ns)


@lru_cache(maxsize=16)
def _read(path: Path, modified: int) -> SavedPolicy:
    weights: dict[str, dict[str, NDArray[Any]]] = {}
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
            recipe = Recipe.model_validate_json(str(arrays["recipe"]))
            for key in filter(lambda key: "/" in key, arrays.files):
                role, _, name = key.partition("/")
                weights.setdefault(role, {})[name] = arrays[key].astype(np.float32)
    except (KeyError, ValueError, zipfile.BadZipFile):
        raise ValueError(f"{path} is not a saved policy, or is damaged") from None
    return SavedPolicy(path, recipe, weights)
