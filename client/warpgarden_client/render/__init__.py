"""Drawing a scene with OpenGL 3.3. Call `display.open_window` before importing what uses GL.

To follow a frame, read `scene`, `renderer`, `view_tree` and `view_drawing`, in that order.
"""
