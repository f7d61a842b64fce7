"""Layout files on the player's own machine."""
