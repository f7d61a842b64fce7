"""What is heard: which sounds a scene makes, from where, and playing them."""
