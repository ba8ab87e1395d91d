"""The same worlds through text and tool calls, for language models."""
