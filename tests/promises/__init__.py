"""The eight promises of docs/architecture.md, and ACWorld's ten integrity cases."""
