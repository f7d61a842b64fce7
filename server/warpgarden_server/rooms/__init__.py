"""The rooms that players make."""
