"""One agent's info."""

from typing import Any, Self


class Info(dict[str, Any]):
    """It lists only numbers, under flat keys, since trainers such as TorchRL make each a tensor.

    The dicts and the text in `nested` can be read by their keys all the same.
    """

    __slots__ = ("nested",)
    nested: dict[str, Any]

    def __missing__(self, key: str) -> Any:
        return self.nested[key]

    def __contains__(self, key: object) -> bool:
        return super().__contains__(key) or key in self.nested

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def copy(self) -> Self:
        copied = type(self)(self)
        copied.nested = self.nested
        return copied

    def unflattened(self) -> dict[str, Any]:
        """A plain dict, with the nested entries in place of their flat copies."""
        return self.nested | {key: value for key, value in self.items() if "/" not in key}
