"""A large catalogue that all worlds share, and each world's copies of the listings it found."""
