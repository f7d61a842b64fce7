"""The Party panel, and photo mode."""
