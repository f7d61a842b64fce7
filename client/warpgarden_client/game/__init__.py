"""Playing in a world: drawing each frame, and handling the player's input."""
