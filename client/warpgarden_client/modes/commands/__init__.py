"""Panels that run slash commands, so that none has to be typed."""
