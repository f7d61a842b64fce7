"""Drawing a scene with OpenGL 3.3. Call `display.open_window` before importing what uses GL."""
