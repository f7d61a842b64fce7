"""How avatars look and move: their meshes, their animation, and the models that they wear. No GL here."""
