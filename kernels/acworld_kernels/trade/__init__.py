"""Trade among named agents: the engine of the shared market and of the tasks."""
