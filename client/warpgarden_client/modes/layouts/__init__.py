"""The panels of layouts: the player's own, the gallery's, and their places from other worlds."""
