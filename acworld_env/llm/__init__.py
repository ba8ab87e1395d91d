"""Running language models behind an OpenAI-compatible endpoint. It needs the `llm` extra."""
