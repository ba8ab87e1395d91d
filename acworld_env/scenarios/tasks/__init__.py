"""The `task-*` ids."""

from dataclasses import replace

from acworld_env.scenarios.tasks.dialect import TaskDialect
from acworld_env.scenarios.tasks.flat import flat_task
from acworld_env.scenarios.tasks.policies import TASK_POLICIES
from acworld_env.scenarios.tasks.strategies import TASK_STRATEGIES
from acworld_env.scenarios.trade.parts import trade_parts

PARTS = replace(trade_parts(TASK_POLICIES, TaskDialect, TASK_STRATEGIES), flat=flat_task)
