"""The screens before and over the game."""
