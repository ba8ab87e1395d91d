"""Episode files, replay and lineage."""
