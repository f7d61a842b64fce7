"""The client's copy of the world, and what it predicts and interpolates there."""
