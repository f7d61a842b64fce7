"""Bodies, free places and lines of sight, on PyGLM's vectors. The step and its collision are in `core`."""
