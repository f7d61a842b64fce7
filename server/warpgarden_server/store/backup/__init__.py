"""Backing a world up, and restoring it."""
