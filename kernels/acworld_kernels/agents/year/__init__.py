"""The scripted merchants and named buyers of the year. Each sees only its own observation."""
