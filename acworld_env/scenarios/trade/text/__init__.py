"""Markets and tasks in text. Tools come from the moves, and replies from an agent's own cards."""
