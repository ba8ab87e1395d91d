"""The ten families of capabilities. Each module here declares one."""

from acworld_kernels.plugins import modules_in
from acworld_tasks.capabilities.family import Family

_DECLARED = {
    value.number: value
    for module in modules_in(__name__)
    for value in vars(module).values()
    if isinstance(value, Family)
}

FAMILIES = {family.name: family for _, family in sorted(_DECLARED.items())}
