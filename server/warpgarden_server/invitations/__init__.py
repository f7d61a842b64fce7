"""Letting guests in by a link, through a tunnel."""
