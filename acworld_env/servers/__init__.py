"""Episodes offered to outside agents and trainers, over MCP or HTTP."""
