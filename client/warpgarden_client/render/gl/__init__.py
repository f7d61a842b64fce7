"""The thin layer over OpenGL."""
