"""Putting a server together. Each part is handed only the others that it uses."""
