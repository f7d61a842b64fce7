"""The 2D view and the minimap."""
