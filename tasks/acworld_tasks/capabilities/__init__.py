"""Generated tasks: one function for each capability, written with `Task`."""
