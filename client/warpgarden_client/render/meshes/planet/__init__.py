"""The meshes of a planet's ground, water and plants. No GL here."""
