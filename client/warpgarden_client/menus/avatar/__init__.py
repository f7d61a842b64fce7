"""The screens that choose a player's name and looks."""
