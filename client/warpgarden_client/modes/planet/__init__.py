"""Choosing a planet's theme, radius and water."""
