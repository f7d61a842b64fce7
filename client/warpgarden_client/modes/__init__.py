"""The game's modes, such as walking and building. One at a time gets the mouse and the keys."""
