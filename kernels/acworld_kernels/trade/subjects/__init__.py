"""One module for each subject of trade: how its rows look to an actor, and the moves on them."""
