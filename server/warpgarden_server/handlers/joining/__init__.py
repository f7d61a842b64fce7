"""Coming into the world, and leaving it."""
