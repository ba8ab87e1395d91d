"""The `task-*` ids."""

from acworld_env.scenarios.tasks.policies import TASK_POLICIES
from acworld_env.scenarios.trade.parts import trade_parts

PARTS = trade_parts(TASK_POLICIES)
