"""What is drawn over the scene."""
