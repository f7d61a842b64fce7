"""Where light comes from, and its colours. No GL here."""
