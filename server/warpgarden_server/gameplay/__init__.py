"""What players do in the world besides building."""
