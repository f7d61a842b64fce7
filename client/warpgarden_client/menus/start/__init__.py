"""The main menu, and the screens from which a world is entered."""
