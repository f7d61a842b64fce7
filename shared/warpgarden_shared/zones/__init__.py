"""What a zone is made of: its shape, items, portals and climate."""
