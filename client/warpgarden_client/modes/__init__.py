"""Ways to play, one of which has the mouse and the keys at a time."""
