"""Programs that turn observations into the inputs of a network.

Seats are read one after another, and each appends rows to tables that they all share. A seat that
is read is called a sample. Observations can come from outside, so every index in one is clamped.
"""
