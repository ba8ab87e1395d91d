"""What a version of a task id fixes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from acworld_tasks.capabilities.family import Capability, Family
from acworld_tasks.trade.moves import MoveList


@dataclass(frozen=True)
class TaskVersion:
    moves: MoveList
    capabilities: Mapping[str, tuple[str, ...]]
    """Their names by family, in the order from which episodes draw."""

    def select(self, families: Mapping[str, Family]) -> list[Capability]:
        declared = {
            (family.name, capability.name): capability
            for family in families.values()
            for capability in family.capabilities
        }
        return [
            declared[family, name] for family, names in self.capabilities.items() for name in names
        ]

    def of_family(self, family: str) -> "TaskVersion":
        return replace(self, capabilities={family: self.capabilities[family]})
