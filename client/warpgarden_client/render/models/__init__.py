"""Draws the models that people have imported."""
