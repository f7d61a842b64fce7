"""Playing in a world: one frame, and the input that it handles."""
