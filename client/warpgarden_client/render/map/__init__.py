"""The map, which is the 2D view from above, and the minimap."""
