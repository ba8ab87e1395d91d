"""Random choices for generators."""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Built on `Random.random` alone: the one stream that Python promises never to change."""

    def __init__(self, *key: int | str) -> None:
        self.uniform = random.Random(" ".join(map(str, key))).random

    def between(self, low: int, high: int) -> int:
        """Both ends included."""
        return low + int(self.uniform() * (high - low + 1))

    def coin(self, chance: float = 0.5) -> bool:
        return self.uniform() < chance

    def choice(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.uniform())

    def sample(self, items: Iterable[T], count: int) -> list[T]:
        return self.shuffled(items)[:count]
