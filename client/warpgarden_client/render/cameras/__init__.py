"""Where the scene is seen from, and what a camera sees past. No GL here."""
