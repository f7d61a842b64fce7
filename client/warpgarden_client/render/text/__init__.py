"""Text in the world, in any script, lettered into images with Pillow. No GL here."""
