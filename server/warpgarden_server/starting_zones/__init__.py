"""What a zone starts with, from world.toml or from its owner's name."""
