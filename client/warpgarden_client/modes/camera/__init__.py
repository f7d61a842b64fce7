"""Which camera shows the game, and the scene that it sees."""
