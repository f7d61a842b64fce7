"""The rules of what players do besides moving and building."""
