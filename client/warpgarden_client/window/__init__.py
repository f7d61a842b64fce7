"""Opening a window with an OpenGL context."""
