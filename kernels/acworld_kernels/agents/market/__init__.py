"""The shared market's scripted trader. Each named strategy is one row of `Tactics`."""
