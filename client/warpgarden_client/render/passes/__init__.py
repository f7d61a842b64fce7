"""The render passes of the 3D view."""
