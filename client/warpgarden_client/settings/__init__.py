"""A player's settings, key bindings and quality presets."""
