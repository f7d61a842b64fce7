"""The 2D interface: widgets, the HUD and the chat."""
