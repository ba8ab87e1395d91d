"""Episodes as one HTML page that works offline. It needs the `plot` extra."""
