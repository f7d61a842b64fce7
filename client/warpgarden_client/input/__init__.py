"""Reading the keyboard, the mouse and gamepads."""
