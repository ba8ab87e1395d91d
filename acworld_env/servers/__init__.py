"""One episode offered to an outside agent, over MCP or HTTP."""
