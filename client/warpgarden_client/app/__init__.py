"""The window's life cycle, from the menus into a world and back."""
