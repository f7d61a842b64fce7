"""Telling each client what has changed in the part of the world that it holds."""
