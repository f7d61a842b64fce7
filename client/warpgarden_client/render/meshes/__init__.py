"""Building triangle meshes. No GL here."""
