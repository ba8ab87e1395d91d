import acworld_env as acw
from acworld_env.policies.desk import Desk
from acworld_env.policies.tasks.plans import follow


def outcomes(plan, capability, seeds):
    """A row of results for each episode in which a plan is followed."""

    def factory(env, agent, seed):
        return follow(plan, Desk(env.scenario))

    return acw.evaluate("task-all", factory, seeds, capability=capability, progress=False).rows
