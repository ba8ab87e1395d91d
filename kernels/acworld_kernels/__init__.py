"""The engine: tables, verbs and rules that run compiled or as plain Python."""
