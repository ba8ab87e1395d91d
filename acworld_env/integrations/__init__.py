"""Adapters for the frameworks that train and evaluate language models, each behind its extra."""
