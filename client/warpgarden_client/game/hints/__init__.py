"""What leads a newcomer through the first minutes."""
