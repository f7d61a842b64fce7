"""The panels that bring a model into the world, and that list, change and remove those that it has."""
