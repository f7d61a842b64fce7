"""What is shown over the scene while playing."""
