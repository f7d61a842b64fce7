"""Cubes and balls: their physics, and carrying them."""
