"""Choosing what is cut away, so that a camera outside a house sees into it."""
